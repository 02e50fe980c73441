package catalog

import (
	"cmp"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/property"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/metadata-mismatch",
		Impact:  finding.Publish,
		Summary: "What the catalog says of a bundle disagrees with the bundle's CSV.",
		Why:     "OLM resolves by the catalog and then installs the CSV. A different name leaves the Subscription waiting for a CSV that never appears; the rest misleads the resolver and the console.",
		Remedy:  "Render the entry again from the bundle's image, with `opm render`.",
		Check: onListing(func(p *rule.Pass, pkg *catalog.Package) {
			for _, release := range pkg.Releases {
				if release.Actual != nil && release.Actual.Name != "" {
					compareWithCSV(p, release, release.Actual)
				}
			}
		}),
	})
}

func compareWithCSV(p *rule.Pass, release *catalog.Release, actual *catalog.Header) {
	blob := release.Blob
	propertyAt := func(kind string) finding.Location {
		if index := slices.IndexFunc(blob.Properties, func(listed property.Property) bool { return listed.Type == kind }); index >= 0 {
			return blob.PropertyAt(index).Key("value")
		}
		return blob.At.Key("properties")
	}
	differs := func(at finding.Location, what, listed, real string) *finding.Finding {
		if listed == real {
			return &finding.Finding{}
		}
		return p.Reportf(at, "the catalog gives %s %q, but the bundle has %q", what, listed, real)
	}
	differs(blob.At.Key("name"), "the name", release.Name, actual.Name).As(finding.Install)
	differs(blob.At.Key("package"), "the package", release.Package, cmp.Or(actual.Package, release.Package))
	// opm itself refuses a version that is absent or malformed.
	if _, err := semver.Parse(release.Version); err == nil {
		differs(propertyAt(property.TypePackage).Key("version"), "the version", release.Version, actual.Version)
	}
	if blob.Has(property.TypeCSVMetadata) {
		described := propertyAt(property.TypeCSVMetadata)
		differs(described.Key("minKubeVersion"), "minKubeVersion", release.MinKubeVersion, actual.MinKubeVersion)
		differs(described.Key("installModes"), "the install modes", words.List(slices.Sorted(slices.Values(release.Modes))), words.List(slices.Sorted(slices.Values(actual.Modes))))
	}
	for _, api := range actual.Provides {
		if !slices.Contains(release.Provides, api) {
			p.Reportf(blob.At.Key("properties"), "the CSV owns %s %s, but the catalog has no olm.gvk for it", api.GroupVersion(), api.Kind).As(finding.Advice)
		}
	}
	for _, api := range release.Provides {
		// opm lists every version of an owned CRD, even those that the CSV leaves out.
		if !slices.ContainsFunc(actual.Provides, func(owned schema.GroupVersionKind) bool { return owned.GroupKind() == api.GroupKind() }) {
			p.Reportf(propertyAt(property.TypeGVK), "the catalog says that %s provides %s %s, but its CSV does not own it", release.Name, api.GroupVersion(), api.Kind).As(finding.Advice)
		}
	}
}
