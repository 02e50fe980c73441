package catalog

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"sync"
	"weak"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// BundleBlob is a bundle's entry in a file-based catalog.
type BundleBlob struct {
	*Blob
	Image string
	// HoldsSecret is set if an inline object may be a Secret.
	HoldsSecret bool
	// Properties are in the order written. Objects and CSV metadata have lost their values.
	Properties []property.Property
}

// PropertyAt returns the location of one of the blob's properties.
func (b *BundleBlob) PropertyAt(index int) finding.Location {
	return b.At.Key("properties").Index(index)
}

// Has reports whether the blob has a property of the given type.
func (b *BundleBlob) Has(kind string) bool {
	return slices.ContainsFunc(b.Properties, func(listed property.Property) bool { return listed.Type == kind })
}

// newListedRelease reads a bundle's blob, and strips it of its bulk.
func newListedRelease(blob *Blob, listed *declcfg.Bundle) (*Release, error) {
	parsed, err := property.Parse(listed.Properties)
	if err != nil {
		return nil, err
	}
	release := &Release{
		Header: Header{Name: listed.Name, Package: listed.Package},
		Blob:   &BundleBlob{Blob: blob, Image: listed.Image, Properties: listed.Properties},
	}
	if len(parsed.Packages) > 0 {
		release.Version = parsed.Packages[0].Version
	}
	release.Blob.HoldsSecret = slices.ContainsFunc(parsed.BundleObjects, func(object property.BundleObject) bool { return bundle.HoldsSecret(object.Data) })
	if len(parsed.CSVMetadatas) > 0 {
		described := bundle.CSV{Spec: &v1alpha1.ClusterServiceVersionSpec{InstallModes: parsed.CSVMetadatas[0].InstallModes}}
		release.MinKubeVersion, release.Modes = parsed.CSVMetadatas[0].MinKubeVersion, described.Modes()
	}
	for i, declared := range listed.Properties {
		if declared.Type == property.TypeBundleObject || declared.Type == property.TypeCSVMetadata {
			listed.Properties[i].Value = json.RawMessage("{}")
		} else {
			release.addProperty(declared.Type, declared.Value, release.Blob.PropertyAt(i))
		}
	}
	listed.CsvJSON, listed.Objects = "", make([]string, len(parsed.BundleObjects))
	return release, nil
}

// Unpacked is what a catalog holds of a bundle, laid out as a bundle so that the same rules can read it.
type Unpacked struct {
	*bundle.Contents
	// Described is set if there is only the CSV's metadata.
	Described bool
	blob      *BundleBlob
	// document is the blob, parsed. It is held only while in use.
	document weak.Pointer[manifest.Document]
	mutex    sync.Mutex
	// properties maps each made-up file to the index of the property that it comes from.
	properties map[string]int
}

// Unpack returns the release's inline objects, or failing that a CSV made from its olm.csv.metadata.
// The contents have no files if the catalog holds neither.
func (r *Release) Unpack() (*Unpacked, error) {
	document, err := r.Blob.Open()
	if err != nil {
		return nil, err
	}
	var listed declcfg.Bundle
	if err := json.Unmarshal(document.Object("").JSON, &listed); err != nil {
		return nil, err
	}
	unpacked := &Unpacked{Contents: bundle.NewContents(bundle.Described), blob: r.Blob, document: weak.Make(document), properties: map[string]int{}}
	kind := property.TypeCSVMetadata
	if r.Blob.Has(property.TypeBundleObject) {
		kind, unpacked.Form = property.TypeBundleObject, bundle.Inline
	}
	for i, declared := range listed.Properties {
		if declared.Type != kind || kind == property.TypeCSVMetadata && len(unpacked.Files) > 0 {
			continue
		}
		data, err := r.manifestIn(declared)
		if err != nil {
			return nil, fmt.Errorf("property %d: %w", i, err)
		}
		name := path.Join(bundle.ManifestsDir, strconv.Itoa(i)+".json")
		unpacked.properties[name] = i
		unpacked.Add(name, data)
	}
	if unpacked.Described = unpacked.Form == bundle.Described; len(unpacked.Files) == 0 {
		return unpacked, nil
	}
	return unpacked, unpacked.addMetadata(r)
}

func (r *Release) manifestIn(declared property.Property) ([]byte, error) {
	if declared.Type == property.TypeBundleObject {
		var object property.BundleObject
		err := json.Unmarshal(declared.Value, &object)
		return object.Data, err
	}
	var described property.CSVMetadata
	if err := json.Unmarshal(declared.Value, &described); err != nil {
		return nil, err
	}
	csv := v1alpha1.ClusterServiceVersion{Spec: v1alpha1.ClusterServiceVersionSpec{
		APIServiceDefinitions: described.APIServiceDefinitions, CustomResourceDefinitions: described.CustomResourceDefinitions,
		InstallModes: described.InstallModes, MinKubeVersion: described.MinKubeVersion, NativeAPIs: described.NativeAPIs,
	}}
	csv.APIVersion, csv.Kind = v1alpha1.ClusterServiceVersionAPIVersion, bundle.CSVKind
	csv.Name, csv.Annotations, csv.Labels = r.Name, described.Annotations, described.Labels
	csv.Spec.Version.Version = r.SemVer
	return json.Marshal(csv)
}

// addMetadata gives the bundle its package, and the properties that decide its target and its readiness.
func (u *Unpacked) addMetadata(r *Release) error {
	annotations, err := json.Marshal(map[string]map[string]string{"annotations": {bundle.PackageKey: r.Package}})
	if err != nil {
		return err
	}
	u.Add(bundle.AnnotationsFile, annotations)
	properties, err := json.Marshal(map[string][]property.Property{"properties": r.Blob.Properties})
	u.Add(bundle.PropertiesFile, properties)
	return err
}

// describedFields maps the fields of a CSV to those of olm.csv.metadata.
var describedFields = [][2]finding.Path{
	{"metadata", ""}, {"spec.customresourcedefinitions", "crdDescriptions"},
	{"spec.apiservicedefinitions", "apiServiceDefinitions"}, {"spec", ""},
}

// Relocate moves a location in a made-up file to the catalog. An inline object is base64 there, so its
// location keeps the field of the decoded object, and takes the line of the property.
func (u *Unpacked) Relocate(at *finding.Location) {
	place := u.blob.At.Key("name")
	index, isManifest := u.properties[at.File]
	switch {
	case at.File == bundle.PropertiesFile:
		place = u.blob.At.Child(at.Field)
	case isManifest && !u.Described:
		place = u.blob.PropertyAt(index)
	case isManifest && at.Field != "metadata.name":
		for _, moved := range describedFields {
			if rest, below := at.Field.CutPrefix(moved[0]); below {
				place = u.blob.PropertyAt(index).Key("value").Child(moved[1].Join(rest))
				break
			}
		}
	}
	u.mutex.Lock()
	document := u.document.Value()
	if document == nil {
		// Without the blob, the location keeps its file and field.
		document, _ = u.blob.Open()
		u.document = weak.Make(document)
	}
	u.mutex.Unlock()
	if document != nil {
		document.Locate(&place)
	}
	if !u.Described {
		place.Excerpt, place.ExcerptOffset = "", 0
	}
	place.Object, place.Container = at.Object, at.Container
	if isManifest && !u.Described {
		place.Field = at.Field
	}
	*at = place
}

// MarkPartial notes in a parsed bundle that objects may be missing, if the catalog has left out all of
// its CRDs. That is allowed where there is an image to install from.
func (u *Unpacked) MarkPartial(b *bundle.Bundle) {
	if u.blob.Image != "" && len(b.CRDs) == 0 && b.CSV != nil && len(b.CSV.Spec.CustomResourceDefinitions.Owned) > 0 {
		b.Unread = append(slices.Clip(b.Unread), bundle.Unread{Name: bundle.ManifestsDir, Obstacle: bundle.Missing})
	}
}
