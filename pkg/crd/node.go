package crd

import (
	"iter"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// Node is a schema with its place in the CRD.
type Node struct {
	*Schema
	parent *Node
	// keyword is how the parent holds the node, and property is its name there, if it has one.
	keyword, property string
}

// Root returns the top of a version's schema, or nil.
func (d *Definition) Root(version string) *Node {
	if schema := d.Schema(version); schema != nil {
		return &Node{Schema: schema, keyword: string(d.SchemaPath(version))}
	}
	return nil
}

// Path returns where the node is written in the CRD, in the form that the API server's errors use.
func (n *Node) Path() finding.Path {
	switch {
	case n.parent == nil:
		return finding.Path(n.keyword)
	case n.keyword == "properties":
		return n.parent.Path() + finding.Path(".properties["+n.property+"]")
	default:
		return n.parent.Path().Key(n.keyword)
	}
}

// Field returns the field of a custom resource that the node describes, such as spec.tags[*].
func (n *Node) Field() finding.Path {
	switch {
	case n.parent == nil:
		return ""
	case n.keyword == "properties":
		return n.parent.Field().Key(n.property)
	default:
		return n.parent.Field() + "[*]"
	}
}

// Property returns the node of one of an object's fields, or nil.
func (n *Node) Property(name string) *Node {
	if schema, exists := n.Properties[name]; exists {
		return &Node{Schema: &schema, parent: n, keyword: "properties", property: name}
	}
	return nil
}

// Element returns the node of a list's items or a map's values, or nil.
func (n *Node) Element() *Node {
	switch {
	case n.Items != nil && n.Items.Schema != nil:
		return &Node{Schema: n.Items.Schema, parent: n, keyword: "items"}
	case n.AdditionalProperties != nil && n.AdditionalProperties.Schema != nil:
		return &Node{Schema: n.AdditionalProperties.Schema, parent: n, keyword: "additionalProperties"}
	default:
		return nil
	}
}

// All yields the node and everything below it, in a stable order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, name := range slices.Sorted(maps.Keys(n.Properties)) {
		if !n.Property(name).walk(yield) {
			return false
		}
	}
	return n.Element().walk(yield)
}

// celContext returns the types and cardinality with which the API server compiles the node's rules.
func (n *Node) celContext() *validation.CELSchemaContext {
	switch n.keyword {
	case "properties":
		return n.parent.celContext().ChildPropertyContext(n.Schema, n.property)
	case "items":
		return n.parent.celContext().ChildItemsContext(n.Schema)
	case "additionalProperties":
		return n.parent.celContext().ChildAdditionalPropertiesContext(n.Schema)
	default:
		return validation.RootCELContext(n.Schema)
	}
}

// RuleNodes returns each node that has CEL rules. Versions that share a schema give it once.
func (d *Definition) RuleNodes() []*Node { return d.ruleNodes() }

func (d *Definition) findRuleNodes() []*Node {
	var nodes []*Node
	for i, version := range d.Spec.Versions {
		if !d.hasRules || d.Beta || i > 0 && d.Spec.Validation != nil {
			break
		}
		for node := range d.Root(version.Name).All() {
			if len(node.XValidations) > 0 {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

// RulePath returns where one of the node's CEL rules is written.
func (n *Node) RulePath(index int) finding.Path {
	return n.Path().Key("x-kubernetes-validations").Index(index)
}
