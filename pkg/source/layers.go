package source

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	containerv1 "github.com/google/go-containerregistry/pkg/v1"
)

// What an image may unpack to, with its base layers.
const (
	MaxBundleImageBytes = 512 << 20
	MaxIndexImageBytes  = 8 << 30
)

const (
	whiteoutPrefix = ".wh."
	opaqueWhiteout = ".wh..wh..opq"
)

// eachEntry visits the entries that an image's layers add up to, by clean relative names. It reads every
// layer to its end, which is when the digest is verified. mutate.Extract does the same, but silently
// drops a link that leads out, and has no limit.
func eachEntry(image containerv1.Image, limit int64, visit func(*tar.Header, io.Reader) error) error {
	layers, err := image.Layers()
	if err != nil {
		return err
	}
	flat := flattener{limit: limit, settled: map[string]bool{}, visit: visit}
	for _, layer := range slices.Backward(layers) {
		stream, err := layer.Uncompressed()
		if err != nil {
			return err
		}
		if err := errors.Join(flat.add(stream), stream.Close()); err != nil {
			return err
		}
	}
	return nil
}

type flattener struct {
	limit, used int64
	// settled holds each path that a higher layer has; the value says whether it hides what is below it too.
	settled map[string]bool
	visit   func(*tar.Header, io.Reader) error
}

func (f *flattener) add(layer io.Reader) error {
	const headerBytes = 512
	bounded := io.LimitReader(layer, f.limit-f.used+headerBytes)
	reader, added := tar.NewReader(bounded), map[string]bool{}
	for {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			maps.Copy(f.settled, added)
			padding, err := io.Copy(io.Discard, bounded)
			return cmp.Or(err, f.spend(padding))
		}
		if err != nil {
			return fmt.Errorf("reading a layer: %w", err)
		}
		if err := f.spend(headerBytes + min(header.Size, f.limit)); err != nil {
			return err
		}
		header.Name = path.Clean(strings.TrimLeft(header.Name, "/"))
		if header.Name == ".." || strings.HasPrefix(header.Name, "../") {
			return fmt.Errorf("the image has an entry that leads out of it: %q", header.Name)
		}
		folder, base := path.Dir(header.Name), path.Base(header.Name)
		switch {
		case f.hidden(header.Name):
		case base == opaqueWhiteout:
			added[folder] = true
		case strings.HasPrefix(base, whiteoutPrefix):
			added[path.Join(folder, strings.TrimPrefix(base, whiteoutPrefix))] = true
		default:
			added[header.Name] = added[header.Name] || header.Typeflag != tar.TypeDir
			if err := f.visit(header, reader); err != nil {
				return err
			}
		}
	}
}

func (f *flattener) spend(size int64) error {
	if f.used += size; f.used > f.limit {
		return fmt.Errorf("the image unpacks to more than %d MiB", f.limit>>20)
	}
	return nil
}

func (f *flattener) hidden(name string) bool {
	if _, taken := f.settled[name]; taken {
		return true
	}
	for name != "." {
		if name = path.Dir(name); f.settled[name] {
			return true
		}
	}
	return false
}
