// Package policy turns users' policies and programs into rules: ValidatingAdmissionPolicies, CUE, and
// other external validators.
package policy

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/source"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// Family is the first part of the ID of every policy's rule.
const Family = "policy"

// Timeout bounds one policy's work on one input, or on one object for CEL.
const Timeout = 10 * time.Second

// Set is the policies of a run.
type Set struct {
	Rules []rule.Rule
	// Digest identifies their content.
	Digest cache.Key
}

func isPolicyFile(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".cue"}, path.Ext(name))
}

// origin is the files that one name stands for.
type origin struct {
	// name is what the user gave, and folder what the files' names are shown relative to.
	name, folder string
	files        []bundle.RawFile
}

// Load reads and compiles policies: files, folders, and OCI artifacts pinned by digest. abort is called
// if a policy cannot be stopped, after which the process should end.
func Load(ctx context.Context, opener *source.Opener, names []string, abort func(error)) (*Set, error) {
	set := &Set{}
	var documents []*manifest.Object
	for _, name := range names {
		from, err := read(ctx, opener, name)
		if err != nil {
			return nil, err
		}
		objects, err := from.documents()
		if err != nil {
			return nil, source.Usagef("%w", err)
		}
		written, err := cueRules(from, abort)
		if err != nil {
			return nil, source.Usagef("%w", err)
		}
		if len(written)+len(objects) == 0 {
			return nil, source.Usagef("%s holds no ValidatingAdmissionPolicy and no CUE", name)
		}
		set.Rules, documents = append(set.Rules, written...), append(documents, objects...)
		for _, file := range from.files {
			set.Digest = cache.KeyOf(set.Digest, name, file.Name, file.Digest)
		}
	}
	admission, err := admissionRules(documents)
	if err != nil {
		return nil, source.Usagef("%w", err)
	}
	if set.Rules = append(set.Rules, admission...); len(set.Rules) == 0 && len(names) > 0 {
		return nil, source.Usagef("%s holds no ValidatingAdmissionPolicy and no CUE", words.List(names))
	}
	return set, nil
}

func read(ctx context.Context, opener *source.Opener, name string) (*origin, error) {
	from := &origin{name: name, folder: name}
	if source.IsArtifact(name) {
		files, err := opener.PullArtifact(ctx, name, isPolicyFile)
		if err != nil {
			return nil, err
		}
		from.name, _, _ = strings.Cut(name, "@")
		return from, from.readAll(files, ".")
	}
	if info, err := os.Stat(name); err != nil {
		return nil, source.Usagef("policy %s: no such file or folder", name)
	} else if !info.IsDir() {
		from.folder = filepath.Dir(name)
		return from, from.readAll(os.DirFS(from.folder), filepath.Base(name))
	}
	root, err := os.OpenRoot(name)
	if err != nil {
		return nil, source.Usagef("%w", err)
	}
	defer func() { _ = root.Close() }()
	return from, from.readAll(root.FS(), ".")
}

func (o *origin) readAll(fsys fs.FS, top string) error {
	var names []string
	err := fs.WalkDir(fsys, top, func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != top && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return err
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case !entry.IsDir() && !hidden && (isPolicyFile(name) || name == top):
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		return source.Usagef("policy %s: %w", o.name, err)
	}
	contents := bundle.NewContents(bundle.Plain)
	if contents.ReadFiles(fsys, names); len(contents.Unread) > 0 {
		return source.Usagef("policy %s: %s", path.Join(o.folder, contents.Unread[0].Name), contents.Unread[0].Reason)
	}
	o.files = contents.Files
	return nil
}

// documents returns the Kubernetes objects among the files: policies, bindings and parameters.
func (o *origin) documents() ([]*manifest.Object, error) {
	var objects []*manifest.Object
	for _, file := range o.files {
		if path.Ext(file.Name) == ".cue" {
			continue
		}
		parsed, err := manifest.ParseSettings(path.Join(o.folder, file.Name), file.Data)
		if err != nil {
			return nil, err
		}
		objects = append(objects, manifest.Flatten(parsed)...)
	}
	return objects, nil
}

// subjects returns everything that a policy is shown: shipped objects, rendered ones, and the CSV.
func subjects(p *rule.Pass, in *olm.Installation) []*olm.Object {
	csv := p.Bundle.CSV
	if csv == nil || p.OLM() == olm.V1 {
		return in.Objects
	}
	header := &metav1.PartialObjectMetadata{TypeMeta: csv.Decoded.TypeMeta, ObjectMeta: csv.Decoded.ObjectMeta}
	header.Namespace = olm.Namespace
	return append(slices.Clone(in.Objects), &olm.Object{Value: header, GVK: csv.GroupVersionKind(), Source: csv.Object})
}
