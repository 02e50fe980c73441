// Gendata digests, ahead of time, the data from dependencies that would be slow to load on every run.
package main

import (
	"encoding/json"
	"log"
	"os"
	"reflect"

	"github.com/operator-framework/api/crds"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/validators/kubelinter"
)

func main() {
	log.SetFlags(0)
	checks, err := kubelinter.Upstream()
	if err != nil {
		log.Fatal(err)
	}
	for i := range checks {
		checks[i].Description, checks[i].Remediation = "", ""
	}
	write("validators/kubelinter/builtin.generated.json", checks)

	whole := crds.ClusterServiceVersion().Spec.Versions[0].Schema.OpenAPIV3Schema
	spec, _ := reduce(whole.Properties["spec"], reflect.TypeFor[v1alpha1.ClusterServiceVersionSpec]())
	write("validators/csv/schema.generated.json", schemaProps{Type: "object", Properties: map[string]schemaProps{"spec": spec}})
}

func write[T any](name string, value T) {
	encoded, err := json.Marshal(value)
	if err == nil {
		err = os.WriteFile(name, append(encoded, '\n'), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
