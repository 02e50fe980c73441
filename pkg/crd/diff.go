package crd

import (
	"maps"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Change is a field whose own schema differs between two versions or two releases of a CRD.
type Change struct {
	// New is the field's parent if the field is removed.
	Old, New *Node
	Removed  bool
}

// SameSpec reports whether two definitions differ in nothing but metadata and descriptions.
func (d *Definition) SameSpec(other *Definition) bool { return d.specDigest == other.specDigest }

// Changes returns how the fields of one schema differ in another. Descriptions and new fields are no change.
func Changes(old, updated *Node) []Change {
	if old == nil || updated == nil {
		return nil
	}
	var changes []Change
	if !reflect.DeepEqual(old.alone(), updated.alone()) {
		changes = append(changes, Change{Old: old, New: updated})
	}
	compare := func(before, after *Node) {
		if before != nil && after == nil {
			changes = append(changes, Change{Old: before, New: updated, Removed: true})
		}
		changes = append(changes, Changes(before, after)...)
	}
	if identity(old.Properties) != identity(updated.Properties) {
		for _, name := range slices.Sorted(maps.Keys(old.Properties)) {
			compare(old.Property(name), updated.Property(name))
		}
	}
	compare(old.Element(), updated.Element())
	return changes
}

// alone returns the node's own keywords, without its children or its description.
func (n *Node) alone() *Schema {
	own := *n.Schema
	own.Description, own.Properties, own.Items = "", nil, nil
	if own.AdditionalProperties != nil && own.AdditionalProperties.Schema != nil {
		own.AdditionalProperties = nil
	}
	return &own
}

// Keywords returns the node's own keywords, as v1 has them.
func (n *Node) Keywords() (*apiextensionsv1.JSONSchemaProps, error) {
	versioned := &apiextensionsv1.JSONSchemaProps{}
	err := apiextensionsv1.Convert_apiextensions_JSONSchemaProps_To_v1_JSONSchemaProps(n.alone(), versioned, nil)
	return versioned, err
}
