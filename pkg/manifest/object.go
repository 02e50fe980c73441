package manifest

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "sigs.k8s.io/json"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// Path names a field.
type Path = finding.Path

// Resource is the value of a document, or of an item in it. It does not know its file, so that equal
// files share one, along with everything derived from it. It must not be changed.
type Resource struct {
	// JSON is the value in compact form, with sorted and unique keys.
	JSON []byte
	// These are empty where the value has no such string.
	APIVersion, Kind, Name, Namespace string

	Document *Document
	// Root is where the value lies in its document.
	Root Path

	derived parallel.Memo[any, any]
}

// Object is a resource in a named file.
type Object struct {
	File string
	*Resource
}

func newResource(document *Document, root Path, value []byte) *Resource {
	resource := &Resource{JSON: value, Document: document, Root: root}
	// Keys are sorted, so the header ends before spec, which is most of a large object.
	decoder := json.NewDecoder(bytes.NewReader(value))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return resource
	}
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var field json.RawMessage
		if key > "metadata" || decoder.Decode(&field) != nil {
			break
		}
		// A value of the wrong type leaves its field empty here, and is reported by Decode.
		switch key {
		case "apiVersion":
			_ = json.Unmarshal(field, &resource.APIVersion)
		case "kind":
			_ = json.Unmarshal(field, &resource.Kind)
		case "metadata":
			var metadata struct{ Name, Namespace string }
			_ = json.Unmarshal(field, &metadata)
			resource.Name, resource.Namespace = metadata.Name, metadata.Namespace
		}
	}
	return resource
}

// Derive computes a value from a resource once. The key's type should be private to the caller.
func Derive[T any, K comparable](resource *Resource, key K, compute func() T) T {
	value, _ := resource.derived.Get(key, func() any { return compute() }).(T)
	return value
}

// GroupVersionKind returns the resource's type.
func (r *Resource) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// IsList reports whether the value is a List of objects, as kubectl prints one.
func (r *Resource) IsList() bool {
	if !strings.HasSuffix(r.Kind, "List") {
		return false
	}
	_, hasItems := r.Lookup("items").([]any)
	return hasItems
}

// Value returns a copy of the value as maps, slices and scalars, which the caller may change.
func (r *Resource) Value() any {
	var value any
	// The JSON came from an encoder, so it decodes.
	_ = kubejson.UnmarshalCaseSensitivePreserveInts(r.JSON, &value)
	return value
}

type valueKey struct{}

// Lookup returns the value at a path, or nil. It must not be changed.
func (r *Resource) Lookup(path Path) any {
	value := Derive(r, valueKey{}, r.Value)
	for _, step := range path.Steps() {
		switch parent := value.(type) {
		case map[string]any:
			value = foldedEntry(parent, step)
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(parent) {
				return nil
			}
			value = parent[index]
		default:
			return nil
		}
	}
	return value
}

// foldedEntry falls back to a key in another case, which OLM's decoder takes for the same field.
func foldedEntry(entries map[string]any, key string) any {
	if value, exact := entries[key]; exact {
		return value
	}
	found := ""
	for other := range entries {
		if strings.EqualFold(other, key) {
			found = max(found, other)
		}
	}
	if found == "" {
		return nil
	}
	return entries[found]
}

// Pinpoint narrows the path of a map or list to the entry whose key or value is text.
// Kubernetes reports a bad label as a fault of the whole map.
func (r *Resource) Pinpoint(path Path, text string) Path {
	switch entries := r.Lookup(path).(type) {
	case map[string]any:
		if _, isKey := entries[text]; isKey {
			return path.Key(text)
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if entries[key] == text {
				return path.Key(key)
			}
		}
	case []any:
		if index := slices.Index(entries, any(text)); index >= 0 {
			return path.Index(index)
		}
	}
	return path
}

// RepeatedItem returns the list item at or above path that equals an earlier item of its list, if any.
func (r *Resource) RepeatedItem(path Path) (Path, bool) {
	for item := range path.Ancestors() {
		index, err := strconv.Atoi(item.Last())
		if err != nil || !strings.HasSuffix(string(item), "]") {
			continue
		}
		list, _ := r.Lookup(item[:strings.LastIndexByte(string(item), '[')]).([]any)
		return item, index >= 0 && index < len(list) &&
			slices.ContainsFunc(list[:index], func(earlier any) bool { return reflect.DeepEqual(earlier, list[index]) })
	}
	return "", false
}

// At returns the location of one of the object's fields.
func (o *Object) At(path Path) finding.Location {
	at := finding.Location{File: o.File, Document: o.Document.Index, Field: o.Root.Join(path), Namespace: o.Namespace}
	if o.Kind != "" {
		at.Object = o.Kind + "/" + o.Name
	}
	return at
}

// Items returns the objects in the list at path.
func (o *Object) Items(path Path) []*Object {
	list, _ := o.Lookup(path).([]any)
	return o.children(path, list)
}

// Embedded returns the objects in the JSON list that is written in the string at path.
func (o *Object) Embedded(path Path, text string) ([]*Object, error) {
	var list []any
	if err := kubejson.UnmarshalCaseSensitivePreserveInts([]byte(text), &list); err != nil {
		return nil, err
	}
	if tooDeep([]byte(text)) {
		return nil, errEmbeddedDepth
	}
	return o.children(path, list), nil
}

func (o *Object) children(path Path, list []any) []*Object {
	objects := make([]*Object, len(list))
	for i, item := range list {
		// The value came from JSON, so it encodes.
		value, _ := json.Marshal(item)
		objects[i] = &Object{File: o.File, Resource: newResource(o.Document, o.Root.Join(path).Index(i), value)}
	}
	return objects
}

// Flatten replaces each List with its items.
func Flatten(objects []*Object) []*Object {
	var flat []*Object
	for _, object := range objects {
		if object.IsList() {
			flat = append(flat, Flatten(object.Items("items"))...)
		} else {
			flat = append(flat, object)
		}
	}
	return flat
}
