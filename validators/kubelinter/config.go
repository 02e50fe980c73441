package kubelinter

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	linterconfig "golang.stackrox.io/kube-linter/pkg/config"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// ConfigMapKey is where the Deployment Validation Operator's ConfigMap holds its configuration.
const ConfigMapKey = "deployment-validation-operator-config.yaml"

// newerChecks are the built-in checks of later releases, each with the rule that does its job here, if any.
var newerChecks = map[string]string{
	"dangling-servicemonitor": "workload/dangling-selector", "env-value-from": "workload/missing-reference",
	"liveness-port": "workload/probe-port", "readiness-port": "workload/probe-port", "startup-port": "workload/probe-port",
	"schema-validation":              "objects/api-server",
	"job-ttl-seconds-after-finished": "", "pdb-unhealthy-pod-eviction-policy": "", "priority-class-name": "",
	"restart-policy": "", "scc-deny-privileged-container": "", "sorted-keys": "",
}

// newerTemplates are those of later releases that have no built-in check of the same name.
var newerTemplates = []string{"cel-expression", "kubeconform", "statefulset-volumeclaimtemplate-annotation"}

// Config is a kube-linter configuration in bundlevet's terms.
type Config struct {
	// Rules are the custom checks, and stand-ins that report newer checks as skipped.
	Rules []rule.Rule
	// On says of each rule that the configuration speaks of whether it runs.
	On map[string]bool
	// IgnorePaths are globs, relative to the configuration's folder.
	IgnorePaths []string
}

// IsConfig reports whether a document is meant for kube-linter.
func IsConfig(object *manifest.Object) bool {
	return object.Kind == "ConfigMap" || object.Lookup("checks") != nil || object.Lookup("customChecks") != nil
}

// ReadConfig reads a .kube-linter.yaml, or the Deployment Validation Operator's ConfigMap. Unlike
// kube-linter, it refuses a misspelt key.
func ReadConfig(object *manifest.Object) (*Config, error) {
	if object.Kind == "ConfigMap" {
		inner, err := object.Nested(finding.Path("data").Key(ConfigMapKey))
		if err != nil {
			return nil, err
		}
		object = inner
	}
	var written linterconfig.Config
	if err := object.DecodeStrictly(&written); err != nil {
		return nil, err
	}
	c := &Config{On: map[string]bool{}, IgnorePaths: written.Checks.IgnorePaths}
	for name := range guides {
		c.On[Family+"/"+name] = written.Checks.AddAllBuiltIn || !written.Checks.DoNotAutoAddDefaults && slices.Contains(onByDefault, name)
	}
	for _, name := range slices.Sorted(maps.Keys(newerChecks)) {
		c.On[Family+"/"+name] = written.Checks.AddAllBuiltIn
	}
	for i, spec := range written.CustomChecks {
		if err := c.addCustom(spec); err != nil {
			return nil, object.Errorf(finding.Path("customChecks").Index(i), "%w", err)
		}
	}
	// Exclusion comes second, so that it wins.
	if err := cmp.Or(c.set(object, "checks.include", written.Checks.Include, true), c.set(object, "checks.exclude", written.Checks.Exclude, false)); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(newerChecks)) {
		c.resolveNewer(name, written.CustomChecks)
	}
	return c, nil
}

func (c *Config) set(object *manifest.Object, list finding.Path, names []string, on bool) error {
	for i, name := range names {
		if _, known := c.On[Family+"/"+name]; !known {
			var checks []string
			for id := range c.On {
				checks = append(checks, path.Base(id))
			}
			return object.Errorf(list.Index(i), "kube-linter has no check %q%s", name, words.Hint(name, checks))
		}
		c.On[Family+"/"+name] = on
	}
	return nil
}

// resolveNewer replaces a later release's check with the rule that does its job, or with a stand-in.
func (c *Config) resolveNewer(name string, custom []linterconfig.Check) {
	id := Family + "/" + name
	if slices.ContainsFunc(custom, func(spec linterconfig.Check) bool { return spec.Name == name }) {
		return
	}
	wanted := c.On[id]
	delete(c.On, id)
	if own := newerChecks[name]; wanted && own != "" {
		c.On[own] = true
	} else if wanted {
		c.Rules = append(c.Rules, standIn(id))
	}
}

func (c *Config) addCustom(spec linterconfig.Check) error {
	id := Family + "/" + spec.Name
	if _, isBuiltIn := guides[spec.Name]; isBuiltIn || slices.ContainsFunc(c.Rules, func(r rule.Rule) bool { return r.ID == id }) {
		return fmt.Errorf("there is already a check named %q", spec.Name)
	}
	c.On[id] = true
	if _, newer := newerChecks[spec.Template]; newer || slices.Contains(newerTemplates, spec.Template) {
		c.Rules = append(c.Rules, standIn(id))
		return nil
	}
	var field finding.Path
	for _, name := range slices.Sorted(maps.Keys(guides)) {
		if builtIn()[name].spec.Template == spec.Template {
			field = guides[name].field
		}
	}
	custom := newLinter(spec, field)
	if _, err := custom.instance(); err != nil {
		return err
	}
	c.Rules = append(c.Rules, rule.Rule{
		ID: id, Impact: finding.Advice, Check: rule.OnInstallation(custom.report),
		Summary: cmp.Or(spec.Description, "A custom check of the template "+spec.Template+"."),
		Remedy:  cmp.Or(spec.Remediation, "Change the object to satisfy the custom check."),
	})
	return nil
}

func standIn(id string) rule.Rule {
	const reason = "needs a newer kube-linter"
	return rule.Rule{
		ID: id, Impact: finding.Advice, Summary: "A check that " + reason + ".", Remedy: "Run kube-linter itself for this check.",
		Check: rule.OnInput(func(p *rule.Pass, _ *bundle.Bundle) { p.Skipf(reason) }),
	}
}
