package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// git runs a read-only git command in a folder, without the hooks that a repository can configure for one.
func git(ctx context.Context, folder string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", folder, "-c", "core.fsmonitor=false", "--no-optional-locks"}, args...)...)
	output, err := command.Output()
	if failure := new(*exec.ExitError); errors.As(err, failure) {
		reason, _, _ := strings.Cut(string((*failure).Stderr), "\n")
		return nil, fmt.Errorf("git %s: %s", args[0], reason)
	}
	return output, err
}

// Changes is how a folder differs from a git revision.
type Changes struct {
	// Files are those added, changed, removed or untracked, relative to the folder.
	Files          []string
	folder, commit string
}

// ChangesSince compares a folder's working tree with a revision.
func ChangesSince(ctx context.Context, folder, revision string) (*Changes, error) {
	commit, err := git(ctx, folder, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return nil, Usagef("--changed-since %s: %w", revision, err)
	}
	changes := &Changes{folder: folder, commit: strings.TrimSpace(string(commit))}
	changed, err := git(ctx, folder, "diff", "--name-only", "--no-renames", "--no-ext-diff", "--relative", "-z", changes.commit, "--", ".")
	if err != nil {
		return nil, err
	}
	untracked, err := git(ctx, folder, "ls-files", "--others", "--exclude-standard", "-z")
	changes.Files = strings.FieldsFunc(string(changed)+string(untracked), func(r rune) bool { return r == 0 })
	return changes, err
}

// Before returns the changed files as they were at the revision. Those that are new are absent.
func (c *Changes) Before(ctx context.Context) fs.FS {
	files := fstest.MapFS{}
	for _, name := range c.Files {
		if data, err := git(ctx, c.folder, "cat-file", "blob", c.commit+":./"+name); err == nil {
			files[name] = &fstest.MapFile{Data: data}
		}
	}
	return files
}

// RepositoryRoot returns the nearest folder at or above the given one that holds .git, or "".
func RepositoryRoot(folder string) string {
	for folder := range FoldersUpFrom(folder) {
		if exists(filepath.Join(folder, ".git")) {
			return folder
		}
	}
	return ""
}

// FoldersUpFrom yields a folder and those above it as absolute paths, ending with its repository's root.
func FoldersUpFrom(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		current, err := filepath.Abs(folder)
		for err == nil && yield(current) && !exists(filepath.Join(current, ".git")) && filepath.Dir(current) != current {
			current = filepath.Dir(current)
		}
	}
}
