// Package config reads settings from .bundlevet.yaml, BUNDLEVET_* variables and flags, and merges them.
package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// FormatVersion is the version of the configuration file's format.
const FormatVersion = 1

// Config is one layer of settings: a file, the environment, or flags. An empty field leaves the setting
// to the layers below.
type Config struct {
	Version          int    `json:"version,omitempty" description:"The version of this file's format."`
	KubeVersion      string `json:"kubeVersion,omitempty" flag:"kube-version" description:"The Kubernetes release to judge for, such as 1.34. By default, the newest that the bundle claims."`
	OpenShiftVersion string `json:"openshiftVersion,omitempty" flag:"openshift-version" description:"The OpenShift release to judge for, such as 4.20."`
	OLM              string `json:"olm,omitempty" flag:"olm" enum:"v0,v1" description:"The generation of OLM that installs the bundle. The default is v0."`
	Profile          List   `json:"profile,omitempty" flag:"profile" enum:"operatorhub,openshift,disconnected,production" description:"Sets of extra rules."`
	Enable           List   `json:"enable,omitempty" flag:"enable" description:"Rules or families to turn on."`
	Disable          List   `json:"disable,omitempty" flag:"disable" description:"Rules or families to turn off."`
	FailOn           string `json:"failOn,omitempty" flag:"fail-on" enum:"error,warning,never" description:"The severity that fails the run. The default is error."`

	Rules    map[string]Rule `json:"rules,omitempty" description:"Severities and options, by rule or family."`
	Suppress []Suppression   `json:"suppress,omitempty" description:"Findings to hide, each with a reason."`
	Baseline string          `json:"baseline,omitempty" flag:"baseline" description:"A file of accepted findings."`

	Policy                  List   `json:"policy,omitempty" flag:"policy" description:"ValidatingAdmissionPolicy or CUE files, folders of them, or OCI artifacts pinned by digest."`
	CRDs                    List   `json:"crds,omitempty" flag:"crds" description:"Files or folders with the CRDs of the custom resources in plain manifests."`
	Previous                string `json:"previous,omitempty" flag:"previous" description:"The bundle or manifests that the input upgrades from."`
	IgnoreNamespaces        string `json:"ignoreNamespaces,omitempty" flag:"ignore-namespaces" description:"A regular expression for namespaces whose plain manifests are passed over."`
	KubeLinterConfig        string `json:"kubeLinterConfig,omitempty" flag:"kube-linter-config" description:"A kube-linter configuration, or the Deployment Validation Operator's ConfigMap. By default, the nearest .kube-linter.yaml."`
	ForbidIgnoreAnnotations *bool  `json:"forbidIgnoreAnnotations,omitempty" flag:"forbid-ignore-annotations" description:"Report what kube-linter's ignore annotations would hide."`

	Format  List  `json:"format,omitempty" flag:"format" description:"text, json, manifest-result, sarif, junit, github, markdown, html or prometheus. Repeat it as FORMAT=FILE to write several."`
	Jobs    int   `json:"jobs,omitempty" flag:"jobs" description:"How many things to check at once. By default, one for each core."`
	NoCache *bool `json:"noCache,omitempty" flag:"no-cache" description:"Neither read nor write the cache."`
	Offline *bool `json:"offline,omitempty" flag:"offline" description:"Pull nothing, and report what needs an image as skipped."`

	// A file may come with an untrusted bundle, so it cannot set what runs programs or writes files.

	External        List          `json:"-" flag:"external" description:"Other operator-sdk external validators to run."`
	ExternalTimeout time.Duration `json:"-" flag:"external-timeout" description:"How long each of those may take. The default is 1m."`
	Output          List          `json:"-" flag:"output" description:"The file to write the report to, in place of standard output."`
	UpdateBaseline  *bool         `json:"-" flag:"update-baseline" description:"Accept the current findings into the baseline."`
	CacheDir        string        `json:"-" flag:"cache-dir" description:"Where the cache is. By default, bundlevet in the user's cache folder."`
	File            string        `json:"-" flag:"config" description:"The configuration file. By default, the nearest .bundlevet.yaml."`

	// where names the place of one of the layer's fields, for an error.
	where func(finding.Path) string
	// object is the file's document, if the layer is a file.
	object *manifest.Object
}

// Rule changes a rule, or every rule of a family.
type Rule struct {
	Severity string          `json:"severity,omitempty" enum:"error,warning" description:"The severity of all its findings."`
	Options  json.RawMessage `json:"options,omitempty" description:"The rule's own options."`
}

// Suppression hides the findings that match all of its fields.
type Suppression struct {
	Rule      string `json:"rule" description:"A rule or family."`
	Package   string `json:"package,omitempty" description:"The bundle's package."`
	File      string `json:"file,omitempty" description:"A glob for the file, relative to the input or to this configuration."`
	Object    string `json:"object,omitempty" description:"A glob for Kind/name, or for the name alone."`
	Container string `json:"container,omitempty" description:"A glob for the container's name."`
	Reason    string `json:"reason" description:"Why the finding is acceptable."`
}

// List is a list of strings. In a file it may be a single string, and in a flag or variable its items
// are separated by commas.
type List []string

// UnmarshalJSON takes a string or a list of strings.
func (l *List) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		return l.Set(one)
	}
	if json.Unmarshal(data, (*[]string)(l)) != nil {
		return errors.New("it must be a string or a list of strings")
	}
	return nil
}

// Set appends the items of a flag's value.
func (l *List) Set(value string) error {
	for item := range strings.SplitSeq(value, ",") {
		if item = strings.TrimSpace(item); item != "" {
			*l = append(*l, item)
		}
	}
	return nil
}

func (l *List) String() string { return strings.Join(*l, ",") }

// Type names the value in the help text.
func (l *List) Type() string { return "list" }

// Errorf returns an error that starts with the place where one of the layer's fields is set.
func (c *Config) Errorf(at finding.Path, format string, args ...any) error {
	place := string(at)
	if c.where != nil {
		place = c.where(at)
	}
	return fmt.Errorf("%s: %w", place, fmt.Errorf(format, args...))
}

// Locate returns the place of a field in the layer's file, or none if the layer is not a file.
func (c *Config) Locate(field finding.Path) finding.Location {
	if c.object == nil {
		return finding.Location{Field: field}
	}
	at := c.object.At(field)
	c.object.Document.Locate(&at)
	return at
}

// FileName returns the name of the layer's file, or "".
func (c *Config) FileName() string {
	if c.object == nil {
		return ""
	}
	return c.object.File
}
