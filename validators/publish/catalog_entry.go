package publish

import (
	"path"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/catalog-entry",
		Impact:   finding.Publish,
		Summary:  "A catalog entry's image is from a registry that is not allowed, or it holds inline objects for OpenShift 4.17 or later.",
		Why:      "The community pipeline refuses both. It takes the release from the catalog's folder, such as catalogs/v4.20; here that is the folder or --openshift-version.",
		Remedy:   "Render the entry from an allowed registry, with `opm render --migrate-level=bundle-object-to-csv-metadata`.",
		Profiles: operatorHub,
		Options:  rule.WithOptions(entryOptions{AllowedRegistries: []string{}}, func(options entryOptions) rule.Check { return rule.OnPackage(options.check) }),
	})
}

type entryOptions struct {
	AllowedRegistries []string `json:"allowedRegistries" description:"Prefixes that bundle images must have. An empty list allows any."`
}

func (o entryOptions) check(p *rule.Pass, pkg *catalog.Package) {
	const firstWithoutObjects kube.OpenShift = 17
	if pkg.Listing == nil {
		return
	}
	for _, release := range pkg.Releases {
		blob := release.Blob
		if len(o.AllowedRegistries) > 0 && !slices.ContainsFunc(o.AllowedRegistries, func(prefix string) bool { return strings.HasPrefix(blob.Image, prefix) }) {
			p.Reportf(blob.At.Key("image"), "%s is not from %s", blob.Image, words.List(o.AllowedRegistries))
		}
		served := p.Target.Release.OpenShift()
		for folder := range strings.SplitSeq(path.Join(pkg.Folder, path.Dir(blob.At.File)), "/") {
			if named, err := kube.ParseOpenShift(folder); err == nil && !p.Target.Given {
				served = named
			}
		}
		if served >= firstWithoutObjects && blob.Has(property.TypeBundleObject) {
			p.Reportf(blob.At.Key("properties"), "%s has olm.bundle.object properties, which the catalog for OpenShift %s may not", release.Name, served)
		}
	}
}
