// Package crd gives the API server's verdict on CustomResourceDefinitions and on custom resources.
package crd

import (
	"bytes"
	"crypto/sha256"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// Kind is the kind of a CRD.
const Kind = "CustomResourceDefinition"

// Schema is a node of a CRD's schema.
type Schema = apiextensions.JSONSchemaProps

// CRD is a definition in a file.
type CRD struct {
	*manifest.Object
	*Definition
}

// Definition is a CRD as the API server holds it, less the text of its descriptions. It is shared
// among equal files, and must not be changed.
type Definition struct {
	// Spec is in the API server's internal form, where versions that agree share one schema.
	Spec       *apiextensions.CustomResourceDefinitionSpec
	Mismatches []manifest.Mismatch
	// Beta marks apiextensions.k8s.io/v1beta1.
	Beta bool

	stored *apiextensions.CustomResourceDefinition
	// sets are the fields at the roots of the schemas.
	sets fieldSets
	// hasRules and mayHaveUnquotedEnum spare most schemas a walk.
	hasRules, mayHaveUnquotedEnum bool
	specDigest                    manifest.Digest
	ruleNodes                     func() []*Node
	// unconvertible is set if the definition has no internal form.
	unconvertible error
	errors        func() field.ErrorList
	*compiled
}

// compiled is what is built from a spec on demand. Releases mostly differ only in metadata and descriptions,
// and so can share it.
type compiled struct {
	validators parallel.Memo[string, *validator]
	needs      parallel.Memo[int, []Need]
}

var compiledSpecs = parallel.Recent[manifest.Digest, *compiled]{Budget: 200}

type definitionKey struct{ keys manifest.Case }

// Read decodes a CRD, once for all files with the same content.
func Read(object *manifest.Object, keys manifest.Case) *CRD {
	return &CRD{Object: object, Definition: manifest.Derive(object.Resource, definitionKey{keys}, func() *Definition {
		return newDefinition(object.Abridged(), keys)
	})}
}

func newDefinition(resource *manifest.Resource, keys manifest.Case) *Definition {
	d := &Definition{
		stored:   &apiextensions.CustomResourceDefinition{},
		Beta:     resource.APIVersion == apiextensionsv1beta1.SchemeGroupVersion.String(),
		hasRules: namesRules(resource.JSON),
		sets:     fieldSets{},
	}
	// Keys are sorted, so this leaves out the metadata, which changes with every release of a generator.
	spec := max(bytes.Index(resource.JSON, []byte(`,"spec":{`)), 0)
	d.specDigest = sha256.Sum256(resource.JSON[spec:])
	outlined := outlineOf(resource.JSON, spec)
	if d.Beta {
		sent := decodeOutlined[apiextensionsv1beta1.CustomResourceDefinition](d, outlined, resource, keys)
		apiextensionsv1beta1.SetObjectDefaults_CustomResourceDefinition(sent)
		d.unconvertible = apiextensionsv1beta1.Convert_v1beta1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(sent, d.stored, nil)
	} else {
		sent := decodeOutlined[apiextensionsv1.CustomResourceDefinition](d, outlined, resource, keys)
		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(sent)
		d.unconvertible = apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(sent, d.stored, nil)
	}
	for _, version := range append([]apiextensions.CustomResourceDefinitionVersion{{Schema: d.stored.Spec.Validation}}, d.stored.Spec.Versions...) {
		if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
			outlined.fill(version.Schema.OpenAPIV3Schema, d.sets)
		}
	}
	if d.compiled = new(compiled); !d.Beta && len(d.Mismatches) == 0 {
		d.compiled = compiledSpecs.Get(d.specDigest, 1, func() *compiled { return new(compiled) })
	}
	d.Spec = &d.stored.Spec
	d.stored.Namespace, d.stored.Generation = "", 1
	d.stored.Status = apiextensions.CustomResourceDefinitionStatus{}
	if storage := d.StorageVersion(); storage != "" {
		d.stored.Status.StoredVersions = []string{storage}
	}
	d.mayHaveUnquotedEnum = hasBareEnumEntry(resource.JSON)
	d.errors, d.ruleNodes = sync.OnceValue(d.validate), sync.OnceValue(d.findRuleNodes)
	return d
}

// decodeOutlined decodes a CRD's outline or, if there is a fault to place, the CRD itself.
func decodeOutlined[T any](d *Definition, outlined *outline, resource *manifest.Resource, keys manifest.Case) *T {
	if sent := new(T); !outlined.faulty && manifest.DecodeCleanly(outlined.json, sent) {
		return sent
	}
	sent := new(T)
	outlined.sets, d.Mismatches = nil, manifest.DecodeInto(resource, sent, keys)
	return sent
}

// Trusted returns a definition with one version, for a schema that is known to be sound.
func Trusted(version string, openAPI *Schema) *Definition {
	d := &Definition{compiled: new(compiled), errors: func() field.ErrorList { return nil }, stored: &apiextensions.CustomResourceDefinition{
		Spec: apiextensions.CustomResourceDefinitionSpec{
			Versions:   []apiextensions.CustomResourceDefinitionVersion{{Name: version, Served: true, Storage: true}},
			Validation: &apiextensions.CustomResourceValidation{OpenAPIV3Schema: openAPI},
		},
	}}
	d.Spec, d.ruleNodes = &d.stored.Spec, d.findRuleNodes
	return d
}

// GroupKind returns the type of the resources that the CRD defines.
func (d *Definition) GroupKind() schema.GroupKind {
	return schema.GroupKind{Group: d.Spec.Group, Kind: d.Spec.Names.Kind}
}

// Version returns one of the CRD's versions with its index, or nil.
func (d *Definition) Version(name string) (*apiextensions.CustomResourceDefinitionVersion, int) {
	for i := range d.Spec.Versions {
		if d.Spec.Versions[i].Name == name {
			return &d.Spec.Versions[i], i
		}
	}
	return nil, -1
}

// Serves reports whether the CRD has the version, and serves it.
func (d *Definition) Serves(name string) bool {
	version, _ := d.Version(name)
	return version != nil && version.Served
}

// StorageVersion returns the version in which resources are stored.
func (d *Definition) StorageVersion() string {
	for _, version := range d.Spec.Versions {
		if version.Storage {
			return version.Name
		}
	}
	return ""
}

// Schema returns a version's schema, or nil.
func (d *Definition) Schema(version string) *Schema {
	validation, err := apiextensions.GetSchemaForVersion(d.stored, version)
	if err != nil || validation == nil {
		return nil
	}
	return validation.OpenAPIV3Schema
}

// SchemaPath returns where a version's schema is written.
func (d *Definition) SchemaPath(version string) finding.Path {
	if d.Beta && d.Spec.Validation != nil {
		return "spec.validation.openAPIV3Schema"
	}
	_, index := d.Version(version)
	return finding.Path("spec.versions").Index(max(index, 0)).Join("schema.openAPIV3Schema")
}

// ConvertsByWebhook reports whether the CRD, as shipped, converts between versions with a webhook.
func (d *Definition) ConvertsByWebhook() bool {
	return d.Spec.Conversion != nil && d.Spec.Conversion.Strategy == apiextensions.WebhookConverter
}

// PreservesUnknownFields reports whether the CRD switches pruning off, as v1beta1 does by default.
func (d *Definition) PreservesUnknownFields() bool {
	return d.Spec.PreserveUnknownFields != nil && *d.Spec.PreserveUnknownFields
}

// Metadata returns the CRD's own metadata.
func (d *Definition) Metadata() metav1.ObjectMeta { return d.stored.ObjectMeta }
