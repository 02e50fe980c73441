package audit

import (
	"fmt"
	"path"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// changes is how a catalog differs from a git revision.
type changes struct {
	// files holds each changed file, and folders each folder above one.
	files, folders map[string]bool
	// blobs and entries are what the changed files of a file-based catalog held at the revision.
	blobs   map[manifest.Digest]bool
	entries map[string]bool
	// packages are those that had something in the changed files.
	packages map[string]bool
	exists   func(name string) bool
}

func (r *run) readChanges() (*changes, error) {
	if r.opened.IsImage {
		return nil, source.Usagef("--changed-since needs a catalog in a git checkout, not an image")
	}
	found, err := source.ChangesSince(r.ctx, r.opened.Folder, r.selection.ChangedSince)
	if err != nil {
		return nil, err
	}
	c := &changes{
		files: map[string]bool{}, folders: map[string]bool{}, blobs: map[manifest.Digest]bool{}, entries: map[string]bool{}, packages: map[string]bool{},
		exists: func(name string) bool { _, err := r.files.Lstat(name); return err == nil },
	}
	for _, name := range found.Files {
		for c.files[name] = true; name != "."; c.folders[name] = true {
			name = path.Dir(name)
		}
	}
	if r.catalog.Packages[0].Listing == nil {
		return c, nil
	}
	before, err := catalog.LoadFileBased(found.Before(r.ctx), ".", r.Jobs)
	if err != nil {
		return nil, err
	}
	for _, pkg := range before.Packages {
		c.packages[pkg.Name] = true
		for _, blob := range pkg.Listing.Blobs {
			c.blobs[blob.Digest] = true
		}
		for _, channel := range pkg.Channels {
			for _, entry := range channel.Entries {
				c.entries[entryKey(pkg, channel, entry)] = true
			}
		}
	}
	return c, before.Close()
}

func entryKey(pkg *catalog.Package, channel *catalog.Channel, entry *catalog.Entry) string {
	return fmt.Sprintf("%q", []any{pkg.Name, channel.Name, entry.Name, entry.Replaces, entry.Skips, entry.SkipRange})
}

// touch reports whether anything of a package has changed.
func (c *changes) touch(pkg *catalog.Package) bool {
	if pkg.Listing != nil {
		return c.packages[pkg.Name] || slices.ContainsFunc(pkg.Listing.Blobs, func(blob *catalog.Blob) bool { return c.files[blob.At.File] })
	}
	return slices.ContainsFunc(pkg.Releases, c.alter) || c.reshape(pkg)
}

// alter reports whether a bundle, or its entry in a file-based catalog, is new or has changed.
func (c *changes) alter(release *catalog.Release) bool {
	if release.Blob != nil {
		return c.files[release.Blob.At.File] && !c.blobs[release.Blob.Digest]
	}
	return c.folders[release.Folder]
}

// reshape reports whether a package of a tree has new settings or has lost a bundle, either of which can move its edges.
func (c *changes) reshape(pkg *catalog.Package) bool {
	for folder := range c.folders {
		if path.Dir(folder) == pkg.Folder && !c.exists(folder) {
			return true
		}
	}
	return c.files[path.Join(pkg.Folder, catalog.CIFile)]
}

// rewire reports whether an unchanged release may have new edges from other unchanged ones.
func (c *changes) rewire(pkg *catalog.Package, release *catalog.Release) bool {
	if pkg.Listing == nil {
		return c.reshape(pkg)
	}
	return slices.ContainsFunc(pkg.Channels, func(channel *catalog.Channel) bool {
		return c.files[channel.At.File] && slices.ContainsFunc(channel.Entries, func(entry *catalog.Entry) bool {
			return entry.Name == release.Name && !c.entries[entryKey(pkg, channel, entry)]
		})
	})
}
