// Package rule is all that the author of a rule needs: a Rule is a value with a pure function, which
// reports through a Pass.
package rule

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
)

// Profile is a named set of extra rules that predicts a catalog's review.
type Profile string

// The profiles.
const (
	OperatorHub  Profile = "operatorhub"
	OpenShift    Profile = "openshift"
	Disconnected Profile = "disconnected"
	Production   Profile = "production"
)

// Profiles lists every profile.
var Profiles = []Profile{OperatorHub, OpenShift, Disconnected, Production}

// Rule is one kind of fault.
type Rule struct {
	// ID is family/name. It never changes once released.
	ID string
	// Impact is that of the rule's findings, unless one says otherwise.
	Impact finding.Impact
	// Summary says in one line what is reported, Why what it breaks, and Remedy what to change.
	Summary, Why, Remedy string

	// OLM limits the rule to one generation of OLM.
	OLM olm.Version
	// Profiles, if any, are the only ones under which the rule is on by default.
	Profiles []Profile
	// OptIn marks a rule that is off until it is enabled.
	OptIn bool
	// EnforcedBy lists the profiles under which the rule's warnings are errors.
	EnforcedBy []Profile
	// Fallback marks a rule whose finding gives way to another rule's error at or below the same field.
	Fallback bool
	// Foreign marks a rule whose messages come from a user's policy or program, and may quote a Secret.
	Foreign bool

	Check Check
	// Options, if set, builds Check.
	Options *Options
}

// OnByDefault reports whether the rule runs under the given profiles when nothing selects it by name.
func (r *Rule) OnByDefault(profiles []Profile) bool {
	return !r.OptIn && (len(r.Profiles) == 0 || anyOf(r.Profiles, profiles))
}

func anyOf(wanted, chosen []Profile) bool {
	return slices.ContainsFunc(wanted, func(profile Profile) bool { return slices.Contains(chosen, profile) })
}

// Validate reports what a rule's definition lacks.
func (r *Rule) Validate() error {
	family, name, _ := strings.Cut(r.ID, "/")
	switch {
	case family == "" || name == "":
		return fmt.Errorf("rule ID %q is not of the form family/name", r.ID)
	case !slices.Contains([]finding.Impact{finding.Install, finding.Upgrade, finding.Publish, finding.Advice}, r.Impact):
		return fmt.Errorf("rule %s has no impact", r.ID)
	case r.Remedy == "":
		return fmt.Errorf("rule %s has no remedy", r.ID)
	case r.Check.run == nil && r.Options == nil:
		return fmt.Errorf("rule %s has no check", r.ID)
	default:
		return nil
	}
}

// Options are a rule's settings.
type Options struct {
	// Defaults is a struct whose fields have json and description tags.
	Defaults any
	build    func(settings json.RawMessage) (Check, error)
}

// WithOptions makes a rule's check depend on settings, which the configuration may override.
func WithOptions[T any](defaults T, build func(T) Check) *Options {
	return &Options{Defaults: defaults, build: func(settings json.RawMessage) (Check, error) {
		// Going through JSON copies the defaults, so that decoding cannot write into their slices.
		var options T
		encoded, err := json.Marshal(defaults)
		if err == nil {
			err = json.Unmarshal(encoded, &options)
		}
		if err == nil && len(settings) > 0 {
			decoder := json.NewDecoder(bytes.NewReader(settings))
			decoder.DisallowUnknownFields()
			err = decoder.Decode(&options)
		}
		return build(options), err
	}}
}

// Option describes one of a rule's settings.
type Option struct {
	Name, Description string
	Type              reflect.Type
	// Default is in JSON.
	Default string
}

// List describes the options.
func (o *Options) List() []Option {
	var options []Option
	for member, value := range reflect.ValueOf(o.Defaults).Fields() {
		// Configure has already shown that the defaults encode.
		encoded, _ := json.Marshal(value.Interface())
		options = append(options, Option{member.Tag.Get("json"), member.Tag.Get("description"), member.Type, string(encoded)})
	}
	return options
}

// Configure returns the rule with its options applied. Nil settings give the defaults.
func (r *Rule) Configure(settings json.RawMessage) (Rule, error) {
	configured := *r
	if r.Options == nil {
		if len(settings) > 0 {
			return configured, errors.New("the rule has no options")
		}
		return configured, nil
	}
	var err error
	configured.Check, err = r.Options.build(settings)
	return configured, err
}

// Set collects the rules of a family. Each rule's file adds its own.
type Set struct{ rules []Rule }

// Add adds a rule to the set.
func (s *Set) Add(rule Rule) { s.rules = append(s.rules, rule) }

// Rules returns the rules added so far.
func (s *Set) Rules() []Rule { return slices.Clone(s.rules) }
