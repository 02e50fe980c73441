package bundle

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Holds reports whether a folder with the given entries is a bundle's root, even a damaged one.
// A manifests/ folder alone is not enough: plain manifests are kept under that name too.
func Holds(fsys fs.FS, folder string, entries []fs.DirEntry) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	switch {
	case has(ManifestsDir) && has(MetadataDir):
		return true
	case has(MetadataDir):
		_, err := fs.Lstat(fsys, path.Join(folder, AnnotationsFile))
		return err == nil
	default:
		return has(ManifestsDir) && HoldsCSV(fsys, path.Join(folder, ManifestsDir))
	}
}

// HoldsCSV reports whether some file directly in the folder is a CSV.
func HoldsCSV(fsys fs.FS, folder string) bool {
	if info, err := fs.Stat(fsys, folder); err != nil || !info.IsDir() {
		return false
	}
	// A folder that cannot be listed holds nothing that could be checked.
	entries, _ := fs.ReadDir(fsys, folder)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return strings.Contains(entry.Name(), ".clusterserviceversion.") || IsCSVFile(fsys, path.Join(folder, entry.Name()))
	})
}

// IsCSVFile reports whether a file holds a CSV and nothing else.
func IsCSVFile(fsys fs.FS, name string) bool {
	contents := NewContents(Folder)
	contents.ReadFiles(fsys, []string{name})
	if len(contents.Files) == 0 || !bytes.Contains(contents.Files[0].Data, []byte(CSVKind)) {
		return false
	}
	objects := manifest.Parse(name, contents.Files[0].Data).Objects()
	return len(objects) == 1 && objects[0].Kind == CSVKind
}

// HoldsSecret reports whether a manifest may hold a Secret's value. Naming the kind is not enough, since
// CSVs and CRDs often refer to it.
func HoldsSecret(data []byte) bool {
	return manifest.NamesSecretKind(data) && (bytes.Contains(data, []byte("stringData")) || secretData().Match(data))
}

var secretData = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bdata[\\"']*\s*:`) })
