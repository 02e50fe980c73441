package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/bundlevet/bundlevet/pkg/atomicfile"
	"github.com/bundlevet/bundlevet/pkg/heap"
)

// Main runs the command line of this process, and exits.
func Main() {
	heap.Allow(heap.ForBundle)
	// grace is how long work has to unwind and remove its temporary files after an interrupt.
	const grace = 500 * time.Millisecond
	ctx, interrupted := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		atomicfile.Stop()
		os.Exit(Unfinished)
	})
	status := Run(ctx, Process{Args: os.Args[1:], Environment: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, owned: true})
	interrupted()
	os.Exit(status)
}

func (p *Process) allowHeap(bytes int64) {
	if p.owned {
		heap.Allow(bytes)
	}
}
