package crd

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiservercel "k8s.io/apiserver/pkg/cel"
)

// projection cuts a schema down to the part that can bear on one resource. An example sets a few
// fields of a schema with thousands, and the API server's validators are built for the whole of theirs.
type projection struct {
	// shape is equal for two resources that keep the same part.
	shape strings.Builder
}

// project returns the schema less each property that no value has, no default supplies, and no CEL rule
// at or above it names. expressions are the rules above.
func (p *projection) project(schema *Schema, values []any, expressions string) *Schema {
	cut := *schema
	if len(values) == 0 && schema.Default == nil {
		// Only a rule above is interested, and only in the type.
		cut.XValidations = nil
	} else if schema.Default != nil {
		values = append(slices.Clip(values), *schema.Default)
	}
	expressions += expressionsOf(&cut)
	p.shape.WriteString("{" + strconv.Itoa(len(cut.XValidations)))
	defer p.shape.WriteByte('}')

	fields, elements := childValues(values)
	if len(schema.Properties) > 0 {
		cut.Properties = map[string]Schema{}
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			property := schema.Properties[name]
			if fields[name] != nil || property.Default != nil && len(values) > 0 || mentions(expressions, name) {
				p.shape.WriteString(strconv.Quote(name))
				cut.Properties[name] = *p.project(&property, fields[name], expressions)
			}
		}
	}
	if schema.Items != nil && schema.Items.Schema != nil {
		cut.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: p.project(schema.Items.Schema, elements, expressions)}
	}
	if extra := schema.AdditionalProperties; extra != nil && extra.Schema != nil {
		cut.AdditionalProperties = &apiextensions.JSONSchemaPropsOrBool{
			Allows: true, Schema: p.project(extra.Schema, slices.Concat(slices.Collect(maps.Values(fields))...), expressions),
		}
	}
	return &cut
}

// childValues gathers what lies one level below the values: by key in maps, and in lists.
func childValues(values []any) (fields map[string][]any, elements []any) {
	for _, value := range values {
		switch value := value.(type) {
		case map[string]any:
			if fields == nil {
				fields = make(map[string][]any, len(value))
			}
			for name, field := range value {
				fields[name] = append(fields[name], field)
			}
		case []any:
			elements = append(elements, value...)
		}
	}
	return fields, elements
}

// mentions reports whether CEL text may name a property, plainly or escaped.
func mentions(expressions, property string) bool {
	if expressions == "" {
		return false
	}
	escaped, _ := apiservercel.Escape(property)
	return strings.Contains(expressions, property) || escaped != "" && strings.Contains(expressions, escaped)
}
