package main

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/config"
)

// schema is the part of JSON Schema that the configuration needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Examples    []string           `json:"examples,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Required    []string           `json:"required,omitempty"`
	// Others is false, or the schema of a map's values.
	Others json.RawMessage `json:"additionalProperties,omitempty"`
}

func configSchema() *schema {
	root := schemaOf(reflect.TypeFor[config.Config](), nil)
	root.Dialect, root.Description = "http://json-schema.org/draft-07/schema#", "bundlevet's configuration, .bundlevet.yaml."
	// A version is taken as it is typed, quoted or not.
	for _, key := range []string{"kubeVersion", "openshiftVersion"} {
		root.Properties[key].Type, root.Properties[key].AnyOf = "", []*schema{{Type: "string"}, {Type: "number"}}
	}
	// Policies and custom checks add rules, so the built-in IDs are only suggestions.
	var ids []string
	root.Properties["rules"].Properties = map[string]*schema{}
	for _, each := range bundlevet.Rules() {
		ids = append(ids, each.ID)
		if each.Options != nil {
			own := schemaOf(reflect.TypeFor[config.Rule](), nil)
			own.Properties["options"] = schemaOf(reflect.TypeOf(each.Options.Defaults), nil)
			own.Properties["options"].Required, root.Properties["rules"].Properties[each.ID] = nil, own
		}
	}
	root.Properties["enable"].AnyOf[1].Items.Examples = ids
	return root
}

func schemaOf(goType reflect.Type, enum []string) *schema {
	switch kind := goType.Kind(); {
	case goType == reflect.TypeFor[config.List]():
		return &schema{AnyOf: []*schema{{Type: "string"}, schemaOf(reflect.TypeFor[[]string](), enum)}}
	case goType == reflect.TypeFor[json.RawMessage]():
		return &schema{Type: "object"}
	case kind == reflect.Pointer:
		return schemaOf(goType.Elem(), enum)
	case kind == reflect.Slice:
		return &schema{Type: "array", Items: schemaOf(goType.Elem(), enum)}
	case kind == reflect.Map:
		// A schema holds nothing that cannot be encoded.
		values, _ := json.Marshal(schemaOf(goType.Elem(), nil))
		return &schema{Type: "object", Others: values}
	case kind == reflect.Struct:
		return schemaOfStruct(goType)
	case kind == reflect.Bool:
		return &schema{Type: "boolean"}
	case kind == reflect.String:
		return &schema{Type: "string", Enum: enum}
	default:
		return &schema{Type: "integer"}
	}
}

func schemaOfStruct(goType reflect.Type) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}, Others: json.RawMessage("false")}
	for member := range goType.Fields() {
		key, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		if key == "" || key == "-" {
			continue
		}
		object.Properties[key] = schemaOf(member.Type, strings.FieldsFunc(member.Tag.Get("enum"), func(r rune) bool { return r == ',' }))
		object.Properties[key].Description = member.Tag.Get("description")
		if options == "" {
			object.Required = append(object.Required, key)
		}
	}
	return object
}
