package crd

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// Identity is the part of a CRD that an update is held to.
type Identity struct {
	Name, Group, Kind, Plural string
	Scope                     apiextensions.ResourceScope
	Versions                  []string
	Storage                   string
}

// Identity returns the definition's identity.
func (d *Definition) Identity() *Identity {
	identity := &Identity{
		Name: d.stored.Name, Group: d.Spec.Group, Kind: d.Spec.Names.Kind, Plural: d.Spec.Names.Plural,
		Scope: d.Spec.Scope, Storage: d.StorageVersion(),
	}
	for _, version := range d.Spec.Versions {
		identity.Versions = append(identity.Versions, version.Name)
	}
	return identity
}

// Value returns the identity's value for a field that Update names.
func (i *Identity) Value(path finding.Path) string {
	return map[string]string{"scope": string(i.Scope), "kind": i.Kind, "group": i.Group, "plural": i.Plural}[path.Last()]
}

func (i *Identity) established() *apiextensions.CustomResourceDefinition {
	return &apiextensions.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: i.Name},
		Spec: apiextensions.CustomResourceDefinitionSpec{
			Group: i.Group, Scope: i.Scope, Names: apiextensions.CustomResourceDefinitionNames{Kind: i.Kind, Plural: i.Plural},
		},
		Status: apiextensions.CustomResourceDefinitionStatus{Conditions: []apiextensions.CustomResourceDefinitionCondition{
			{Type: apiextensions.Established, Status: apiextensions.ConditionTrue},
		}},
	}
}

// Update returns the API server's errors for the immutable fields that differ from old's.
func (i *Identity) Update(old *Identity) field.ErrorList {
	// The validation below builds a CEL environment, which is slow, and nearly every upgrade ends here.
	if i.Group == old.Group && i.Kind == old.Kind && i.Plural == old.Plural && i.Scope == old.Scope {
		return nil
	}
	errs := validation.ValidateCustomResourceDefinitionUpdate(context.Background(), i.established(), old.established())
	return slices.DeleteFunc(errs, func(err *field.Error) bool { return !strings.Contains(err.Detail, "immutable") })
}

// AsServed returns a stored resource as the cluster lists it in each served version. What a conversion
// webhook makes of it cannot be known, nor is a version included whose own schema refuses it.
func (d *Definition) AsServed(version string, stored Resource) map[string]Resource {
	served := map[string]Resource{version: stored}
	for _, other := range d.Spec.Versions {
		if !other.Served || other.Name == version || d.ConvertsByWebhook() {
			continue
		}
		converted := runtime.DeepCopyJSON(stored)
		converted["apiVersion"] = d.Spec.Group + "/" + other.Name
		if verdict, err := d.Admit(other.Name, converted); err == nil && len(verdict.Errors) == 0 {
			served[other.Name] = converted
		}
	}
	return served
}

// ValidateConversion returns the API server's errors in the conversion webhook that OLM writes into a CRD.
func ValidateConversion(path *string, reviewVersions []string) field.ErrorList {
	definition := &apiextensions.CustomResourceDefinition{Spec: apiextensions.CustomResourceDefinitionSpec{
		Conversion: &apiextensions.CustomResourceConversion{
			Strategy: apiextensions.WebhookConverter, ConversionReviewVersions: reviewVersions,
			WebhookClientConfig: &apiextensions.WebhookClientConfig{
				Service: &apiextensions.ServiceReference{Namespace: "any", Name: "any", Port: 1, Path: path},
			},
		},
		PreserveUnknownFields: new(false),
	}}
	errs := validation.ValidateCustomResourceDefinition(context.Background(), definition)
	return slices.DeleteFunc(errs, func(err *field.Error) bool { return !strings.HasPrefix(err.Field, "spec.conversion") })
}
