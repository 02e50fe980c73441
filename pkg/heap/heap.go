// Package heap sets the garbage collector's pace for the command. A library user's process is left alone.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// The most memory that may fill before the collector runs. Nearly all that a check allocates is soon garbage.
const (
	ForBundle  = 96 << 20
	ForCatalog = 800 << 20
)

var ceiling atomic.Int64

// Allow lets memory reach several times what is in use, up to the given size, before it is collected.
// GOGC and GOMEMLIMIT take precedence.
func Allow(bytes int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	if ceiling.Swap(bytes) == 0 {
		debug.SetGCPercent(-1)
		pace(struct{}{})
	}
}

// pace sets when the next collection comes, and runs again after it.
func pace(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64())
	// Past the ceiling the limit still has to rise, or the collector would never rest.
	debug.SetMemoryLimit(max(ForBundle, min(6*live, ceiling.Load()), min(2*live, ForCatalog), live*3/2))
	runtime.AddCleanup(new(*byte), pace, struct{}{})
}
