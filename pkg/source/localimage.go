package source

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	containerv1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/bundlevet/bundlevet/pkg/bundle"
)

const layoutMarker = "oci-layout"

func isCompressed(name string) bool {
	return strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".tgz")
}

// isLocalImage reports whether a path is an OCI layout, or an archive from podman, skopeo or docker save.
func isLocalImage(name string, info fs.FileInfo) bool {
	if info.IsDir() {
		return exists(filepath.Join(name, layoutMarker))
	}
	return info.Mode().IsRegular() && (isCompressed(name) || slices.Contains([]string{".tar", ".oci"}, filepath.Ext(name)))
}

func readLocalBundle(name string) (contents *bundle.Contents, err error) {
	err = withLocalImage(name, MaxBundleImageBytes, func(image containerv1.Image) error {
		files, err := bundleFiles(image, name)
		contents = bundle.Read(files)
		return err
	})
	return contents, err
}

func withLocalImage(name string, limit int64, use func(containerv1.Image) error) (err error) {
	defer func() {
		if err != nil && !IsUsage(err) {
			err = fmt.Errorf("reading the image %s: %w", name, err)
		}
	}()
	folder := name
	if !isFolder(name) {
		if folder, err = os.MkdirTemp("", "bundlevet-image-"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(folder) }()
		if err := unpackArchive(name, folder, limit); err != nil {
			return err
		}
	}
	var image containerv1.Image
	switch {
	case exists(filepath.Join(folder, layoutMarker)):
		image, err = layoutImage(folder)
	case exists(filepath.Join(folder, "manifest.json")):
		image, err = tarball.Image(func() (io.ReadCloser, error) { return openArchive(name) }, nil)
	default:
		return Usagef("%s is neither an OCI archive nor one from docker save; unpack it, and give the folder", name)
	}
	if err != nil {
		return err
	}
	return use(image)
}

func openArchive(name string) (io.ReadCloser, error) {
	file, err := os.Open(name)
	if err != nil || !isCompressed(name) {
		return file, err
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{unzipped, file}, nil
}

func unpackArchive(name, folder string, limit int64) error {
	archive, err := openArchive(name)
	if err != nil {
		return err
	}
	defer func() { _ = archive.Close() }()
	return unpackTar(archive, folder, limit)
}

// unpackTar writes an archive's regular files below a folder.
func unpackTar(archive io.Reader, folder string, limit int64) error {
	flat := flattener{limit: limit, settled: map[string]bool{}, visit: func(header *tar.Header, content io.Reader) error {
		if header.Typeflag != tar.TypeReg {
			return nil
		}
		return writeFile(folder, header.Name, content)
	}}
	return flat.add(archive)
}

// writeFile creates a file whose name is clean and relative, in a folder that holds no links.
func writeFile(folder, name string, content io.Reader) error {
	name = filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// layoutImage opens an OCI layout. The library would follow links, and trusts each blob's name.
func layoutImage(folder string) (containerv1.Image, error) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !entry.Type().IsRegular() {
			return fmt.Errorf("%s is not a regular file", name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	index, err := layout.ImageIndexFromPath(folder)
	if err != nil {
		return nil, err
	}
	if listing, err := index.IndexManifest(); err == nil && holdsSeveralImages(listing) {
		return nil, Usagef("the OCI layout holds several images; copy the one to check to a layout of its own")
	}
	image, err := firstImage(index, 0)
	if err != nil {
		return nil, err
	}
	layers, err := image.Layers()
	for _, layer := range layers {
		err = cmp.Or(err, verifyLayer(layer))
	}
	return image, err
}

func holdsSeveralImages(listing *containerv1.IndexManifest) bool {
	return slices.ContainsFunc(listing.Manifests, func(entry containerv1.Descriptor) bool {
		return entry.Platform == nil && entry.Digest != listing.Manifests[0].Digest
	})
}

func verifyLayer(layer containerv1.Layer) error {
	blob, err := layer.Compressed()
	if err != nil {
		return err
	}
	defer func() { _ = blob.Close() }()
	actual, _, err := containerv1.SHA256(blob)
	if named, _ := layer.Digest(); err == nil && actual != named {
		return fmt.Errorf("layer %s does not match its digest", named)
	}
	return err
}
