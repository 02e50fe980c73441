package rule

import (
	"fmt"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// MaxFindings is how many findings one rule may report on one input before the run counts as unfinished.
const MaxFindings = 100_000

// Target is the Kubernetes release that an input is judged for.
type Target struct {
	Release kube.Version
	// Given marks a release that the user asked for, rather than the bundle or the default.
	Given bool
	// Claimed marks one that is the newest that the bundle claims to support.
	Claimed bool
}

// String names the target in a message.
func (t Target) String() string {
	if t.Claimed {
		return fmt.Sprintf("Kubernetes %s (OpenShift %s, the newest that the bundle claims)", t.Release, t.Release.OpenShift())
	}
	return "Kubernetes " + t.Release.String()
}

// Subject is what the engine hands to rules. Which fields are set depends on the scope.
type Subject struct {
	Bundle *bundle.Bundle
	// Folder is where the bundle is on disk, if it is.
	Folder  string
	Upgrade *Upgrade
	// Package is set for a bundle too, along with Release, when the bundle is checked as part of one.
	Package *catalog.Package
	Release *catalog.Release
	Catalog LookUp

	Target   Target
	Profiles []Profile
	// Enabled reports whether another rule runs too.
	Enabled func(ruleID string) bool
}

// Pass is one rule's run over one subject.
type Pass struct {
	*Subject
	rule    *Rule
	version olm.Version
	outcome Outcome
}

// Outcome is what a pass produced.
type Outcome struct {
	Findings []*finding.Finding
	Skipped  []finding.Skip
	Failures []finding.Failure
	// DependsOnOLM is set if the rule asked which generation of OLM installs the bundle.
	DependsOnOLM bool
}

// Run runs a configured rule. A panic becomes a failure that names the rule.
func (r *Rule) Run(subject *Subject, version olm.Version) Outcome {
	p := &Pass{Subject: subject, rule: r, version: version}
	if err := parallel.Guard(func() { r.Check.run(p) }); err != nil {
		p.Failf("the rule crashed: %v", err)
	}
	for _, found := range p.outcome.Findings {
		if found.Impact == finding.Advice && anyOf(r.EnforcedBy, subject.Profiles) {
			found.As(finding.Publish)
		}
	}
	return p.outcome
}

// OLM returns the generation of OLM that installs the bundle.
func (p *Pass) OLM() olm.Version {
	p.outcome.DependsOnOLM = true
	return p.version
}

// Installation returns the objects that the input puts on a cluster.
func (p *Pass) Installation() *olm.Installation { return olm.Render(p.Bundle, p.OLM()) }

// Under reports whether a profile is chosen.
func (p *Pass) Under(profile Profile) bool { return slices.Contains(p.Profiles, profile) }

// Reportf reports a finding at a file and field; the engine finds the line. The finding has the rule's
// impact and remedy, which its methods can change.
func (p *Pass) Reportf(at finding.Location, format string, args ...any) *finding.Finding {
	found := &finding.Finding{Rule: p.rule.ID, Location: at, Message: fmt.Sprintf(format, args...), Help: p.rule.Remedy}
	if len(p.outcome.Findings) < MaxFindings {
		p.outcome.Findings = append(p.outcome.Findings, found)
	} else if len(p.outcome.Failures) == 0 {
		p.Failf("the rule has more than %d findings, and the rest are not listed", MaxFindings)
	}
	return found.As(p.rule.Impact)
}

// Skipf records something that the rule could not check.
func (p *Pass) Skipf(format string, args ...any) {
	p.outcome.Skipped = append(p.outcome.Skipped, finding.Skip{Rule: p.rule.ID, Reason: fmt.Sprintf(format, args...)})
}

// Failf records that the rule could not finish, which fails the run.
func (p *Pass) Failf(format string, args ...any) {
	p.outcome.Failures = append(p.outcome.Failures, finding.Failure{Rule: p.rule.ID, Message: fmt.Sprintf(format, args...)})
}
