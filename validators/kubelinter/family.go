// Package kubelinter runs kube-linter's checks on the objects that OLM would create. It is the only
// package that imports kube-linter.
package kubelinter

import (
	_ "embed"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	linterconfig "golang.stackrox.io/kube-linter/pkg/config"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// Family is the first part of these rules' IDs.
const Family = "kubelinter"

// onByDefault are the Deployment Validation Operator's defaults.
var onByDefault = []string{
	"host-ipc", "host-network", "host-pid", "non-isolated-pod", "pdb-max-unavailable", "pdb-min-available",
	"privilege-escalation-container", "privileged-container", "run-as-non-root", "unsafe-sysctls",
	"unset-cpu-requirements", "unset-memory-requirements",
}

// builtInJSON holds each check's template, scope and parameters. kube-linter's own list is fifty YAML
// files, which take milliseconds to parse.
//
//go:embed builtin.generated.json
var builtInJSON []byte

var builtIn = sync.OnceValue(func() map[string]*linter {
	var specs []linterconfig.Check
	if err := json.Unmarshal(builtInJSON, &specs); err != nil {
		panic(err)
	}
	linters := map[string]*linter{}
	for _, spec := range specs {
		// Later releases ask only for a CPU request and a memory limit.
		if kind, relaxed := map[string]string{"unset-cpu-requirements": "request", "unset-memory-requirements": "limit"}[spec.Name]; relaxed {
			spec.Params["requirementsType"] = kind
		}
		linters[spec.Name] = newLinter(spec, guides[spec.Name].field)
	}
	return linters
})

// Rules returns a rule for each built-in check.
func Rules() []rule.Rule {
	var rules []rule.Rule
	for _, name := range slices.Sorted(maps.Keys(guides)) {
		rules = append(rules, rule.Rule{
			ID: Family + "/" + name, Impact: finding.Advice, OptIn: !slices.Contains(onByDefault, name),
			Summary: guides[name].summary, Remedy: guides[name].remedy,
			Why:   "This is kube-linter's check " + name + ". The annotation ignore-check.kube-linter.io/" + name + " on the object, its pod template or the CSV suppresses it.",
			Check: rule.OnInstallation(func(p *rule.Pass, in *olm.Installation) { builtIn()[name].report(p, in) }),
		})
	}
	return rules
}

// Reports says whether a built-in check is on, and objects to a workload.
func Reports(p *rule.Pass, workload *olm.Workload, name string) bool {
	if !p.Enabled(Family + "/" + name) {
		return false
	}
	messages, _ := builtIn()[name].lint(p, workload.Object)
	return len(messages) > 0
}
