package catalog

import (
	"cmp"
	"iter"
	"path"
	"slices"

	"github.com/blang/semver/v4"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Catalog is a set of packages. Locations in it name files from the catalog's root.
type Catalog struct {
	// Packages are sorted by name.
	Packages []*Package
	// spool holds the bundles of a file-based catalog, or is nil.
	spool *spool
}

// Close frees the catalog's temporary file.
func (c *Catalog) Close() error { return c.spool.close() }

// Mode says where a package's upgrade graph comes from.
type Mode string

// The modes.
const (
	// Declared: the channels of a file-based catalog.
	Declared Mode = "file-based catalog"
	// ReplacesMode: each CSV's replaces, skips and skip range.
	ReplacesMode Mode = "replaces-mode"
	// SemverMode: the order of versions in each channel, with each CSV's skips and skip range.
	SemverMode Mode = "semver-mode"
	// Elsewhere: a catalog that is not the one being audited. Unless it is at hand, the CSVs stand in for it.
	Elsewhere Mode = "catalog templates"
)

// Package is every version of one operator.
type Package struct {
	Name string
	Mode Mode
	// Releases are sorted by version once the package is linked.
	Releases []*Release
	Channels []*Channel
	// Folder is the package's folder in a tree, or the name of a file-based catalog's root.
	// CI is the folder's ci.yaml, or nil.
	Folder string
	CI     *manifest.File
	// Listing is the package in a file-based catalog, or nil.
	Listing *Listing

	byName  map[string]*Release
	entries map[string][]*Entry
}

// Release is one bundle of a package.
type Release struct {
	// Header is what the catalog says. In a tree, that is what the bundle says.
	Header
	SemVer semver.Version
	// Folder is the bundle's folder in a tree, and Blob its entry in a file-based catalog.
	Folder string
	Blob   *BundleBlob
	// Actual is the header of the bundle that a blob stands for, if that was read.
	Actual *Header
	// HeadOf lists the channels that the release heads.
	HeadOf []string
}

// Within returns a location in the release's own files as one in the catalog.
func (r *Release) Within(at finding.Location) finding.Location {
	at.File = path.Join(r.Folder, at.File)
	return at
}

// At returns the location of a field of the release's CSV, or of its blob as a whole.
func (r *Release) At(csvField finding.Path) finding.Location {
	if r.Blob != nil {
		return r.Blob.At.Key("name")
	}
	return r.Within(r.CSV.Child(csvField))
}

// Channel is a stream of upgrades.
type Channel struct {
	Name    string
	Entries []*Entry
	// At is the channel's blob. A tree has none.
	At finding.Location
}

// Entry is a release's place in a channel.
type Entry struct {
	Name                             string
	Replaces, SkipRange              string
	Skips                            []string
	At, ReplacesAt, SkipsAt, RangeAt finding.Location
}

// Release returns a release by name, or nil.
func (p *Package) Release(name string) *Release { return p.byName[name] }

// VersionOf returns a release's version, or 0.0.0 if the package lacks it.
func (p *Package) VersionOf(name string) semver.Version {
	if release := p.Release(name); release != nil {
		return release.SemVer
	}
	return semver.Version{}
}

// Links yields the names that the entry replaces and skips, each with its place.
func (e *Entry) Links() iter.Seq2[finding.Location, string] {
	return func(yield func(finding.Location, string) bool) {
		if e.Replaces != "" && !yield(e.ReplacesAt, e.Replaces) {
			return
		}
		for i, name := range e.Skips {
			if !yield(e.SkipsAt.Index(i), name) {
				return
			}
		}
	}
}

// Link builds the upgrade graph, once every release has its header.
func (p *Package) Link() {
	p.byName = map[string]*Release{}
	for _, release := range p.Releases {
		// A version that does not parse is reported by the rules, and sorts first.
		release.SemVer, _ = semver.ParseTolerant(release.Version)
	}
	slices.SortStableFunc(p.Releases, func(a, b *Release) int { return cmp.Or(a.SemVer.Compare(b.SemVer), cmp.Compare(a.Name, b.Name)) })
	for _, release := range slices.Backward(p.Releases) {
		if release.Name != "" {
			p.byName[release.Name] = release
		}
	}
	if p.Channels == nil && p.Mode != Declared {
		p.Channels = p.channelsFromCSVs()
	}
	p.entries = map[string][]*Entry{}
	for _, channel := range p.Channels {
		for _, entry := range channel.Entries {
			p.entries[entry.Name] = append(p.entries[entry.Name], entry)
		}
		heads := p.Heads(channel)
		if p.Mode != Declared && len(heads) > 1 {
			// What users get from a tree is its highest version; the rules report the other heads.
			heads = heads[len(heads)-1:]
		}
		for _, head := range heads {
			if release := p.Release(head.Name); release != nil && !slices.Contains(release.HeadOf, channel.Name) {
				release.HeadOf = append(release.HeadOf, channel.Name)
			}
		}
	}
}

func (p *Package) channelsFromCSVs() []*Channel {
	var channels []*Channel
	byName := map[string]*Channel{}
	for _, release := range p.Releases {
		if p.Release(release.Name) != release {
			continue
		}
		names := slices.Compact(slices.Sorted(slices.Values(release.Channels)))
		if len(names) == 0 {
			names = []string{"(none)"}
		}
		for _, name := range names {
			if byName[name] == nil {
				byName[name] = &Channel{Name: name}
				channels = append(channels, byName[name])
			}
			channel, entry := byName[name], entryFromCSV(release)
			if p.Mode == SemverMode {
				entry.Replaces = ""
				if count := len(channel.Entries); count > 0 {
					entry.Replaces = channel.Entries[count-1].Name
				}
			}
			channel.Entries = append(channel.Entries, entry)
		}
	}
	slices.SortFunc(channels, func(a, b *Channel) int { return cmp.Compare(a.Name, b.Name) })
	return channels
}

func entryFromCSV(release *Release) *Entry {
	return &Entry{
		Name: release.Name, Replaces: release.Replaces, Skips: release.Skips, SkipRange: release.SkipRange,
		At: release.At("metadata.name"), ReplacesAt: release.At("spec.replaces"), SkipsAt: release.At("spec.skips"),
		RangeAt: release.At("metadata.annotations[olm.skipRange]"),
	}
}
