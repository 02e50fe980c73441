package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// sample is what one process took.
type sample struct {
	wall time.Duration
	// peak is its resident memory, in MiB.
	peak int64
}

func (s sample) String() string {
	if s.wall >= 10*time.Second {
		return fmt.Sprintf("%.1f s", s.wall.Seconds())
	}
	return fmt.Sprintf("%d ms", s.wall.Milliseconds())
}

func ratio(slow, fast sample) string {
	return fmt.Sprintf("%.1fx", float64(slow.wall)/float64(fast.wall))
}

// process is a command to time.
type process struct {
	args []string
	// cache is its cache folder, or "" for none. stdin is a file's name.
	cache, stdin string
	// worst is the highest exit status that still means that it did its job.
	worst int
}

func vet(args ...string) process { return process{args: append([]string{*ours}, args...), worst: 1} }

func self(role, input string) process {
	return process{args: []string{get(os.Executable()), "-as", role, input}}
}

// peer also counts a panic of operator-sdk's as a run, which flatters it.
func peer(bundle string) process {
	return process{args: []string{*sdk, "bundle", "validate", bundle, "--select-optional", "suite=operatorframework"}, worst: 2}
}

func (p process) cached(folder string) process {
	p.cache = folder
	return p
}

func (p process) once() sample {
	command := exec.CommandContext(context.Background(), p.args[0], p.args[1:]...)
	command.Env = append(os.Environ(), "BUNDLEVET_NO_CACHE="+strconv.FormatBool(p.cache == ""), "BUNDLEVET_CACHE_DIR="+p.cache)
	var complaints bytes.Buffer
	if command.Stderr = &complaints; p.stdin != "" {
		command.Stdin = bytes.NewReader(get(os.ReadFile(p.stdin)))
	}
	if p.args[0] != *sdk {
		// On Linux a child's peak starts at its parent's, so ours is lowered first.
		debug.FreeOSMemory()
		_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	}
	start := time.Now()
	err := command.Run()
	wall := time.Since(start)
	if status := command.ProcessState.ExitCode(); status < 0 || status > p.worst {
		must(fmt.Errorf("%s: %w: %s", strings.Join(p.args, " "), err, &complaints))
	}
	// Linux counts KiB, and macOS bytes.
	peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10
	if runtime.GOOS == "darwin" {
		peak >>= 10
	}
	return sample{wall, peak}
}

// sideBySide runs the processes in turn, so that a noisy machine slows them alike, and returns their medians.
// Slow ones get fewer turns.
func sideBySide(processes ...process) []sample {
	taken := make([][]sample, len(processes))
	for turn, start := 0, time.Now(); turn < *runs && time.Since(start) < time.Second*time.Duration(*runs)/2; turn++ {
		for i, p := range processes {
			taken[i] = append(taken[i], p.once())
		}
	}
	medians := make([]sample, len(processes))
	for i := range taken {
		medians[i] = median(taken[i])
	}
	return medians
}

// median returns the middle time, with the highest peak.
func median(samples []sample) sample {
	sorted := slices.SortedFunc(slices.Values(samples), func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
	middle := sorted[len(sorted)/2]
	middle.peak = slices.MaxFunc(sorted, func(a, b sample) int { return cmp.Compare(a.peak, b.peak) }).peak
	return middle
}

func heading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func mebibytes(s sample) string { return fmt.Sprintf("%d MiB", s.peak) }
