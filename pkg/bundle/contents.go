package bundle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// The folders and files of a bundle.
const (
	ManifestsDir      = "manifests"
	MetadataDir       = "metadata"
	AnnotationsFile   = "metadata/annotations.yaml"
	PropertiesFile    = "metadata/properties.yaml"
	ReleaseConfigFile = "release-config.yaml"
)

// Limits bounds what is read from one input.
type Limits struct{ FileBytes, TotalBytes, Files int64 }

var (
	// BundleLimits are several times the largest published bundle.
	BundleLimits = Limits{FileBytes: 16 << 20, TotalBytes: 64 << 20, Files: 5_000}
	// PlainLimits allow for a dump of a large cluster.
	PlainLimits = Limits{FileBytes: 256 << 20, TotalBytes: 256 << 20, Files: 50_000}
)

// Obstacle is the reason that a path was not read.
type Obstacle string

// The obstacles.
const (
	Missing      Obstacle = "missing"
	Subdirectory Obstacle = "subdirectory"
	Unreadable   Obstacle = "unreadable"
	PastLimit    Obstacle = "limit"
)

// Unread is a path that was not read.
type Unread struct {
	Name     string
	Obstacle Obstacle
	Reason   string
}

// RawFile is a file that is read but not parsed.
type RawFile struct {
	Name   string
	Data   []byte
	Digest manifest.Digest
	// parsed is set once ParseHeader has parsed the file.
	parsed *manifest.File
}

// Contents is the bytes of an input.
type Contents struct {
	Form   Form
	Files  []RawFile
	Unread []Unread

	limits Limits
	bytes  int64
}

// NewContents returns an input with no files yet.
func NewContents(form Form) *Contents {
	if form == Plain {
		return &Contents{Form: form, limits: PlainLimits}
	}
	return &Contents{Form: form, limits: BundleLimits}
}

// Read reads the bundle at the root of fsys. It goes on past any file that it cannot read.
// Links are followed as far as fsys allows, so a folder should be opened with os.OpenRoot.
func Read(fsys fs.FS) *Contents {
	contents := NewContents(Folder)
	contents.readFolder(fsys, ManifestsDir)
	contents.readFolder(fsys, MetadataDir)
	if _, err := fs.Lstat(fsys, ReleaseConfigFile); err == nil {
		contents.ReadFiles(fsys, []string{ReleaseConfigFile})
	}
	return contents
}

func (c *Contents) readFolder(fsys fs.FS, folder string) {
	info, err := fs.Stat(fsys, folder)
	if _, linkErr := fs.Lstat(fsys, folder); errors.Is(linkErr, fs.ErrNotExist) || err == nil && !info.IsDir() {
		c.skip(folder, Missing, "the bundle has no %s/ folder", folder)
		return
	}
	var entries []fs.DirEntry
	if err == nil {
		entries, err = fs.ReadDir(fsys, folder)
	}
	if err != nil {
		c.skip(folder, Unreadable, "%s", explainUnreadable(fsys, folder, err))
		return
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = path.Join(folder, entry.Name())
	}
	c.ReadFiles(fsys, names)
}

// ReadFiles adds the named files. Sizes are checked first, so an input past a limit is refused unread.
func (c *Contents) ReadFiles(fsys fs.FS, names []string) {
	if int64(len(c.Files)+len(names)) > c.limits.Files {
		c.skip(path.Dir(names[0]), PastLimit, "there are more than %d files", c.limits.Files)
		return
	}
	var regular []string
	for _, name := range names {
		switch info, err := fs.Stat(fsys, name); {
		case err != nil:
			c.skip(name, Unreadable, "%s", explainUnreadable(fsys, name, err))
		case info.IsDir():
			c.skip(name, Subdirectory, "%s is a folder", name)
		case !info.Mode().IsRegular():
			c.skip(name, Unreadable, "it is a pipe, socket or device, not a regular file")
		case info.Size() > c.limits.FileBytes:
			c.skip(name, PastLimit, "the file is larger than %d MiB", c.limits.FileBytes>>20)
		default:
			c.bytes += info.Size()
			regular = append(regular, name)
		}
	}
	if c.bytes > c.limits.TotalBytes && len(regular) > 0 {
		c.skip(path.Dir(regular[0]), PastLimit, "the files add up to more than %d MiB", c.limits.TotalBytes>>20)
		c.bytes = 0
		return
	}
	for _, name := range regular {
		data, err := fs.ReadFile(fsys, name)
		if err != nil {
			c.skip(name, Unreadable, "%s", explainUnreadable(fsys, name, err))
			continue
		}
		c.Add(name, data)
	}
}

// Add adds a file whose bytes are at hand.
func (c *Contents) Add(name string, data []byte) {
	if c.Form == Plain {
		text, err := manifest.Text(data)
		if err != nil {
			c.skip(name, Unreadable, "%v", err)
			return
		}
		data = text
	}
	if int64(len(data)) > c.limits.FileBytes {
		c.skip(name, PastLimit, "the file is larger than %d MiB", c.limits.FileBytes>>20)
		return
	}
	c.Files = append(c.Files, RawFile{Name: name, Data: data, Digest: sha256.Sum256(data)})
}

func (c *Contents) skip(name string, obstacle Obstacle, format string, args ...any) {
	c.Unread = append(c.Unread, Unread{Name: name, Obstacle: obstacle, Reason: fmt.Sprintf(format, args...)})
}

// explainUnreadable says why a path cannot be opened, and never where a link leads.
func explainUnreadable(fsys fs.FS, name string, err error) string {
	if pathErr := new(*fs.PathError); errors.As(err, pathErr) {
		err = (*pathErr).Err
	}
	target, linkErr := fs.ReadLink(fsys, name)
	switch {
	case linkErr != nil:
		return "it cannot be read: " + err.Error()
	case path.IsAbs(target) || !fs.ValidPath(path.Join(path.Dir(name), target)) || strings.Contains(err.Error(), "escapes"):
		return "it is a link that leads out of the input's folder"
	case errors.Is(err, fs.ErrNotExist):
		return "it is a link to a file that does not exist"
	default:
		return "it is a link that cannot be followed: " + err.Error()
	}
}

// Digest identifies the contents, names included.
func (c *Contents) Digest() manifest.Digest {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%d %q", c.Form, c.Unread)
	for _, file := range c.Files {
		_, _ = fmt.Fprintf(hash, "%q %x", file.Name, file.Digest)
	}
	return manifest.Digest(hash.Sum(nil))
}

// Size returns the bytes in all the files.
func (c *Contents) Size() int {
	size := 0
	for _, file := range c.Files {
		size += len(file.Data)
	}
	return size
}

// Set replaces a file's bytes, or adds the file.
func (c *Contents) Set(name string, data []byte) {
	c.Files = slices.DeleteFunc(c.Files, func(file RawFile) bool { return file.Name == name })
	c.Add(name, data)
}
