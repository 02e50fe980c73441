package crd

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"slices"
	"sync/atomic"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// fieldSet is the value of one "properties" keyword. The same ones recur in every version of a CRD, in
// every release, and wherever a Pod's spec is embedded, so each is decoded once and shared.
type fieldSet struct {
	properties map[string]Schema
	inner      fieldSets
	// hasRules counts rules at any depth.
	hasRules bool
	// sound is set once the API server's validation has accepted a CRD that holds the set.
	sound atomic.Bool
	// soundRoot is the last whole schema, with this set at its top, that it accepted.
	soundRoot atomic.Pointer[Schema]
}

// fieldSets finds a set by the identity of its map.
type fieldSets map[uintptr]*fieldSet

func identity(properties map[string]Schema) uintptr { return reflect.ValueOf(properties).Pointer() }

// The budget counts JSON, which is a tenth of what the decoded form takes.
var decodedSets = parallel.Recent[manifest.Digest, *fieldSet]{Budget: 6 << 20}

// outline is compact JSON in which each set of fields is replaced by one field that is named after it.
type outline struct {
	json []byte
	sets map[string]*fieldSet
	// faulty is set if some set did not decode cleanly.
	faulty bool
}

// outlineOf outlines the schemas of a CRD, whose spec starts at the given offset.
func outlineOf(definition []byte, spec int) *outline {
	const key = `"openAPIV3Schema":`
	o := &outline{json: slices.Clone(definition[:spec]), sets: map[string]*fieldSet{}}
	for rest := definition[spec:]; ; {
		at := bytes.Index(rest, []byte(key+"{"))
		if at < 0 {
			o.json = append(o.json, rest...)
			return o
		}
		o.json, rest = append(o.json, rest[:at+len(key)]...), rest[at+len(key):]
		length := manifest.ValueLength(rest)
		o.addSchema(rest[:length])
		rest = rest[length:]
	}
}

func (o *outline) addSchema(schema []byte) {
	o.addMap(schema, func(keyword string, value []byte) {
		switch keyword {
		case "properties":
			o.addSet(value)
		case "items", "additionalProperties":
			o.addSchema(value)
		default:
			o.json = append(o.json, value...)
		}
	})
}

// addMap copies a map's keys, and leaves its values to add. Anything else is copied as it is.
func (o *outline) addMap(value []byte, add func(key string, value []byte)) {
	if value[0] != '{' || len(value) == 2 {
		o.json = append(o.json, value...)
		return
	}
	separator := "{"
	for key, entry := range manifest.Entries(value) {
		o.json, separator = append(o.json, separator+`"`+key+`":`...), ","
		add(key, entry)
	}
	o.json = append(o.json, '}')
}

func (o *outline) addSet(value []byte) {
	if value[0] != '{' || len(value) == 2 {
		o.json = append(o.json, value...)
		return
	}
	digest := sha256.Sum256(value)
	name := hex.EncodeToString(digest[:16])
	// Sets within are counted on their own.
	const ownBytes = 2 << 10
	set := decodedSets.Get(digest, min(len(value), ownBytes), func() *fieldSet { return decodeSet(value) })
	o.json, o.sets[name], o.faulty = append(o.json, `{"`+name+`":{}}`...), set, o.faulty || set == nil
}

// decodeSet returns nil if the value has a fault, which only a decoding of the whole CRD can place.
func decodeSet(value []byte) *fieldSet {
	o := &outline{sets: map[string]*fieldSet{}}
	o.addMap(value, func(_ string, schema []byte) { o.addSchema(schema) })
	var (
		sent   apiextensionsv1.JSONSchemaProps
		stored Schema
	)
	if o.faulty || !manifest.DecodeCleanly(o.json, &sent.Properties) ||
		apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&sent, &stored, nil) != nil {
		return nil
	}
	set := &fieldSet{properties: stored.Properties, inner: fieldSets{}, hasRules: namesRules(o.json)}
	for name, schema := range set.properties {
		o.fill(&schema, set.inner)
		set.properties[name] = schema
	}
	for _, inner := range set.inner {
		set.hasRules = set.hasRules || inner.hasRules
	}
	return set
}

func namesRules(value []byte) bool {
	return bytes.Contains(value, []byte(`"x-kubernetes-validations"`))
}

// fill puts the shared sets into a schema that was decoded from the outline, and notes them in used.
func (o *outline) fill(schema *Schema, used fieldSets) {
	for name := range schema.Properties {
		if set := o.sets[name]; set != nil {
			schema.Properties, used[identity(set.properties)] = set.properties, set
		}
	}
	if schema.Items != nil && schema.Items.Schema != nil {
		o.fill(schema.Items.Schema, used)
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
		o.fill(schema.AdditionalProperties.Schema, used)
	}
}
