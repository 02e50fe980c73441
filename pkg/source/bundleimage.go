package source

import (
	"archive/tar"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	containerv1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/cache"
)

// PullBundle reads a bundle image from the cache or its registry.
func (o *Opener) PullBundle(ctx context.Context, reference string) (*bundle.Contents, error) {
	var files fstest.MapFS
	err := o.pullFiles(ctx, "bundle", reference, &files, func(image containerv1.Image) (fstest.MapFS, error) { return bundleFiles(image, reference) })
	if err != nil {
		return nil, err
	}
	return bundle.Read(files), nil
}

// pullFiles gets the few small files that unpack takes from an image.
func (o *Opener) pullFiles(ctx context.Context, purpose, reference string, files *fstest.MapFS, unpack func(containerv1.Image) (fstest.MapFS, error)) error {
	restore := func(digest string) bool {
		return o.Cache.Read(cache.KeyOf(purpose, digest), func(entry io.Reader) error { return gob.NewDecoder(entry).Decode(files) })
	}
	return o.pull(ctx, reference, restore, func(image containerv1.Image, digest string) (err error) {
		if *files, err = unpack(image); err != nil {
			return err
		}
		// A Secret's value is never written to the cache, so such an image is pulled each time.
		if !slices.ContainsFunc(slices.Collect(maps.Values(*files)), func(file *fstest.MapFile) bool { return bundle.HoldsSecret(file.Data) }) {
			o.Cache.Write(cache.KeyOf(purpose, digest), func(entry io.Writer) error { return gob.NewEncoder(entry).Encode(*files) })
		}
		return nil
	})
}

func bundleFiles(image containerv1.Image, reference string) (fstest.MapFS, error) {
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	if config.Config.Labels[configsLabel]+config.Config.Labels[databaseLabel] != "" {
		return nil, Usagef("%s is a catalog, not a bundle; run: bundlevet audit %[1]s", reference)
	}
	return smallFiles(image, func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		return top == bundle.ManifestsDir || top == bundle.MetadataDir
	})
}

// smallFiles holds the wanted entries of an image in memory, within a bundle's limits.
func smallFiles(image containerv1.Image, wanted func(name string) bool) (fstest.MapFS, error) {
	files, limits, total := fstest.MapFS{}, bundle.BundleLimits, int64(0)
	err := eachEntry(image, MaxBundleImageBytes, func(header *tar.Header, content io.Reader) (err error) {
		if !wanted(header.Name) {
			return nil
		}
		if total += header.Size; header.Size > limits.FileBytes || total > limits.TotalBytes || int64(len(files)) >= limits.Files {
			return fmt.Errorf("at %q the image is past the limits of %d MiB a file, %d MiB in all and %d files", header.Name, limits.FileBytes>>20, limits.TotalBytes>>20, limits.Files)
		}
		file := &fstest.MapFile{Mode: header.FileInfo().Mode().Type()}
		switch header.Typeflag {
		case tar.TypeSymlink:
			file.Data = []byte(header.Linkname)
		case tar.TypeLink:
			file.Mode, file.Data = fs.ModeSymlink, []byte(strings.Repeat("../", strings.Count(header.Name, "/"))+strings.TrimLeft(header.Linkname, "/"))
		default:
			file.Data, err = io.ReadAll(content)
		}
		files[header.Name] = file
		return err
	})
	breakLinkChains(files)
	return files, err
}

// breakLinkChains leaves only links that lead straight to something that is not a link. MapFS would follow
// a loop until the stack ran out.
func breakLinkChains(files fstest.MapFS) {
	isLink := func(name string) bool { return files[name] != nil && files[name].Mode&fs.ModeSymlink != 0 }
	var chained []string
	for name := range files {
		if !isLink(name) {
			continue
		}
		for step := path.Join(path.Dir(name), string(files[name].Data)); step != "." && step != "/"; step = path.Dir(step) {
			if isLink(step) {
				chained = append(chained, name)
			}
		}
	}
	for _, name := range chained {
		files[name].Data = []byte("a chain of links")
	}
}
