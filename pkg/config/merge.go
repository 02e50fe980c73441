package config

import (
	"cmp"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// Layers are the sources of settings, weakest first.
type Layers []*Config

// Merged is the settings in force.
type Merged struct {
	// Config holds each setting from the strongest layer that has it. Enable, Disable, Rules and Suppress
	// add up instead, and are read from Layers.
	Config
	Layers Layers

	Release          kube.Version
	Profiles         []rule.Profile
	IgnoredNamespace *regexp.Regexp
}

// Merge checks each layer, and joins them.
func (layers Layers) Merge() (*Merged, error) {
	merged := &Merged{Layers: layers}
	for _, layer := range layers {
		if err := cmp.Or(layer.checkValues(), layer.checkEntries(), merged.parse(layer)); err != nil {
			return nil, err
		}
		for _, setting := range Settings() {
			if value := layer.value(setting); !value.IsZero() {
				merged.value(setting).Set(value)
			}
		}
	}
	merged.Enable, merged.Disable, merged.Rules, merged.Suppress = nil, nil, nil, nil
	merged.FailOn, merged.Jobs = cmp.Or(merged.FailOn, string(finding.Error)), cmp.Or(merged.Jobs, runtime.GOMAXPROCS(0))
	for _, profile := range merged.Profile {
		merged.Profiles = append(merged.Profiles, rule.Profile(profile))
	}
	return merged, nil
}

func (c *Config) checkValues() error {
	for _, setting := range Settings() {
		var values []string
		switch value := c.value(setting).Interface().(type) {
		case string:
			values = strings.Fields(value)
		case List:
			values = value
		}
		for _, value := range values {
			if len(setting.Enum) > 0 && !slices.Contains(setting.Enum, value) {
				return c.Errorf(finding.Path(setting.Key), "%q is not one of %s%s", value, strings.Join(setting.Enum, ", "), words.Hint(value, setting.Enum))
			}
		}
	}
	if c.Jobs < 0 {
		return c.Errorf("jobs", "it must be at least 1")
	}
	return nil
}

func (c *Config) checkEntries() error {
	for _, selector := range slices.Sorted(maps.Keys(c.Rules)) {
		if severity := finding.Severity(c.Rules[selector].Severity); severity != "" && severity != finding.Error && severity != finding.Warning {
			return c.Errorf(finding.Path("rules").Key(selector).Key("severity"), "%q is not error or warning; to turn a rule off, list it under disable", severity)
		}
	}
	for i, suppression := range c.Suppress {
		at := finding.Path("suppress").Index(i)
		switch {
		case suppression.Rule == "":
			return c.Errorf(at, "a suppression needs a rule")
		case strings.TrimSpace(suppression.Reason) == "":
			return c.Errorf(at, "a suppression needs a reason")
		case slices.ContainsFunc([]string{suppression.File, suppression.Object, suppression.Container}, func(glob string) bool { return !doublestar.ValidatePattern(glob) }):
			return c.Errorf(at, "a glob of this suppression is malformed")
		}
	}
	return nil
}

// parse reads the settings that are more than text. A layer's target replaces both kinds below it.
func (m *Merged) parse(layer *Config) (err error) {
	if layer.KubeVersion != "" {
		if m.Release, err = kube.ParseVersion(layer.KubeVersion); err != nil {
			return layer.Errorf("kubeVersion", "%w", err)
		}
	}
	if layer.OpenShiftVersion != "" {
		release, err := kube.ParseOpenShift(layer.OpenShiftVersion)
		if err != nil {
			return layer.Errorf("openshiftVersion", "%w", err)
		}
		if layer.KubeVersion != "" && release.Kubernetes() != m.Release {
			return layer.Errorf("openshiftVersion", "OpenShift %s has Kubernetes %s, not %s; give one of the two", release, release.Kubernetes(), m.Release)
		}
		m.Release = release.Kubernetes()
	}
	if layer.IgnoreNamespaces != "" {
		if m.IgnoredNamespace, err = regexp.Compile(layer.IgnoreNamespaces); err != nil {
			return layer.Errorf("ignoreNamespaces", "%w", err)
		}
	}
	return nil
}
