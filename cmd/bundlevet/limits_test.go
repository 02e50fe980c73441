package main

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/bundlevet/bundlevet/hack/fixture"
)

// TestRefusalsFitInFourGigabytes gives each way in something past its limit.
func TestRefusalsFitInFourGigabytes(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux caps the address space")
	}
	bomb := "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 900) + "]\n"
	const check = "bundlevet check input"
	for name, c := range map[string]struct {
		file, line, want string
		status           int
	}{
		"aliased scalar":  {bomb, "mv file input/manifests/x.yaml; " + check, "x.yaml:2:.*aliases expand", 1},
		"alias cycle":     {"a: &a [*a]\n", "mv file input/manifests/x.yaml; " + check, "x.yaml:1:.*refer to themselves", 1},
		"nesting":         {strings.Repeat("[", 100_000), "mv file input/manifests/x.yaml; " + check, "x.yaml:1:.*nested more than 500", 1},
		"dense file":      {"a: [" + strings.Repeat("{},", 4<<20) + "]\n", "mv file input/manifests/x.yaml; " + check, "x.yaml:1:.*lines and entries", 1},
		"large file":      {"", "truncate -s 200M input/manifests/x.yaml; " + check, "x.yaml:1:.*larger than 16 MiB", 1},
		"large bundle":    {"", "truncate -s 15M input/manifests/{1..5}.yaml; " + check, "add up to more than 64 MiB", 1},
		"many files":      {"", "cd input/manifests; touch {1..10000}.yaml; cd ../..; " + check, "more than 5000 files", 1},
		"pipe":            {"", "mkfifo input/manifests/x.yaml; " + check, "x.yaml:1:.*not a regular file", 1},
		"endless stdin":   {"", "bundlevet check - </dev/zero", "larger than 256 MiB", 1},
		"stdin":           {bomb, "bundlevet check - <file", "stdin:2:.*aliases expand", 1},
		"configuration":   {bomb, check + " --config file", "file:2:.*aliases expand", 2},
		"linter settings": {bomb, check + " --kube-linter-config file", "file:2:.*aliases expand", 2},
		"policy":          {bomb, "mv file p.yaml; " + check + " --policy p.yaml", "p.yaml:2:.*aliases expand", 2},
		"catalog":         {bomb, "mkdir c; mv file c/catalog.yaml; bundlevet audit c", "catalog.yaml:2:.*aliases expand", 2},
		"piped baseline":  {"", "mkfifo b.json; " + check + " --baseline b.json", "b.json.*regular file", 2},
		"endless results": {"", "bundlevet report /dev/zero", "regular file", 2},
		"nested results":  {strings.Repeat("[", 100_000), "bundlevet report file", "file:1: not the JSON", 2},
		"greedy CUE":      {"import \"list\"\nx: [for a in list.Range(0, 9000, 1) for b in list.Range(0, 9000, 1) {a + b}]\n", "mv file p.cue; " + check + " --policy p.cue", "10s|1 GiB", 2},
		"full disk":       {"", check + " >/dev/full", "no space left", 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			_, err := fixture.Case{}.Build(folder)
			fixture.Must(t, err)
			fixture.Write(t, filepath.Join(folder, "file"), c.file)
			if output, status := shell(t, folder, "ulimit -v 4000000; "+c.line); status != c.status || !regexp.MustCompile(c.want).MatchString(output) {
				t.Errorf("status %d:\n%.1000s", status, output)
			}
		})
	}
}

// TestFailedWritesChangeNothing has the system refuse each write, as a full disk does.
func TestFailedWritesChangeNothing(t *testing.T) {
	for _, line := range []string{"check input --output kept.json --format json", "check input --baseline kept.json --update-baseline", "fix input"} {
		folder := t.TempDir()
		_, err := fixture.Case{Script: "set csv spec.minKubeVersion v1.30.0"}.Build(folder)
		fixture.Must(t, err)
		fixture.Write(t, filepath.Join(folder, "kept.json"), `{"version": 1, "findings": []}`)
		const listing = "find . -type f | sort | xargs cksum"
		before, _ := shell(t, folder, listing)
		output, status := shell(t, folder, "trap '' XFSZ; ulimit -f 0; BUNDLEVET_NO_CACHE=false bundlevet "+line+" --cache-dir cache")
		if after, _ := shell(t, folder, listing); status != 3 || after != before {
			t.Errorf("%s: status %d: %s\nbefore:\n%safter:\n%s", line, status, output, before, after)
		}
	}
}

func TestClosedPipeStillWritesFiles(t *testing.T) {
	folder := withExamples(t)
	output, _ := shell(t, folder, "bundlevet check examples/bundle --format text --format json=saved.json | true; bundlevet report saved.json")
	if !strings.Contains(output, "1 error") {
		t.Error(output)
	}
}

func TestInterruptWritesNothing(t *testing.T) {
	folder := withExamples(t)
	// The external validator is a point at which the run is known to be under way.
	fixture.Must(t, os.WriteFile(filepath.Join(folder, "interrupt"), []byte("#!/bin/sh\nkill -TERM $PPID\nexec sleep 30\n"), 0o755))
	output, status := shell(t, folder, "bundlevet check examples/bundle --external ./interrupt --output out.txt --baseline b.json --update-baseline")
	if left, _ := shell(t, folder, "ls -A"); status != 3 || left != ".git\nexamples\ninterrupt\ntestdata\n" {
		t.Errorf("status %d: %s\nleft: %s", status, output, left)
	}
}
