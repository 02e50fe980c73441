// Package engine runs rules over an input and turns what they report into a located, sorted result.
// It is handed its rules, and imports none.
package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// Settings say what inputs are judged for.
type Settings struct {
	// Release is the target Kubernetes. If it is 0, each bundle's own claim decides.
	Release  kube.Version
	OLM      olm.Version
	Profiles []rule.Profile
}

// Engine checks inputs with a fixed set of rules. It is safe for concurrent use.
type Engine struct {
	Settings
	rules []rule.Rule
	byID  map[string]*rule.Rule
}

// New returns an engine that runs the given rules, which are already selected and configured.
func New(rules []rule.Rule, settings Settings) *Engine {
	settings.OLM = cmp.Or(settings.OLM, olm.V0)
	e := &Engine{Settings: settings, rules: rules, byID: map[string]*rule.Rule{}}
	for i := range rules {
		e.byID[rules[i].ID] = &rules[i]
	}
	return e
}

// Enabled reports whether a rule runs, for the chosen generation of OLM.
func (e *Engine) Enabled(ruleID string) bool {
	found := e.byID[ruleID]
	return found != nil && (found.OLM == "" || found.OLM == e.OLM)
}

// Check runs the rules over a subject's bundle or plain manifests, on up to jobs goroutines.
// It supplies the subject's target and profiles.
func (e *Engine) Check(subject rule.Subject, jobs int) finding.Result {
	subject.Target, subject.Profiles, subject.Enabled = e.targetOf(subject.Bundle), e.Profiles, e.Enabled
	result := describe(subject.Bundle)
	if err := parallel.Guard(func() { e.check(&result, &subject, jobs) }); err != nil {
		result.Failures = append(result.Failures, finding.Failure{Message: "bundlevet crashed: " + err.Error()})
	}
	result.Tidy()
	return result
}

func describe(b *bundle.Bundle) finding.Result {
	if b.Form == bundle.Plain {
		return finding.Result{Kind: finding.KindManifests}
	}
	result := finding.Result{Kind: finding.KindBundle, Package: b.Package()}
	if b.CSV != nil {
		result.Name, result.Version = b.CSV.Name, b.CSV.Spec.Version.String()
	}
	return result
}

func (e *Engine) check(result *finding.Result, subject *rule.Subject, jobs int) {
	b := subject.Bundle
	// Plain manifests go to the API server without OLM, and its rules for v0 are the ones that say so.
	version := e.OLM
	if b.Form == bundle.Plain {
		version = olm.V0
	}
	outcomes := e.run(subject, rule.InputScope, version, jobs)
	if b.Form != bundle.Plain {
		result.OLMv1 = e.readiness(result, subject, outcomes, jobs)
	}
	e.collect(result, outcomes)
	result.Kubernetes = &finding.Kubernetes{Target: subject.Target.Release.String()}
	if oldest, newest := olm.Releases(b, version); oldest != 0 || newest != 0 {
		result.Kubernetes.Oldest, result.Kubernetes.Newest = releaseText(oldest), releaseText(newest)
	}
	if subject.Target.Release > kube.Newest {
		result.Skipped = append(result.Skipped, finding.Skip{Rule: "objects/removed-api", Reason: fmt.Sprintf(
			"Kubernetes %s is newer than bundlevet's libraries, so what changed after %s is not checked", subject.Target.Release, kube.Newest)})
	}
	e.redact(result, b)
	locate(result, b, subject.Upgrade, jobs)
}

func releaseText(release kube.Version) string {
	if release == 0 {
		return ""
	}
	return release.String()
}

// CheckPackage runs the rules of one scope over a package. Its findings are not located yet.
func (e *Engine) CheckPackage(scope rule.Scope, own *catalog.Package, lookUp rule.LookUp) finding.Result {
	subject := &rule.Subject{Package: own, Catalog: lookUp, Target: rule.Target{Release: e.Release, Given: e.Release != 0}, Profiles: e.Profiles, Enabled: e.Enabled}
	result := finding.Result{Kind: finding.KindPackage, Name: own.Name, Package: own.Name}
	e.collect(&result, e.run(subject, scope, e.OLM, 1))
	return result
}

func (e *Engine) targetOf(b *bundle.Bundle) rule.Target {
	if e.Release != 0 {
		return rule.Target{Release: e.Release, Given: true}
	}
	if claimed := b.NewestClaimed(); claimed != 0 {
		return rule.Target{Release: claimed.Kubernetes(), Claimed: true}
	}
	return rule.Target{Release: kube.Newest}
}

// run returns an outcome for each rule, in the order of the rules. Those that do not apply have an empty one.
func (e *Engine) run(subject *rule.Subject, scope rule.Scope, version olm.Version, jobs int) []rule.Outcome {
	outcomes := make([]rule.Outcome, len(e.rules))
	parallel.For(jobs, len(e.rules), func(i int) {
		if r := &e.rules[i]; r.Check.Scope() == scope && (r.OLM == "" || r.OLM == version) {
			outcomes[i] = r.Run(subject, version)
		}
	})
	return outcomes
}

func (e *Engine) collect(result *finding.Result, outcomes []rule.Outcome) {
	var findings []*finding.Finding
	for _, outcome := range outcomes {
		findings = append(findings, outcome.Findings...)
		result.Skipped = append(result.Skipped, outcome.Skipped...)
		result.Failures = append(result.Failures, outcome.Failures...)
	}
	for _, found := range e.dropFallbacks(dropConsequences(findings)) {
		result.Findings = append(result.Findings, *found)
	}
}

// readiness says whether OLM v1 would install the bundle. Under v0 it runs again, for v1, only the rules
// whose answer can differ. It is nil if the rules that could tell are off, or could not all run.
func (e *Engine) readiness(result *finding.Result, subject *rule.Subject, outcomes []rule.Outcome, jobs int) *finding.Readiness {
	if !slices.ContainsFunc(e.rules, func(r rule.Rule) bool { return r.OLM == olm.V1 }) {
		return nil
	}
	underV1 := slices.Clone(outcomes)
	if e.OLM == olm.V0 {
		parallel.For(jobs, len(e.rules), func(i int) {
			switch r := &e.rules[i]; {
			case r.OLM == olm.V0 || r.Impact != finding.Install || r.Check.Scope() != rule.InputScope:
				underV1[i] = rule.Outcome{}
			case r.OLM == olm.V1 || outcomes[i].DependsOnOLM:
				underV1[i] = r.Run(subject, olm.V1)
			}
		})
	}
	readiness := &finding.Readiness{}
	for i, outcome := range underV1 {
		if slices.ContainsFunc(outcome.Findings, func(found *finding.Finding) bool { return found.Impact == finding.Install }) {
			readiness.Blockers = append(readiness.Blockers, e.rules[i].ID)
		}
		if len(outcomes[i].Failures) == 0 {
			result.Failures = append(result.Failures, outcome.Failures...)
		}
	}
	slices.Sort(readiness.Blockers)
	readiness.Ready = len(readiness.Blockers) == 0
	if readiness.Ready && (subject.Bundle.Form == bundle.Described || subject.Bundle.Incomplete()) {
		return nil
	}
	return readiness
}
