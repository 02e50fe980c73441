package catalog

import (
	"github.com/distribution/reference"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "catalog/properties",
		Impact:  finding.Install,
		Summary: "A bundle's entry has a malformed range, constraint or image, or two olm.csv.metadata.",
		Why:     "`opm validate` passes these. OLM then fails to resolve the Subscription or to pull the bundle, and `opm serve` fails on repeated metadata.",
		Remedy:  "Correct the entry, or render it again from the bundle's image.",
		Check: onListing(func(p *rule.Pass, pkg *catalog.Package) {
			for _, release := range pkg.Releases {
				blob, described := release.Blob, false
				if _, err := reference.ParseNormalizedNamed(blob.Image); err != nil && blob.Image != "" {
					p.Reportf(blob.At.Key("image"), "%q is not an image reference: %v", blob.Image, err)
				}
				for i, declared := range blob.Properties {
					if fault := catalog.PropertyFault(declared.Type, declared.Value); fault != "" {
						p.Reportf(blob.PropertyAt(i).Key("value"), "%s", fault)
					}
					if declared.Type == property.TypeCSVMetadata && described {
						p.Reportf(blob.PropertyAt(i), "%s has a second olm.csv.metadata", release.Name)
					}
					described = described || declared.Type == property.TypeCSVMetadata
				}
			}
		}),
	})
}
