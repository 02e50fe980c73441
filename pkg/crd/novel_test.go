package crd_test

import (
	"testing"

	"github.com/bundlevet/bundlevet/hack/fixture"
)

// TestAcceptedFieldsAreJudgedAgainInANewSetting puts one set of fields, which is sound in itself, under
// keywords that make it a fault.
func TestAcceptedFieldsAreJudgedAgainInANewSetting(t *testing.T) {
	const fields = "type: object, properties: {name: {type: string}, kind: {type: integer}, inner: {type: object, properties: {a: {type: string}}}}"
	refused := func(schema string) bool {
		fixture.Enter(t, "set crd $spec.properties.known {"+fields+"}\nset crd $spec.properties.probe {"+schema+"}")
		return fixture.Report(t, "check", fixture.Input).Summary.Errors > 0
	}
	for _, sound := range []string{fields, fields + ", x-kubernetes-validations: [{rule: self.inner.a == self.name}]", fields + ", default: {inner: {a: b}}"} {
		if refused(sound) {
			t.Errorf("refused: %s", sound)
		}
	}
	for _, faulty := range []string{
		fields + ", default: {inner: {a: 1}}",
		fields + ", x-kubernetes-embedded-resource: true",
		fields + ", additionalProperties: {type: string}",
		fields + ", x-kubernetes-validations: [{rule: self.inner.a == 1}]",
		"type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {" + fields + "}",
		"type: array, x-kubernetes-validations: [{rule: 'self.all(x, self.all(y, x.inner.a.contains(y.name)))'}], items: {" + fields + "}",
	} {
		if !refused(faulty) {
			t.Errorf("accepted: %s", faulty)
		}
	}
}
