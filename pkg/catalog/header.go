// Package catalog models packages, channels and upgrade edges, from a tree of bundles or a file-based catalog.
package catalog

import (
	"encoding/json"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-registry/alpha/property"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
)

// Header is what a catalog needs to know of a bundle. It is small, and is cached as JSON.
type Header struct {
	Name, Version, Package            string
	Channels                          []string
	Replaces, SkipRange               string
	Skips                             []string
	OpenShiftVersions, MinKubeVersion string
	Modes                             []v1alpha1.InstallModeType
	Provides                          []schema.GroupVersionKind
	Requires                          []Requirement
	// CSV is where the CSV is in the bundle. Its File is empty if there is none.
	CSV finding.Location
}

// Requirement is an API, or a range of a package's versions, that some other bundle must provide.
type Requirement struct {
	API            schema.GroupVersionKind
	Package, Range string
	At             finding.Location
}

// HeaderOf reads a bundle's header. Only its metadata and CSV need to be parsed.
func HeaderOf(b *bundle.Bundle) Header {
	header := Header{Package: b.Package(), Channels: b.Channels(), OpenShiftVersions: b.Annotations[bundle.OpenShiftVersionsKey]}
	if b.CSV == nil {
		return header
	}
	spec := b.CSV.Spec
	header.Name, header.Version, header.CSV = b.CSV.Name, spec.Version.String(), b.CSV.At("")
	header.Replaces, header.Skips, header.SkipRange = spec.Replaces, spec.Skips, b.CSV.Annotations[v1alpha1.SkipRangeAnnotationKey]
	header.MinKubeVersion, header.Modes = spec.MinKubeVersion, b.CSV.Modes()
	for _, api := range b.CSV.OwnedAPIs() {
		header.Provides = append(header.Provides, api.GroupVersionKind)
	}
	for _, api := range b.CSV.RequiredAPIs() {
		header.Requires = append(header.Requires, Requirement{API: api.GroupVersionKind, At: b.CSV.At(api.Field)})
	}
	for _, dependency := range b.Dependencies {
		// In dependencies.yaml, olm.gvk and olm.package mean what their .required forms mean as properties.
		header.addProperty(dependency.Type+".required", dependency.Value, dependency.Entry.At(""))
	}
	for _, declared := range b.Properties {
		header.addProperty(declared.Type, declared.Value, declared.Entry.At(""))
	}
	return header
}

func (h *Header) addProperty(kind string, value json.RawMessage, at finding.Location) {
	var read struct{ Group, Version, Kind, PackageName, VersionRange string }
	if json.Unmarshal(value, &read) != nil {
		return
	}
	api := schema.GroupVersionKind{Group: read.Group, Version: read.Version, Kind: read.Kind}
	switch kind {
	case property.TypeGVK:
		h.Provides = append(h.Provides, api)
	case property.TypeGVKRequired:
		h.Requires = append(h.Requires, Requirement{API: api, At: at})
	case property.TypePackageRequired:
		h.Requires = append(h.Requires, Requirement{Package: read.PackageName, Range: read.VersionRange + read.Version, At: at})
	}
}
