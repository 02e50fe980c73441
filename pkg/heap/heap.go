// Package heap sets the garbage collector's pace for the command. A library user's process is left alone.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// Memory that may fill before the collector runs. Nearly all that a check allocates is soon garbage.
const (
	ForBundle  = 96 << 20
	ForCatalog = 800 << 20
)

var allowed atomic.Int64

// Allow collects only when memory reaches the given size, or half as much again as is in use if that is more.
// GOGC and GOMEMLIMIT take precedence.
func Allow(bytes int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetMemoryLimit(bytes)
	if allowed.Swap(bytes) == 0 {
		debug.SetGCPercent(-1)
		afterNextCollection()
	}
}

func afterNextCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetMemoryLimit(max(allowed.Load(), int64(live[0].Value.Uint64())*3/2))
		afterNextCollection()
	}, struct{}{})
}
