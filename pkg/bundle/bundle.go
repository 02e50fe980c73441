// Package bundle loads an operator bundle, or a set of plain manifests, and keeps going past a bad file.
package bundle

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"runtime"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// Form says how much of a bundle an input holds.
type Form int

// The forms.
const (
	// Folder is a whole bundle, from a folder or an image.
	Folder Form = iota
	// Inline is a bundle's objects as a catalog holds them, with no files of their own.
	Inline
	// Described is only what a catalog's olm.csv.metadata says of the CSV.
	Described
	// Plain is manifests for kubectl, not for OLM.
	Plain
)

// Bundle is a parsed input. Rules must not change it.
type Bundle struct {
	Form Form
	// Manifests and MetadataFiles are sorted by name.
	Manifests, MetadataFiles []*manifest.File
	Unread                   []Unread

	// CSV is the one that OLM would use, or nil. CSVs lists every one.
	CSV  *CSV
	CSVs []*manifest.Object
	// Objects are all the other objects, CRDs included, with Lists flattened.
	Objects []*manifest.Object
	CRDs    []*crd.CRD
	Metadata

	// Context holds the plain manifests and CRDs that were given along with these, or is nil.
	Context *Bundle

	files   map[string]*manifest.File
	derived parallel.Memo[any, any]
}

// Load reads and parses the bundle at the root of fsys.
func Load(fsys fs.FS) *Bundle { return Read(fsys).Parse(ParseOptions{Jobs: runtime.GOMAXPROCS(0)}) }

// ParseOptions tunes Parse. The zero value parses one file at a time, and shares nothing.
type ParseOptions struct {
	Jobs int
	Pool *manifest.Pool
	// Each is called with every manifest as soon as it is parsed, to start slow work early.
	Each func(*manifest.File)
}

// Parse parses every file, once.
func (c *Contents) Parse(options ParseOptions) *Bundle {
	// The largest go first, so that none is left to finish alone.
	raw := slices.SortedStableFunc(slices.Values(c.Files), func(a, b RawFile) int { return cmp.Compare(len(b.Data), len(a.Data)) })
	files := make([]*manifest.File, len(raw))
	parallel.For(options.Jobs, len(raw), func(i int) {
		if files[i] = raw[i].parsed; files[i] == nil {
			files[i] = options.Pool.Parse(raw[i].Name, raw[i].Digest, raw[i].Data)
		}
		if options.Each != nil {
			options.Each(files[i])
		}
	})
	return assemble(c.Form, files, c.Unread)
}

// ParseHeader parses only the metadata and the CSV, which is enough to place a bundle in a catalog.
// A later Parse does not parse those again.
func (c *Contents) ParseHeader() *Bundle {
	var files []*manifest.File
	for i := range c.Files {
		if raw := &c.Files[i]; path.Dir(raw.Name) != ManifestsDir || bytes.Contains(raw.Data, []byte(CSVKind)) {
			raw.parsed = manifest.Parse(raw.Name, raw.Data)
			files = append(files, raw.parsed)
		}
	}
	return assemble(c.Form, files, c.Unread)
}

// Only returns the contents with just one of their files.
func (c *Contents) Only(name string) *Contents {
	one := *c
	one.Files = slices.DeleteFunc(slices.Clone(c.Files), func(file RawFile) bool { return file.Name != name })
	return &one
}

func assemble(form Form, files []*manifest.File, unread []Unread) *Bundle {
	slices.SortFunc(files, func(a, b *manifest.File) int { return cmp.Compare(a.Name, b.Name) })
	b := &Bundle{Form: form, Unread: unread, files: map[string]*manifest.File{}}
	for _, file := range files {
		b.files[file.Name] = file
		switch {
		case form == Plain || path.Dir(file.Name) == ManifestsDir:
			b.Manifests = append(b.Manifests, file)
			b.addObjects(file)
		case path.Dir(file.Name) == MetadataDir:
			b.MetadataFiles = append(b.MetadataFiles, file)
		}
	}
	if len(b.CSVs) > 0 {
		b.CSV = ReadCSV(b.CSVs[len(b.CSVs)-1])
	}
	b.Metadata = readMetadata(b)
	return b
}

func (b *Bundle) addObjects(file *manifest.File) {
	for _, object := range manifest.Flatten(file.Objects()) {
		switch {
		case object.Kind == "":
		case object.Kind == CSVKind && b.Form != Plain:
			b.CSVs = append(b.CSVs, object)
		default:
			b.Objects = append(b.Objects, object)
			if object.Kind == crd.Kind {
				b.CRDs = append(b.CRDs, crd.Read(object, b.Form.Keys()))
			}
		}
	}
}

// Join returns the plain manifests of several inputs as one set, to serve as each one's Context.
func Join(inputs ...*Bundle) *Bundle {
	joined := &Bundle{Form: Plain}
	for _, input := range inputs {
		joined.Objects = append(joined.Objects, input.Objects...)
		joined.CRDs = append(joined.CRDs, input.CRDs...)
	}
	return joined
}

// Keys says how the keys of this form's objects are matched: by OLM's decoder, or by the API server's.
func (f Form) Keys() manifest.Case {
	if f == Plain {
		return manifest.ExactCase
	}
	return manifest.AnyCase
}

// File returns a file by name, or nil.
func (b *Bundle) File(name string) *manifest.File { return b.files[name] }

// CRD returns a CRD by name, or nil.
func (b *Bundle) CRD(name string) *crd.CRD {
	for _, definition := range b.CRDs {
		if definition.Name == name {
			return definition
		}
	}
	return nil
}

// Incomplete reports whether some manifest could not be read. An object that seems absent may be in it.
func (b *Bundle) Incomplete() bool {
	return slices.ContainsFunc(b.Manifests, (*manifest.File).Broken) || slices.ContainsFunc(b.Unread, func(unread Unread) bool {
		return unread.Obstacle != Subdirectory && (b.Form == Plain || unread.Name == ManifestsDir || path.Dir(unread.Name) == ManifestsDir)
	})
}

// Derive computes a value from a bundle once. The key's type should be private to the caller.
func Derive[T any, K comparable](b *Bundle, key K, compute func() T) T {
	value, _ := b.derived.Get(key, func() any { return compute() }).(T)
	return value
}
