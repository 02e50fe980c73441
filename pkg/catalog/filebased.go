package catalog

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/joelanford/ignore"
	"github.com/operator-framework/operator-registry/alpha/declcfg"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

const ignoreFile = ".indexignore"

// Listing is a package as a file-based catalog writes it.
type Listing struct {
	// Config is what opm validates, less the bulk of the bundles' objects and CSV metadata.
	Config declcfg.DeclarativeConfig
	// Blobs lists every document, in the order read.
	Blobs []*Blob
	// Faults are the documents that opm cannot load.
	Faults []Fault
}

// Fault is a document that cannot be loaded.
type Fault struct {
	At              finding.Location
	Message, Remedy string
}

// Blob is a document of a file-based catalog.
type Blob struct {
	Schema, Name string
	At           finding.Location
	// Line is where the document starts, and Digest identifies its text.
	Line   int
	Digest manifest.Digest
	spool  *spool
	source extent
}

// Open parses the blob again.
func (b *Blob) Open() (*manifest.Document, error) {
	source, err := b.spool.get(b.source)
	if err != nil {
		return nil, fmt.Errorf("reading the temporary file: %w", err)
	}
	return manifest.Reparse(b.At.Document, b.Line, source), nil
}

// catalogFiles lists what opm reads under a folder: every file that .indexignore does not exclude.
func catalogFiles(fsys fs.FS, folder string) ([]string, error) {
	below, err := fs.Sub(fsys, folder)
	if err != nil {
		return nil, err
	}
	var names []string
	regularIgnores := true
	err = fs.WalkDir(below, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.Name() == ignoreFile:
			regularIgnores = regularIgnores && entry.Type().IsRegular()
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !regularIgnores {
		return nil, errors.New("an " + ignoreFile + " is not a regular file")
	}
	ignored, err := ignore.NewMatcher(below, ignoreFile)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, name := range names {
		if !ignored.Match(name, false) {
			files = append(files, path.Join(folder, name))
		}
	}
	return files, nil
}

// eachDocument visits the documents of a catalog file. One that cannot be opened is a document with a Problem.
func eachDocument(fsys fs.FS, name string, visit func(*manifest.Document) error) error {
	info, err := fs.Stat(fsys, name)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	var file fs.File
	if err == nil {
		file, err = fsys.Open(name)
	}
	if err != nil {
		return visit(&manifest.Document{Line: 1, Problem: &manifest.Problem{
			Line: 1, Message: "cannot read the file: " + err.Error(), Remedy: "Replace it with a regular file inside the catalog.",
		}})
	}
	defer func() { _ = file.Close() }()
	for document := range manifest.Stream(file) {
		if err := visit(document); err != nil {
			return err
		}
	}
	return nil
}

// LoadFileBased reads the file-based catalog at a folder or file of fsys. A document that cannot be
// loaded becomes a Fault of the package that its file is about.
func LoadFileBased(fsys fs.FS, root string, jobs int) (*Catalog, error) {
	files := []string{root}
	info, err := fs.Stat(fsys, root)
	if err == nil && info.IsDir() {
		files, err = catalogFiles(fsys, root)
	}
	if err != nil {
		return nil, err
	}
	catalog := &Catalog{}
	if catalog.spool, err = newSpool(); err != nil {
		return nil, err
	}
	loaded, errs := make([][]loadedBlob, len(files)), make([]error, len(files))
	parallel.For(jobs, len(files), func(i int) {
		errs[i] = eachDocument(fsys, files[i], func(document *manifest.Document) error {
			if document.Empty() {
				return nil
			}
			blob, err := loadBlob(catalog.spool, files[i], document)
			loaded[i] = append(loaded[i], blob)
			return err
		})
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, errors.Join(err, catalog.Close())
	}
	catalog.Packages = groupBlobs(loaded)
	return catalog, nil
}

// loadedBlob is a blob with what it adds to its package.
type loadedBlob struct {
	*Blob
	owner string
	fault *Fault
	addTo func(*Package)
}

func loadBlob(store *spool, file string, document *manifest.Document) (loadedBlob, error) {
	source, err := store.put(document.Source)
	if err != nil {
		return loadedBlob{}, fmt.Errorf("writing a temporary file: %w", err)
	}
	blob := loadedBlob{Blob: &Blob{
		At:   finding.Location{File: file, Document: document.Index},
		Line: document.Line, Digest: sha256.Sum256(document.Source), spool: store, source: source,
	}}
	if problem := document.Problem; problem != nil {
		blob.At.Line, blob.At.Column = problem.Line, problem.Column
		blob.fault = &Fault{At: blob.At, Message: problem.Message, Remedy: problem.Remedy}
		return blob, nil
	}
	if err := blob.decode(document.Object(file)); err != nil {
		blob.fault = &Fault{At: blob.At, Message: err.Error(), Remedy: "Correct the entry, or list its file in " + ignoreFile + " if it is no part of the catalog."}
	}
	return blob, nil
}

func (b *loadedBlob) decode(object *manifest.Object) error {
	var head struct{ Schema, Package, Name string }
	if err := json.Unmarshal(object.JSON, &head); err != nil || head.Schema == "" {
		return errors.New("this is not a catalog entry: it needs a schema, and its package and name must be strings")
	}
	b.Schema, b.Name, b.owner = head.Schema, head.Name, head.Package
	b.At.Object = head.Schema + "/" + head.Name
	if head.Schema == declcfg.SchemaPackage {
		b.owner = head.Name
	}
	config, err := declcfg.LoadSlice([]*declcfg.Meta{{Schema: head.Schema, Package: head.Package, Name: head.Name, Blob: object.JSON}})
	if err != nil {
		return err
	}
	var (
		release *Release
		channel *Channel
	)
	switch head.Schema {
	case declcfg.SchemaBundle:
		if release, err = newListedRelease(b.Blob, &config.Bundles[0]); err != nil {
			return err
		}
	case declcfg.SchemaChannel:
		channel = newListedChannel(b.At, config.Channels[0])
	}
	config.Others = nil
	b.addTo = func(p *Package) {
		p.Listing.Config.Merge(config)
		if release != nil {
			p.Releases = append(p.Releases, release)
		}
		if channel != nil {
			p.Channels = append(p.Channels, channel)
		}
	}
	return nil
}

func groupBlobs(files [][]loadedBlob) []*Package {
	packages := map[string]*Package{}
	for _, blobs := range files {
		neighbour := ""
		for _, blob := range blobs {
			neighbour = cmp.Or(neighbour, blob.owner)
		}
		for _, blob := range blobs {
			neighbour = cmp.Or(blob.owner, neighbour)
			name := blob.owner
			if blob.fault != nil {
				name = cmp.Or(neighbour, path.Base(path.Dir(blob.At.File)))
			}
			if packages[name] == nil {
				packages[name] = &Package{Name: name, Mode: Declared, Listing: &Listing{}}
			}
			listing := packages[name].Listing
			listing.Blobs = append(listing.Blobs, blob.Blob)
			if blob.fault != nil {
				listing.Faults = append(listing.Faults, *blob.fault)
			} else {
				blob.addTo(packages[name])
			}
		}
	}
	return sortedPackages(packages)
}

func newListedChannel(at finding.Location, listed declcfg.Channel) *Channel {
	channel := &Channel{Name: listed.Name, At: at}
	for i, entry := range listed.Entries {
		written := at.Key("entries").Index(i)
		channel.Entries = append(channel.Entries, &Entry{
			Name: entry.Name, Replaces: entry.Replaces, Skips: entry.Skips, SkipRange: entry.SkipRange,
			At: written.Key("name"), ReplacesAt: written.Key("replaces"), SkipsAt: written.Key("skips"), RangeAt: written.Key("skipRange"),
		})
	}
	return channel
}

// readChannels returns one package's channels from the catalog files under a folder.
func readChannels(fsys fs.FS, folder, name string) ([]*Channel, error) {
	listed, err := LoadFileBased(fsys, folder, 1)
	if err != nil {
		return nil, err
	}
	var channels []*Channel
	for _, found := range listed.Packages {
		if found.Name == name {
			channels = found.Channels
		}
	}
	return channels, listed.Close()
}
