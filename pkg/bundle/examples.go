package bundle

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Examples are the sample resources in a CSV's annotation.
type Examples struct {
	// Annotation is the key that holds them, or "" if there is none.
	Annotation string
	Objects    []*manifest.Object
	// Err is set if the annotation is not a JSON list.
	Err error
}

type examplesKey struct{}

// Examples returns alm-examples, or failing that olm.examples.
func (b *Bundle) Examples() Examples {
	return Derive(b, examplesKey{}, func() Examples {
		for _, key := range []string{"alm-examples", "olm.examples"} {
			text, present := b.CSV.Annotations[key]
			if !present {
				continue
			}
			examples := Examples{Annotation: key}
			if text != "" {
				examples.Objects, examples.Err = b.CSV.Embedded(manifest.Path("metadata.annotations").Key(key), text)
			}
			return examples
		}
		return Examples{}
	})
}

// Admission is the API server's answer to the creation of a custom resource.
type Admission struct {
	*manifest.Object
	// CRD is nil if the input has none for the resource's group and kind.
	CRD *crd.CRD
	crd.Verdict
	// Stored is the resource after pruning and defaulting. It is nil if there is no verdict.
	Stored crd.Resource
	// Unjudged says why there is no verdict, though there is a CRD that serves the version.
	Unjudged string
}

type admissionsKey struct{}

// AdmittedExamples returns the verdict on each example.
func (b *Bundle) AdmittedExamples() []Admission {
	return Derive(b, admissionsKey{}, func() []Admission {
		var admissions []Admission
		for _, example := range b.Examples().Objects {
			if example.Kind != "" {
				admissions = append(admissions, b.Admit(example))
			}
		}
		return admissions
	})
}

// Admit holds a custom resource to its CRD, which is looked for in the input and then in its context.
func (b *Bundle) Admit(object *manifest.Object) Admission {
	gvk := object.GroupVersionKind()
	admission := Admission{Object: object, CRD: b.DefinitionOf(object)}
	switch {
	case admission.CRD == nil || !admission.CRD.Serves(gvk.Version):
	case admission.CRD.Beta:
		admission.Unjudged = "its CRD is v1beta1, which current API servers do not serve"
	case !admission.CRD.SchemaAccepted():
		admission.Unjudged = "the API server refuses its CRD's schema"
	default:
		resource, _ := object.Value().(crd.Resource)
		verdict, err := admission.CRD.Admit(gvk.Version, resource)
		if err != nil {
			admission.Unjudged = err.Error()
			break
		}
		admission.Verdict, admission.Stored = verdict, resource
	}
	return admission
}

type definitionsKey struct{}

// DefinitionOf returns the CRD that defines an object's kind, or nil.
func (b *Bundle) DefinitionOf(object *manifest.Object) *crd.CRD {
	byKind := Derive(b, definitionsKey{}, func() map[schema.GroupKind]*crd.CRD {
		byKind := map[schema.GroupKind]*crd.CRD{}
		for _, definition := range slices.Backward(b.CRDs) {
			byKind[definition.GroupKind()] = definition
		}
		return byKind
	})
	definition := byKind[object.GroupVersionKind().GroupKind()]
	if definition == nil && b.Context != nil {
		return b.Context.DefinitionOf(object)
	}
	return definition
}
