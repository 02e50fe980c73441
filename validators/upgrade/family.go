// Package upgrade holds the rules that compare an input with those that it replaces.
package upgrade

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

// show words a value for a message, in short JSON.
func show[T any](value T) string {
	// Every value here came from JSON, so it encodes.
	encoded, _ := json.Marshal(value)
	return shorten(string(encoded))
}

// shorten cuts JSON to fit a message, and undoes the encoder's escaping of HTML.
func shorten(encoded string) string {
	const most = 120
	encoded = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(encoded)
	if len(encoded) > most {
		return fmt.Sprintf("%.*s...", most, encoded)
	}
	return encoded
}

// eachKept visits the objects that both a predecessor and the input have.
func eachKept(p *rule.Pass, up *rule.Upgrade, visit func(rule.Old[kube.Object], *olm.Object)) {
	for old := range rule.Remnants(up, func(f *olm.Footprint) []olm.Remnant[kube.Object] { return f.Objects }) {
		kind := old.Value.GetObjectKind().GroupVersionKind().Kind
		if object := p.Installation().Find(kind, old.Value.GetNamespace(), old.Value.GetName()); object != nil && old.Value.GetName() != "" &&
			p.Bundle.File(object.Source.File) != nil {
			visit(old, object)
		}
	}
}

// eachKeptCRD visits the CRDs that both a predecessor and the input have.
func eachKeptCRD(p *rule.Pass, up *rule.Upgrade, visit func(rule.Old[*crd.Identity], *crd.CRD)) {
	for old := range rule.Remnants(up, func(f *olm.Footprint) []olm.Remnant[*crd.Identity] { return f.CRDs }) {
		if definition := p.Bundle.CRD(old.Value.Name); definition != nil {
			visit(old, definition)
		}
	}
}

// eachChangedCRD visits the CRDs whose specs differ from the nearest predecessor's.
func eachChangedCRD(p *rule.Pass, up *rule.Upgrade, visit func(old, updated *crd.CRD)) {
	for _, updated := range p.Bundle.CRDs {
		if old := up.Nearest.CRD(updated.Name); old != nil && !old.SameSpec(updated.Definition) {
			visit(old, updated)
		}
	}
}
