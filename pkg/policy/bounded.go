package policy

import (
	"cmp"
	"fmt"
	"runtime/metrics"
	"time"

	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// maxGrowth is how much the heap may grow while a CUE policy runs.
const maxGrowth = 1 << 30

var errRunaway = fmt.Errorf("it ran for more than %s, or took more than %d MiB", Timeout, maxGrowth>>20)

// bounded runs work, and gives up on it past a limit of time or memory. CUE cannot be interrupted, so the
// work then goes on until the process ends.
func bounded[T any](work func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		var result outcome
		crash := parallel.Guard(func() { result.value, result.err = work() })
		done <- outcome{result.value, cmp.Or(crash, result.err)}
	}()
	deadline, ceiling := time.Now().Add(Timeout), heapBytes()+maxGrowth
	watch := time.NewTicker(50 * time.Millisecond)
	defer watch.Stop()
	for {
		select {
		case result := <-done:
			return result.value, result.err
		case now := <-watch.C:
			if now.After(deadline) || heapBytes() > ceiling {
				var none T
				return none, errRunaway
			}
		}
	}
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
