package source

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	containerv1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bundlevet/bundlevet/pkg/cache"
)

// Labels of an index image.
const (
	configsLabel  = "operators.operatorframework.io.index.configs.v1"
	databaseLabel = "operators.operatorframework.io.index.database.v1"
)

// Catalog is the files of a tree of bundles or of a file-based catalog.
type Catalog struct {
	// Folder holds the files. Name is "." or, for a catalog that is one file, that file.
	Folder, Name string
	// IsImage marks a folder that is a temporary copy.
	IsImage bool
	// Keep stores an image's files in the cache. It is for the caller to know that they hold no Secret.
	Keep func()
}

// Close removes a temporary copy.
func (c *Catalog) Close() error {
	if c.IsImage {
		return os.RemoveAll(c.Folder)
	}
	return nil
}

// OpenCatalog opens a folder or file, or unpacks an index image.
func (o *Opener) OpenCatalog(ctx context.Context, argument string) (*Catalog, error) {
	info, err := os.Stat(argument)
	switch {
	case err != nil && !isImageReference(argument):
		return nil, notFound(argument, err)
	case err != nil || isLocalImage(argument, info):
		return o.openIndex(ctx, argument, err == nil)
	case info.IsDir():
		return &Catalog{Folder: argument, Name: ".", Keep: func() {}}, nil
	case filepath.Ext(argument) == ".db":
		return nil, sqliteIndex(argument)
	default:
		return &Catalog{Folder: filepath.Dir(argument), Name: filepath.Base(argument), Keep: func() {}}, nil
	}
}

func sqliteIndex(reference string) error {
	return Usagef("%s is a SQLite index, which is deprecated; convert it with `opm migrate %[1]s ./catalog`, then audit that folder", reference)
}

func (o *Opener) openIndex(ctx context.Context, reference string, local bool) (*Catalog, error) {
	folder, err := os.MkdirTemp("", "bundlevet-index-")
	if err != nil {
		return nil, err
	}
	index := &Catalog{Folder: folder, Name: ".", IsImage: true, Keep: func() {}}
	if local {
		err = withLocalImage(reference, MaxIndexImageBytes, func(image containerv1.Image) error { return unpackConfigs(image, reference, folder) })
	} else {
		restore := func(digest string) bool {
			return o.Cache.Read(cache.KeyOf("index", digest), func(entry io.Reader) error { return unpackTar(entry, folder, MaxIndexImageBytes) })
		}
		err = o.pull(ctx, reference, restore, func(image containerv1.Image, digest string) error {
			index.Keep = func() {
				o.Cache.Write(cache.KeyOf("index", digest), func(entry io.Writer) error {
					archive := tar.NewWriter(entry)
					return errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close())
				})
			}
			return unpackConfigs(image, reference, folder)
		})
	}
	if err != nil {
		_ = index.Close()
		return nil, err
	}
	return index, nil
}

func unpackConfigs(image containerv1.Image, reference, folder string) error {
	config, err := image.ConfigFile()
	if err != nil {
		return err
	}
	configs := config.Config.Labels[configsLabel]
	switch {
	case configs == "" && config.Config.Labels[databaseLabel] != "":
		return sqliteIndex(reference)
	case configs == "":
		return Usagef("%s is not an index image: it has no label %s; for a bundle, run: bundlevet check %[1]s", reference, configsLabel)
	}
	prefix := strings.TrimLeft(path.Clean("/"+configs)+"/", "/")
	return eachEntry(image, MaxIndexImageBytes, func(header *tar.Header, content io.Reader) error {
		name, within := strings.CutPrefix(header.Name, prefix)
		switch {
		case !within || header.Typeflag == tar.TypeDir:
			return nil
		case header.Typeflag != tar.TypeReg:
			return fmt.Errorf("%q is a link or a device, not a regular file", header.Name)
		default:
			return writeFile(folder, name, content)
		}
	})
}
