package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// FileName is the name of the configuration file.
const FileName = ".bundlevet.yaml"

// The names under which each kind of file is looked for.
var (
	FileNames           = []string{FileName, ".bundlevet.yml"}
	KubeLinterFileNames = []string{".kube-linter.yaml", ".kube-linter.yml", "deployment-validation-operator-config.yaml"}
)

// Find returns the nearest file with one of the names, in the folder or above it up to the repository's
// root, or "". A file that is merely found may come with an untrusted bundle, so it may not be a link
// that leads out of its folder.
func Find(folder string, names []string) (string, error) {
	for above := range source.FoldersUpFrom(folder) {
		for _, name := range names {
			found := filepath.Join(above, name)
			if _, err := os.Lstat(found); err != nil {
				continue
			}
			if !staysWithin(above, found) {
				return "", fmt.Errorf("%s is a link that leads out of its folder; give the file with a flag", Shorten(found))
			}
			return Shorten(found), nil
		}
	}
	return "", nil
}

// Shorten returns a path relative to the working folder, if it is below that or just above.
func Shorten(name string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, name); err == nil && (filepath.IsLocal(relative) || strings.Trim(filepath.Dir(relative), "./") == "") {
		return relative
	}
	return name
}

// staysWithin reports whether a path, which need not exist, is below a folder once its links are followed.
func staysWithin(folder, name string) bool {
	relative, err := filepath.Rel(folder, name)
	if err != nil || !filepath.IsLocal(relative) {
		return false
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return false
	}
	defer func() { _ = root.Close() }()
	_, err = root.Stat(relative)
	return err == nil || errors.Is(err, fs.ErrNotExist)
}

// ReadBytes reads a regular file of up to limit bytes.
func ReadBytes(name string, limit int64) ([]byte, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than %d MiB", name, limit>>20)
	default:
		return os.ReadFile(name)
	}
}

// ReadDocument reads a settings file of one document. It returns nil for an empty one.
func ReadDocument(name string) (*manifest.Object, error) {
	data, err := ReadBytes(name, bundle.BundleLimits.FileBytes)
	if err != nil {
		return nil, err
	}
	return manifest.ParseOneSetting(name, data)
}

// FromDocument returns the layer that a configuration file sets, with its paths made relative to the
// working folder. Unless the file is trusted, because the user named it, they must stay below its own.
func FromDocument(object *manifest.Object, trusted bool) (*Config, error) {
	c := &Config{}
	// A later format may have keys that this one lacks, so its version is the better complaint.
	if version, stated := object.Lookup("version").(int64); stated && version != FormatVersion {
		return nil, object.Errorf("version", "this bundlevet reads version %d of the configuration, not %d", FormatVersion, version)
	}
	for _, setting := range Settings() {
		for _, key := range []string{setting.Flag, strings.ReplaceAll(setting.Flag, "-", "")} {
			if setting.Key == "" && object.Lookup(finding.Path(key)) != nil {
				return nil, object.Errorf(finding.Path(key), "a file may not set this; use --%s or %s", setting.Flag, setting.Variable())
			}
		}
	}
	if err := object.DecodeStrictly(c); err != nil {
		return nil, err
	}
	c.object, c.where = object, object.Where
	if slices.ContainsFunc(c.Format, func(format string) bool { return strings.Contains(format, "=") }) {
		return nil, c.Errorf("format", "a file may not name an output; use --format or %sFORMAT", EnvPrefix)
	}
	return c, c.anchorPaths(filepath.Dir(object.File), trusted)
}

func (c *Config) anchorPaths(folder string, trusted bool) error {
	paths := map[finding.Path]*string{"baseline": &c.Baseline, "previous": &c.Previous, "kubeLinterConfig": &c.KubeLinterConfig}
	for i := range c.Policy {
		paths[finding.Path("policy").Index(i)] = &c.Policy[i]
	}
	for i := range c.CRDs {
		paths[finding.Path("crds").Index(i)] = &c.CRDs[i]
	}
	for _, field := range slices.Sorted(maps.Keys(paths)) {
		name := *paths[field]
		if name == "" || (field == "previous" || field.Within("policy")) && source.IsArtifact(name) {
			continue
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(folder, name)
		}
		absoluteFolder, _ := filepath.Abs(folder)
		if absolute, _ := filepath.Abs(name); !trusted && !staysWithin(absoluteFolder, absolute) {
			return c.Errorf(field, "%s leads out of this file's folder; move the file up, or name it with --config", *paths[field])
		}
		*paths[field] = name
	}
	return nil
}
