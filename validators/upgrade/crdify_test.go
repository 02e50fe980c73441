package upgrade

import (
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/crdify/pkg/runner"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// TestObjectionsAgreeWithCrdify holds our traversal to crdify's own, for every pair of some schemas.
// Maps are left out: v0.5.0 refuses any change to their values, which later crdify mends, as we do.
func TestObjectionsAgreeWithCrdify(t *testing.T) {
	var definitions []*crd.CRD
	for _, field := range []string{
		"{type: string}", "{type: string, description: Some other words.}", "{type: integer}", "{type: integer, minimum: 1}", "{type: integer, minimum: 2}",
		"{type: string, enum: [a]}", "{type: string, enum: [a, b]}", "{type: string, maxLength: 3}", "{type: string, default: a}", "{type: string, pattern: a}",
		"{type: string, nullable: true}", "{type: array, items: {type: string}}", "{type: array, items: {type: string, maxLength: 3}}",
		"{type: object}", "{type: object, properties: {a: {type: string}}}", "{type: object, required: [a], properties: {a: {type: string}}}",
	} {
		text := "apiVersion: apiextensions.k8s.io/v1\nspec: {versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: " + field + "}}}}]}\n"
		definitions = append(definitions, crd.Read(manifest.Parse(field, []byte(text)).Objects()[0], manifest.ExactCase))
	}
	upstream, err := runner.New(new(olmV1Config()), runner.DefaultRegistry())
	if err != nil {
		t.Fatal(err)
	}
	typed := func(definition *crd.CRD) *apiextensionsv1.CustomResourceDefinition {
		return manifest.Decode[apiextensionsv1.CustomResourceDefinition](definition.Resource, manifest.ExactCase).Value.DeepCopy()
	}
	for _, old := range definitions {
		for _, updated := range definitions {
			found, err := objections(old.Root("v1"), updated.Root("v1"))
			if want := upstream.Run(typed(old), typed(updated)).HasFailures(); err != nil || want != (len(found) > 0) {
				t.Errorf("%s to %s: crdify objects: %v; we find %v, %v", old.File, updated.File, want, found, err)
			}
		}
	}
}
