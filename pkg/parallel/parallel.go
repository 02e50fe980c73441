// Package parallel runs bounded loops, and contains panics.
package parallel

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// For calls work for each index below count, in order of index, on at most jobs goroutines.
// A panic in work is raised again in the caller, where it can be recovered.
func For(jobs, count int, work func(index int)) {
	var (
		next    atomic.Int64
		crash   atomic.Pointer[error]
		helpers sync.WaitGroup
	)
	drain := func() {
		for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
			if err := Guard(func() { work(index) }); err != nil {
				crash.CompareAndSwap(nil, &err)
			}
		}
	}
	for range min(jobs, count) - 1 {
		helpers.Go(drain)
	}
	drain()
	helpers.Wait()
	if err := crash.Load(); err != nil {
		panic(*err)
	}
}

type panicError struct{ cause string }

func (e panicError) Error() string { return "panic: " + e.cause }

// Guard runs work and returns its panic, if any, as an error.
func Guard(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case panicError:
			err = cause
		default:
			err = panicError{fmt.Sprint(cause)}
		}
	}()
	work()
	return nil
}

// Slots limits how many pieces of work run at once, across several loops.
type Slots chan struct{}

// NewSlots returns count free slots.
func NewSlots(count int) Slots { return make(Slots, max(count, 1)) }

// Do runs work once a slot is free.
func (s Slots) Do(work func()) {
	s <- struct{}{}
	defer func() { <-s }()
	work()
}
