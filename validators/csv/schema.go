package csv

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kuberuntime "k8s.io/apimachinery/pkg/runtime"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "csv/schema",
		Impact:   finding.Install,
		Summary:  "The API server refuses the CSV, going by the CSV's own CRD.",
		Why:      "OLM v0 decodes the CSV, encodes it again and creates it. That fills in missing strings, but not missing lists or maps. The schema also forbids repeated env names, ports, volumes and mount paths.",
		Remedy:   "Change the field as the message says.",
		OLM:      olm.V0,
		Fallback: true,
		Check:    rule.OnCSV(checkSchema),
	})
}

// schemaJSON is what is left of the CSV's schema once all that a Go round trip guarantees is taken out.
//
//go:embed schema.generated.json
var schemaJSON []byte

var csvDefinition = sync.OnceValues(func() (*crd.Definition, error) {
	var versioned apiextensionsv1.JSONSchemaProps
	if err := json.Unmarshal(schemaJSON, &versioned); err != nil {
		return nil, err
	}
	var internal crd.Schema
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&versioned, &internal, nil)
	return crd.Trusted(v1alpha1.GroupVersion, &internal), err
})

func checkSchema(p *rule.Pass, csv *bundle.CSV) {
	definition, err := csvDefinition()
	if err != nil {
		p.Failf("loading the CSV's schema: %v", err)
		return
	}
	// The metadata has a rule of its own.
	spec, err := kuberuntime.DefaultUnstructuredConverter.ToUnstructured(csv.Spec)
	if err != nil {
		p.Failf("encoding the CSV: %v", err)
		return
	}
	resource := crd.Resource{"metadata": map[string]any{"name": "any"}, "spec": spec}
	// What the schema bears on seldom changes from one release to the next.
	accepted := acceptedSpecs.Get(sha256.Sum256(appendDeclared(nil, definition.Schema(v1alpha1.GroupVersion), resource)), 1, func() *atomic.Bool { return new(atomic.Bool) })
	if accepted.Load() {
		return
	}
	verdict, err := definition.Admit(v1alpha1.GroupVersion, resource)
	if err != nil {
		p.Failf("validating the CSV: %v", err)
		return
	}
	accepted.Store(len(verdict.Errors) == 0)
	p.RefusedManifest("the CSV", csv.Object, verdict.Errors)
}

var acceptedSpecs = parallel.Recent[manifest.Digest, *atomic.Bool]{Budget: 10_000}

// appendDeclared appends an encoding of a value, less the fields that its schema does not declare.
func appendDeclared(encoded []byte, schema *crd.Schema, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		if schema.Type != "object" || schema.AdditionalProperties != nil {
			break
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if property, declared := schema.Properties[name]; declared {
				encoded = appendDeclared(append(encoded, "{"+name...), &property, value[name])
			}
		}
		return append(encoded, '}')
	case []any:
		// A set compares its items whole.
		if schema.Items == nil || schema.XListType != nil && *schema.XListType == "set" {
			break
		}
		for _, item := range value {
			encoded = appendDeclared(append(encoded, '['), schema.Items.Schema, item)
		}
		return append(encoded, ']')
	}
	// The value was made for JSON, so it encodes.
	whole, _ := json.Marshal(value)
	return append(encoded, whole...)
}
