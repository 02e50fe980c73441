package upgrade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/labels"
	crdifyconfig "sigs.k8s.io/crdify/pkg/config"
	"sigs.k8s.io/crdify/pkg/runner"
	"sigs.k8s.io/crdify/pkg/validations"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// comparators are crdify's checks of one field, configured as OLM v1 configures them.
var comparators = sync.OnceValues(func() ([]validations.Comparator[apiextensionsv1.JSONSchemaProps], error) {
	registry := runner.DefaultRegistry()
	loaded, err := validations.LoadValidationsFromRegistry(registry)
	if err != nil {
		return nil, err
	}
	configured, err := validations.ConfigureValidations(loaded, registry, olmV1Config())
	var ordered []validations.Validation
	for _, name := range slices.Sorted(maps.Keys(configured)) {
		ordered = append(ordered, configured[name])
	}
	return validations.ComparatorsForValidations[apiextensionsv1.JSONSchemaProps](ordered...), err
})

func olmV1Config() crdifyconfig.Config {
	return crdifyconfig.Config{
		UnhandledEnforcement: crdifyconfig.EnforcementPolicyError, Conversion: crdifyconfig.ConversionPolicyIgnore,
		Validations: []crdifyconfig.ValidationConfig{
			{Name: "description", Enforcement: crdifyconfig.EnforcementPolicyNone},
			{Name: "enum", Enforcement: crdifyconfig.EnforcementPolicyError, Configuration: map[string]any{"additionPolicy": "Allow"}},
		},
	}
}

// objection is a change to one keyword of a field that crdify refuses.
type objection struct {
	crd.Change
	// keyword is empty for a removed field. was and now are in JSON, or empty where the keyword is absent.
	keyword, was, now string
	// unhandled marks a keyword that crdify has no check for, and so refuses any change to.
	unhandled bool
}

// objections compares two schemas. crdify's own traversal copies every subtree at every level, which is
// too slow for a catalog, so its checks are called on just the fields that differ.
func objections(old, updated *crd.Node) ([]objection, error) {
	var found []objection
	for _, change := range crd.Changes(old, updated) {
		if change.Removed {
			found = append(found, objection{Change: change})
			continue
		}
		checks, checksErr := comparators()
		before, beforeErr := change.Old.Keywords()
		after, afterErr := change.New.Keywords()
		if err := cmp.Or(checksErr, beforeErr, afterErr); err != nil {
			return nil, err
		}
		was, now := keywordsOf(before), keywordsOf(after)
		// Each check clears its keyword from both, so what still differs afterwards is unhandled.
		for _, check := range checks {
			if result := check.Compare(before, after); len(result.Errors) > 0 {
				found = append(found, objection{Change: change, keyword: result.Name, was: was[result.Name], now: now[result.Name]})
			}
		}
		was, now = keywordsOf(before), keywordsOf(after)
		for _, keyword := range slices.Sorted(maps.Keys(labels.Merge(was, now))) {
			if was[keyword] != now[keyword] {
				found = append(found, objection{change, keyword, was[keyword], now[keyword], true})
			}
		}
	}
	return found, nil
}

func keywordsOf(node *apiextensionsv1.JSONSchemaProps) map[string]string {
	// A schema came from JSON, so it goes back.
	encoded, _ := json.Marshal(node)
	var raw map[string]json.RawMessage
	_ = json.Unmarshal(encoded, &raw)
	keywords := map[string]string{}
	for keyword, value := range raw {
		keywords[keyword] = string(value)
	}
	return keywords
}

func (o objection) String() string {
	name := cmp.Or(string(o.Old.Field()), "the root")
	switch {
	case o.Removed:
		return name + " is removed"
	case o.was == "":
		return fmt.Sprintf("%s gains %s: %s", name, o.keyword, shorten(o.now))
	case o.now == "":
		return fmt.Sprintf("%s loses %s: %s", name, o.keyword, shorten(o.was))
	default:
		return fmt.Sprintf("%s changes %s from %s to %s", name, o.keyword, shorten(o.was), shorten(o.now))
	}
}

// places returns where the keyword is in the old schema and in the new.
func (o objection) places() (was, now finding.Path) {
	if o.Removed {
		return o.Old.Path(), o.New.Path()
	}
	return o.Old.Path().Key(o.keyword), o.New.Path().Key(o.keyword)
}

// report reports the objection against the nearest predecessor.
func (o objection) report(p *rule.Pass, up *rule.Upgrade, old, updated *crd.CRD, lead string) *finding.Finding {
	was, now := o.places()
	before := "was " + cmp.Or(shorten(o.was), "without "+o.keyword)
	if o.Removed {
		before = "was declared here"
	}
	return p.ReportUpgradef(up.From[:1], old.At(was), before, updated.At(now), "%s: %s", lead, o)
}
