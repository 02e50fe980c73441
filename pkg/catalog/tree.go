package catalog

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// CIFile is the file in which a community catalog keeps a package's settings.
const CIFile = "ci.yaml"

// FindBundles returns the folders in fsys that hold a bundle, sorted. It follows no links, and enters no
// hidden folder.
func FindBundles(fsys fs.FS, jobs int) ([]string, error) {
	var bundles []string
	for level := []string{"."}; len(level) > 0; {
		below, errs, isBundle := make([][]string, len(level)), make([]error, len(level)), make([]bool, len(level))
		parallel.For(jobs, len(level), func(i int) {
			var entries []fs.DirEntry
			entries, errs[i] = fs.ReadDir(fsys, level[i])
			if isBundle[i] = bundle.Holds(fsys, level[i], entries); isBundle[i] {
				return
			}
			for _, entry := range entries {
				if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
					below[i] = append(below[i], path.Join(level[i], entry.Name()))
				}
			}
		})
		if err := cmp.Or(errs...); err != nil {
			return nil, err
		}
		for i, folder := range level {
			if isBundle[i] {
				bundles = append(bundles, folder)
			}
		}
		level = slices.Concat(below...)
	}
	slices.Sort(bundles)
	return bundles, nil
}

// LoadTree groups bundle folders into packages. rootName is the name of the tree's own folder.
// The releases have no headers yet.
func LoadTree(fsys fs.FS, rootName string, folders []string, jobs int) *Catalog {
	settings := map[string]*manifest.File{}
	for _, folder := range folders {
		if _, seen := settings[path.Dir(folder)]; !seen {
			settings[path.Dir(folder)] = ReadFile(fsys, path.Join(path.Dir(folder), CIFile))
		}
	}
	names := make([]string, len(folders))
	parallel.For(jobs, len(folders), func(i int) {
		// In the community layout the folder is the package, whatever a bundle in it claims.
		parent := path.Dir(folders[i])
		if settings[parent] == nil {
			names[i] = packageAnnotation(fsys, folders[i])
		}
		names[i] = cmp.Or(names[i], path.Base(path.Join(rootName, parent)))
	})
	packages := map[string]*Package{}
	for i, folder := range folders {
		if packages[names[i]] == nil {
			ci := settings[path.Dir(folder)]
			packages[names[i]] = &Package{Name: names[i], Folder: path.Dir(folder), CI: ci, Mode: modeOf(ci)}
		}
		packages[names[i]].Releases = append(packages[names[i]].Releases, &Release{Folder: folder})
	}
	return &Catalog{Packages: sortedPackages(packages)}
}

func sortedPackages(byName map[string]*Package) []*Package {
	return slices.SortedFunc(maps.Values(byName), func(a, b *Package) int { return cmp.Compare(a.Name, b.Name) })
}

// ReadFile parses one small file of a catalog, within a bundle's limits. It returns nil if it cannot be read.
func ReadFile(fsys fs.FS, name string) *manifest.File {
	contents := bundle.NewContents(bundle.Folder)
	if contents.ReadFiles(fsys, []string{name}); len(contents.Files) == 0 {
		return nil
	}
	return manifest.Parse(name, contents.Files[0].Data)
}

// Setting returns a value from the package's ci.yaml, or nil.
func (p *Package) Setting(field manifest.Path) any { return lookup(p.CI, field) }

func lookup(file *manifest.File, field manifest.Path) any {
	if file == nil || len(file.Objects()) == 0 {
		return nil
	}
	return file.Objects()[0].Lookup(field)
}

func packageAnnotation(fsys fs.FS, folder string) string {
	name, _ := lookup(ReadFile(fsys, path.Join(folder, bundle.AnnotationsFile)), manifest.Path("annotations").Key(bundle.PackageKey)).(string)
	return name
}

func modeOf(ci *manifest.File) Mode {
	switch {
	case lookup(ci, "fbc.enabled") == true:
		return Elsewhere
	case lookup(ci, "updateGraph") == string(SemverMode):
		return SemverMode
	default:
		return ReplacesMode
	}
}

// AdoptChannels takes the package's channels from the community layout's catalogs/<release>/<package>
// folders, if its graph is kept there and they are in fsys.
func (p *Package) AdoptChannels(fsys fs.FS) error {
	if p.Mode != Elsewhere {
		return nil
	}
	root := path.Join(path.Dir(path.Dir(p.Folder)), "catalogs")
	// Most trees have no such folder.
	releases, _ := fs.ReadDir(fsys, root)
	for _, release := range releases {
		folder := path.Join(root, release.Name(), p.Name)
		if info, err := fs.Stat(fsys, folder); err != nil || !info.IsDir() {
			continue
		}
		channels, err := readChannels(fsys, folder, p.Name)
		if err != nil {
			return err
		}
		p.Channels = append(p.Channels, channels...)
	}
	return nil
}
