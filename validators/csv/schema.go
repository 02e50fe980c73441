package csv

import (
	"crypto/sha256"
	_ "embed"
	"encoding/json"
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
	novel := *csv.Spec
	parts := []*atomic.Bool{
		dropIfAccepted("descriptions", &novel.CustomResourceDefinitions),
		dropIfAccepted("permissions", &novel.InstallStrategy.StrategySpec.Permissions),
		dropIfAccepted("permissions", &novel.InstallStrategy.StrategySpec.ClusterPermissions),
	}
	spec, err := kuberuntime.DefaultUnstructuredConverter.ToUnstructured(&novel)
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
	for _, accepted := range parts {
		accepted.CompareAndSwap(false, len(verdict.Errors) == 0)
	}
}

var acceptedParts = parallel.Recent[manifest.Digest, *atomic.Bool]{Budget: 10_000}

// dropIfAccepted empties an optional part of the spec that has passed in another CSV, as the long ones
// mostly have in a catalog. It returns where to record that the part has passed.
func dropIfAccepted[T any](name string, part *T) *atomic.Bool {
	// The part was decoded from JSON, so it encodes.
	encoded, _ := json.Marshal(part)
	accepted := acceptedParts.Get(sha256.Sum256(append(encoded, name...)), 1, func() *atomic.Bool { return new(atomic.Bool) })
	if accepted.Load() {
		*part = *new(T)
	}
	return accepted
}
