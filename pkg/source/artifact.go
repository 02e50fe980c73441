package source

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"testing/fstest"

	containerv1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
)

// IsArtifact reports whether a policy's name is an OCI reference rather than a path.
func IsArtifact(name string) bool { return !exists(name) && isImageReference(name) }

// PullArtifact returns the files of an OCI artifact, as `oras push` makes one, or of an image. It must be
// pinned by digest, so that a policy cannot change under its users.
func (o *Opener) PullArtifact(ctx context.Context, reference string, wanted func(name string) bool) (fs.FS, error) {
	if !strings.Contains(reference, "@sha256:") {
		return nil, Usagef("%s is not pinned; give it as REPOSITORY@sha256:DIGEST", reference)
	}
	var files fstest.MapFS
	err := o.pullFiles(ctx, "artifact", reference, &files, func(image containerv1.Image) (fstest.MapFS, error) { return artifactFiles(image, wanted) })
	return files, err
}

func artifactFiles(image containerv1.Image, wanted func(name string) bool) (fstest.MapFS, error) {
	listing, err := image.Manifest()
	if err != nil {
		return nil, err
	}
	files, total := fstest.MapFS{}, int64(0)
	for _, descriptor := range listing.Layers {
		title := descriptor.Annotations["org.opencontainers.image.title"]
		if !wanted(title) || !fs.ValidPath(title) {
			continue
		}
		if total += descriptor.Size; descriptor.Size < 0 || total > bundle.BundleLimits.FileBytes {
			return nil, fmt.Errorf("the artifact is larger than %d MiB", bundle.BundleLimits.FileBytes>>20)
		}
		data, err := readBlob(image, descriptor)
		if err != nil {
			return nil, err
		}
		files[title] = &fstest.MapFile{Data: data}
	}
	if len(files) > 0 {
		return files, nil
	}
	// No layer is a file in itself, so they are archives.
	return smallFiles(image, wanted)
}

func readBlob(image containerv1.Image, descriptor containerv1.Descriptor) ([]byte, error) {
	layer, err := image.LayerByDigest(descriptor.Digest)
	if err != nil {
		return nil, err
	}
	blob, err := layer.Compressed()
	if err != nil {
		return nil, err
	}
	defer func() { _ = blob.Close() }()
	return io.ReadAll(io.LimitReader(blob, descriptor.Size+1))
}
