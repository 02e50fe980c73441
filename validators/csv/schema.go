package csv

import (
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kuberuntime "k8s.io/apimachinery/pkg/runtime"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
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
	verdict, err := definition.Admit(v1alpha1.GroupVersion, crd.Resource{"metadata": map[string]any{"name": "any"}, "spec": spec})
	if err != nil {
		p.Failf("validating the CSV: %v", err)
		return
	}
	p.RefusedManifest("the CSV", csv.Object, verdict.Errors)
}
