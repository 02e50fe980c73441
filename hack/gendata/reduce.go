package main

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type schemaProps = apiextensionsv1.JSONSchemaProps

// reduce keeps what a value of goType, encoded by Go, can still break. It reports whether anything is left.
// Go guarantees types, and the presence of every field that it always writes.
func reduce(node schemaProps, goType reflect.Type) (schemaProps, bool) {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	node.Description = ""
	switch {
	case goType == reflect.TypeFor[json.RawMessage]():
		return node, true
	case reflect.PointerTo(goType).Implements(reflect.TypeFor[json.Marshaler]()):
		return schemaProps{XPreserveUnknownFields: new(true)}, false
	}
	constrained := len(node.Enum) > 0 || node.Pattern != "" || node.Minimum != nil || node.Maximum != nil ||
		node.MinLength != nil || node.MaxLength != nil || node.MinItems != nil || node.MaxItems != nil || len(node.XValidations) > 0
	switch goType.Kind() {
	case reflect.Struct:
		return reduceStruct(node, goType, nil)
	case reflect.Slice:
		items, needed := reduce(*node.Items.Schema, goType.Elem())
		if len(node.XListMapKeys) > 0 {
			items, needed = reduceStruct(*node.Items.Schema, goType.Elem(), node.XListMapKeys)
		}
		node.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &items}
		return node, constrained || needed || node.XListType != nil && *node.XListType == "set"
	case reflect.Map:
		values, needed := reduce(*node.AdditionalProperties.Schema, goType.Elem())
		node.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: &values}
		return node, constrained || needed
	default:
		return node, constrained
	}
}

// reduceStruct also keeps the given keys, by which a list tells its items apart.
func reduceStruct(node schemaProps, goType reflect.Type, keys []string) (schemaProps, bool) {
	reduced := schemaProps{Type: "object", Properties: map[string]schemaProps{}, XPreserveUnknownFields: new(true)}
	for _, member := range reflect.VisibleFields(goType) {
		name, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		child, declared := node.Properties[name]
		if !declared {
			continue
		}
		kind := member.Type.Kind()
		mayBeAbsent := kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || strings.Contains(options, "omit") && kind != reflect.Struct
		required := mayBeAbsent && slices.Contains(node.Required, name)
		if child, needed := reduce(child, member.Type); needed || required || slices.Contains(keys, name) {
			reduced.Properties[name] = child
		}
		if required {
			reduced.Required = append(reduced.Required, name)
		}
	}
	return reduced, len(reduced.Properties) > 0
}
