package source

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
)

// inRoot runs read on a folder, with no way out of it.
func inRoot[T any](folder string, read func(fs.FS) (T, error)) (T, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		var none T
		return none, err
	}
	defer func() { _ = root.Close() }()
	return read(root.FS())
}

// ReadBundle reads the bundle in a folder.
func ReadBundle(folder string) (*bundle.Contents, error) {
	return inRoot(folder, func(fsys fs.FS) (*bundle.Contents, error) { return bundle.Read(fsys), nil })
}

// ReadBundleIn reads the bundle in a folder below root, with no way out of that folder.
func ReadBundleIn(root *os.Root, folder string) (*bundle.Contents, error) {
	inner, err := root.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer func() { _ = inner.Close() }()
	return bundle.Read(inner.FS()), nil
}

// ReadManifests reads a file, or every YAML and JSON file below a folder, as plain manifests.
func ReadManifests(name string) (*bundle.Contents, error) {
	if !isFolder(name) {
		return readNamedFile(name), nil
	}
	names, err := inRoot(name, func(fsys fs.FS) ([]string, error) {
		return listManifests(fsys, func(string, fs.DirEntry) error { return nil })
	})
	if err != nil {
		return nil, err
	}
	return readPlain(name, names)
}

// readNamedFile follows a link wherever it leads, since the user named it.
func readNamedFile(name string) *bundle.Contents {
	contents := bundle.NewContents(bundle.Plain)
	contents.ReadFiles(os.DirFS(filepath.Dir(name)), []string{filepath.Base(name)})
	return contents
}

// OutsideBundle returns a folder, or its parent if it is a bundle.
func OutsideBundle(folder string) string {
	if isBundle(folder) {
		return filepath.Join(folder, "..")
	}
	return folder
}

func isBundle(folder string) bool {
	// A folder that cannot be listed is no bundle; reading it as manifests then says why.
	holds, _ := inRoot(folder, func(fsys fs.FS) (bool, error) {
		entries, err := fs.ReadDir(fsys, ".")
		return bundle.Holds(fsys, ".", entries), err
	})
	return holds
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// enclosingBundle returns the bundle whose manifests/ or metadata/ a folder is, or "".
func enclosingBundle(folder string) string {
	absolute, _ := filepath.Abs(folder)
	parent := filepath.Join(folder, "..")
	if name := filepath.Base(absolute); (name == bundle.ManifestsDir || name == bundle.MetadataDir) && isBundle(parent) {
		return parent
	}
	return ""
}

// meantBundle returns the bundle that a folder is, lies in, or holds as an operator project does, or "".
func meantBundle(folder string) string {
	if isBundle(folder) {
		return folder
	}
	if inProject := filepath.Join(folder, "bundle"); isFolder(inProject) && isBundle(inProject) {
		return inProject
	}
	return enclosingBundle(folder)
}

// BundleIn takes a folder for a bundle whatever it holds, as the plugin must.
func BundleIn(folder string) *Input { return bundleInput(folder, cmp.Or(meantBundle(folder), folder)) }

func bundleInput(argument, folder string) *Input {
	input := &Input{Path: argument, OnDisk: true, Read: func(context.Context) (*bundle.Contents, error) { return ReadBundle(folder) }}
	if folder != argument {
		input.Root = filepath.ToSlash(folder)
	}
	return input
}

func findInFolder(folder string) (*Input, error) {
	if meant := meantBundle(folder); meant != "" {
		return bundleInput(folder, meant), nil
	}
	switch {
	case exists(filepath.Join(folder, "PROJECT")):
		return nil, Usagef("%s is an operator project with no bundle/ folder; run `make bundle`, then give that folder", folder)
	case exists(filepath.Join(folder, "Chart.yaml")):
		return nil, Usagef("%s is a Helm chart; render it first: helm template %[1]s | bundlevet check -", folder)
	}
	names, err := inRoot(folder, func(fsys fs.FS) ([]string, error) {
		return listManifests(fsys, func(name string, entry fs.DirEntry) error { return refuseBundles(folder, name, entry) })
	})
	if err != nil {
		return nil, UsageError{err}
	}
	return &Input{Path: folder, OnDisk: true, Form: bundle.Plain, Read: func(context.Context) (*bundle.Contents, error) { return readPlain(folder, names) }}, nil
}

// listManifests lists the YAML and JSON files in fsys. vet may refuse any visible file or folder.
func listManifests(fsys fs.FS, vet func(name string, entry fs.DirEntry) error) ([]string, error) {
	var names []string
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return err
		case int64(len(names)) > bundle.PlainLimits.Files:
			return fs.SkipAll
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden:
			return nil
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))):
			names = append(names, name)
		}
		return vet(name, entry)
	})
	return names, err
}

// refuseBundles keeps bundles from being read as plain manifests, which would pass them nearly unchecked.
func refuseBundles(folder, name string, entry fs.DirEntry) error {
	switch parent := filepath.Join(folder, path.Dir(name)); {
	case entry.IsDir() && entry.Name() == bundle.ManifestsDir && isBundle(parent):
		return fmt.Errorf("%s is not a bundle, but holds some; give one, such as %s, or run: bundlevet audit %[1]s", folder, parent)
	case path.Dir(name) == "." && strings.Contains(name, ".clusterserviceversion."):
		return strayCSV(filepath.Join(folder, name))
	default:
		return nil
	}
}

func strayCSV(name string) error {
	return Usagef("%s is a CSV outside a bundle; put it in BUNDLE/manifests/, beside BUNDLE/metadata/, and give BUNDLE", name)
}

func readPlain(folder string, names []string) (*bundle.Contents, error) {
	return inRoot(folder, func(fsys fs.FS) (*bundle.Contents, error) {
		contents := bundle.NewContents(bundle.Plain)
		contents.ReadFiles(fsys, names)
		return contents, nil
	})
}

func findFile(name string, info fs.FileInfo) (*Input, error) {
	folder, base := filepath.Dir(name), filepath.Base(name)
	if enclosing := enclosingBundle(folder); enclosing != "" {
		return bundleInput(name, enclosing), nil
	}
	input := &Input{Path: name, Root: filepath.ToSlash(folder), Form: bundle.Plain, OnDisk: info.Mode().IsRegular()}
	switch {
	case input.OnDisk && bundle.IsCSVFile(os.DirFS(folder), base):
		return nil, strayCSV(name)
	case !input.OnDisk && (folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd") && info.Mode()&fs.ModeNamedPipe != 0:
		// The shell's <(command). Any other pipe may have no writer, and would hang.
		input.Read = func(context.Context) (*bundle.Contents, error) {
			pipe, err := os.Open(name)
			if err != nil {
				return nil, err
			}
			defer func() { _ = pipe.Close() }()
			return readStream(base, pipe)
		}
	default:
		input.Read = func(context.Context) (*bundle.Contents, error) { return readNamedFile(name), nil }
	}
	return input, nil
}
