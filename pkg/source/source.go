// Package source opens what the user names: folders, files, standard input, images and catalogs.
package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/cache"
)

// Stdin is the argument that means standard input, and StdinName is that input's file name.
const (
	Stdin     = "-"
	StdinName = "stdin"
)

// UsageError is a fault in what the user asked for, as opposed to a failure to get it.
type UsageError struct{ error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// IsUsage reports whether err is a UsageError.
func IsUsage(err error) bool { return errors.As(err, &UsageError{}) }

// Opener opens inputs. Its zero value pulls images without a cache.
type Opener struct {
	Cache *cache.Cache
	// Offline forbids the network; images must then be in the cache.
	Offline bool
	Stdin   io.Reader
	// RetryDelay is the wait after the first failed attempt at a pull, and triples each time. 0 means a second.
	RetryDelay time.Duration

	connect    sync.Once
	registries *registryClient
}

// Input is a bundle or a set of plain manifests, found but not read yet.
type Input struct {
	// Path is the argument as given. Root is the folder that file names are relative to, if that is another.
	Path, Root string
	// OnDisk is set if those files can be edited.
	// Image is set if they must be pulled.
	OnDisk, Image bool
	// Edited is set if what is read is no longer what is on disk.
	Edited bool
	Form   bundle.Form
	Read   func(context.Context) (*bundle.Contents, error)
}

// Folder returns the folder of an input that is on disk, or "".
func (in *Input) Folder() string {
	if !in.OnDisk {
		return ""
	}
	return cmp.Or(in.Root, in.Path)
}

// Find works out what an argument means. It reads little, and pulls nothing.
func (o *Opener) Find(argument string) (*Input, error) {
	if argument == Stdin {
		return &Input{Path: argument, Root: ".", Form: bundle.Plain, Read: func(context.Context) (*bundle.Contents, error) {
			return readStream(StdinName, o.Stdin)
		}}, nil
	}
	info, err := os.Stat(argument)
	switch {
	case err != nil && isImageReference(argument):
		return &Input{Path: argument, Image: true, Read: func(ctx context.Context) (*bundle.Contents, error) { return o.PullBundle(ctx, argument) }}, nil
	case err != nil:
		return nil, notFound(argument, err)
	case isLocalImage(argument, info):
		return &Input{Path: argument, Read: func(context.Context) (*bundle.Contents, error) { return readLocalBundle(argument) }}, nil
	case info.IsDir():
		return findInFolder(argument)
	default:
		return findFile(argument, info)
	}
}

func notFound(argument string, err error) error {
	// A reference may have been given with its password.
	if credentials, rest, found := strings.Cut(argument, "@"); found && strings.Contains(credentials, ":") && !strings.HasPrefix(rest, "sha256:") {
		return Usagef("no such folder or file, and an image reference may not hold credentials; log in with docker or podman instead")
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return UsageError{err}
	}
	if host, _, _ := strings.Cut(argument, "/"); strings.Contains(strings.Trim(host, "."), ".") && host != argument {
		return Usagef("%s: no such folder or file; if it is an image, give its tag or digest", argument)
	}
	return Usagef("%s: no such folder or file", argument)
}

func readStream(name string, stream io.Reader) (*bundle.Contents, error) {
	data, err := io.ReadAll(io.LimitReader(stream, bundle.PlainLimits.FileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	contents := bundle.NewContents(bundle.Plain)
	contents.Add(name, data)
	return contents, nil
}
