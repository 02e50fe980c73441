package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bundlevet/bundlevet/hack/fixture"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"bundlevet": main}) }

func TestScripts(t *testing.T) { runScripts(t, "scripts") }

var repository = filepath.Join(fixture.Testdata(), "..")

// runScripts runs a folder of scripts, which have three commands beyond testscript's own:
//
//	base NAME FOLDER     copies a base input, or writes a package of three versions if NAME is tree
//	change FOLDER LINE   applies a line of a rule test's script
//	status N ARGS...     runs bundlevet, and expects that exit status
func runScripts(t *testing.T, folder string) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(fixture.Testdata(), folder),
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", filepath.Join(repository, "examples"))
			env.Setenv("BUNDLEVET_CACHE_DIR", filepath.Join(env.WorkDir, ".cache"))
			// The search for a configuration stops at a repository's root.
			return os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"base": func(ts *testscript.TestScript, _ bool, args []string) {
				if args[0] == "tree" {
					ts.Check(fixture.WriteTree(ts.MkAbs(args[1]), 3))
					return
				}
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(filepath.Join(fixture.Testdata(), args[0]))))
			},
			"change": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(fixture.Change(ts.MkAbs(args[0]), args[1]))
			},
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := statusOf(ts.Exec("bundlevet", args[1:]...)); strconv.Itoa(got) != args[0] {
					ts.Fatalf("the exit status is %d", got)
				}
			},
		},
	})
}

func statusOf(err error) int {
	if exit := new(*exec.ExitError); errors.As(err, exit) {
		return (*exit).ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

// shell runs a command line in a folder, with no cache, and returns all that it prints.
func shell(t *testing.T, folder, line string, environment ...string) (output string, status int) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "bash", "-c", line)
	command.Dir, command.Env = folder, slices.Concat(os.Environ(), []string{"BUNDLEVET_NO_CACHE=true"}, environment)
	printed, err := command.CombinedOutput()
	return string(printed), statusOf(err)
}
