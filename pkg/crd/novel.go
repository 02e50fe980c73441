package crd

import (
	"reflect"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
)

// novelty reduces a CRD to what the API server's validation has not accepted before. If that much is
// accepted, so is the whole; if not, the whole is validated, for exact errors.
type novelty struct {
	included map[*fieldSet]bool
	roots    map[*fieldSet]*Schema
}

func (n *novelty) of(d *Definition) *apiextensions.CustomResourceDefinition {
	reduced := *d.stored
	reduce := func(whole *apiextensions.CustomResourceValidation, version string) *apiextensions.CustomResourceValidation {
		if whole == nil || whole.OpenAPIV3Schema == nil {
			return whole
		}
		root := n.reduceRoot(whole.OpenAPIV3Schema, d.sets)
		// Versions that differ must not come out equal, which is an error in the internal form.
		root.Description = version
		return &apiextensions.CustomResourceValidation{OpenAPIV3Schema: &root}
	}
	reduced.Spec.Validation, reduced.Spec.Versions = reduce(reduced.Spec.Validation, ""), slices.Clone(reduced.Spec.Versions)
	for i, version := range reduced.Spec.Versions {
		reduced.Spec.Versions[i].Schema = reduce(version.Schema, version.Name)
	}
	return &reduced
}

// reduceRoot leaves out even CEL rules, whose costs add up across a schema, if all of it is known.
func (n *novelty) reduceRoot(root *Schema, sets fieldSets) Schema {
	if set := sets[identity(root.Properties)]; set != nil && !reachesDown(root) {
		if reflect.DeepEqual(root, set.soundRoot.Load()) {
			bare := *root
			bare.Properties, bare.XValidations = nil, nil
			return bare
		}
		n.roots[set] = root
	}
	return n.reduce(*root, sets, "", true)
}

// reduce leaves out each sound set of fields that nothing above it bears on. expressions are the CEL
// rules above that may reach the schema.
func (n *novelty) reduce(schema Schema, sets fieldSets, expressions string, isRoot bool) Schema {
	if reachesDown(&schema) {
		return schema
	}
	expressions += expressionsOf(&schema)
	if schema.Items != nil && schema.Items.Schema != nil {
		items := *schema.Items
		items.Schema = new(n.reduce(*items.Schema, sets, expressions, false))
		schema.Items = &items
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
		values := *schema.AdditionalProperties
		values.Schema = new(n.reduce(*values.Schema, sets, expressions, false))
		schema.AdditionalProperties = &values
	}
	set := sets[identity(schema.Properties)]
	if set == nil {
		return schema
	}
	known := !set.hasRules && (set.sound.Load() || n.included[set])
	if known && !isRoot && expressions == "" && schema.Type == "object" && schema.AdditionalProperties == nil && !schema.XIntOrString {
		schema.Properties = nil
		return schema
	}
	// At the root, metadata is held to other rules than it would be elsewhere.
	if !isRoot {
		n.included[set] = true
	}
	schema.Properties = make(map[string]Schema, len(set.properties))
	for name, property := range set.properties {
		switch {
		case isRoot && name == "metadata":
		// A rule's cost depends on the smallest size of what it runs over, which required fields decide.
		case mentions(expressions, name) || slices.Contains(schema.Required, name):
			property = n.reduce(property, set.inner, expressions, false)
		default:
			property = n.reduce(property, set.inner, "", false)
		}
		schema.Properties[name] = property
	}
	return schema
}

// reachesDown reports whether a keyword's validity depends on the schemas below it, or the reverse.
func reachesDown(schema *Schema) bool {
	return schema.Default != nil || schema.XEmbeddedResource || schema.Not != nil ||
		len(schema.AllOf)+len(schema.AnyOf)+len(schema.OneOf) > 0
}

func expressionsOf(schema *Schema) string {
	text := ""
	for _, key := range schema.XListMapKeys {
		text += " " + key
	}
	for _, rule := range schema.XValidations {
		text += " " + rule.Rule + " " + rule.MessageExpression + " " + rule.FieldPath
	}
	return text
}

// accept records that the reduced CRD was valid.
func (n *novelty) accept() {
	for set := range n.included {
		set.sound.Store(true)
	}
	for set, root := range n.roots {
		set.soundRoot.Store(root)
	}
}
