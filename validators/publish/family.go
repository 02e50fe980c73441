// Package publish holds the rules of the profiles that predict a catalog's review.
package publish

import (
	"maps"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

var (
	operatorHub  = []rule.Profile{rule.OperatorHub}
	openShift    = []rule.Profile{rule.OpenShift}
	disconnected = []rule.Profile{rule.Disconnected}
)

// onCommunityPackage checks a package that is laid out as the community catalogs want it.
func onCommunityPackage(check func(*rule.Pass, *catalog.Package)) rule.Check {
	return rule.OnPackage(func(p *rule.Pass, pkg *catalog.Package) {
		if pkg.Listing == nil {
			check(p, pkg)
		}
	})
}

// usesCatalogTemplates reports whether the bundle's package is known to keep its graph in a file-based catalog.
func usesCatalogTemplates(p *rule.Pass) bool {
	return p.Package != nil && p.Package.Mode == catalog.Elsewhere
}

// ownedEntry returns the CSV's description of an example's kind and version, with its place.
func ownedEntry(csv *bundle.CSV, example *manifest.Object) (*v1alpha1.CRDDescription, finding.Location) {
	for i := range csv.Spec.CustomResourceDefinitions.Owned {
		if entry := &csv.Spec.CustomResourceDefinitions.Owned[i]; entry.Kind == example.Kind && entry.Version == example.GroupVersionKind().Version {
			return entry, csv.At(bundle.OwnedCRDsField.Index(i))
		}
	}
	return nil, finding.Location{}
}

// keysOf returns the sorted keys of a map in an example.
func keysOf(example *manifest.Object, path finding.Path) []string {
	entries, _ := example.Lookup(path).(map[string]any)
	return slices.Sorted(maps.Keys(entries))
}

// image is a reference to a container image in the CSV.
type image struct {
	reference string
	at        finding.Location
}

const relatedImagePrefix = "RELATED_IMAGE_"

// imagesInUse returns the images of the operator's containers, and those that its environment names for operands.
func imagesInUse(p *rule.Pass) []image {
	var images []image
	for _, workload := range p.Installation().Workloads {
		for container := range workload.Containers() {
			images = append(images, image{container.Image, workload.PodAt(container.Field.Key("image"))})
			for i, env := range container.Env {
				if strings.HasPrefix(env.Name, relatedImagePrefix) && env.Value != "" {
					images = append(images, image{env.Value, workload.PodAt(container.Field.Key("env").Index(i).Key("value"))})
				}
			}
		}
	}
	return images
}
