// Package csv holds the rules about the ClusterServiceVersion.
package csv

import (
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

// ignoredByV1 is the impact of a fault that stops OLM v0, in a field that OLM v1 never reads.
// Publishing tools refuse it either way.
func ignoredByV1(p *rule.Pass) finding.Impact {
	if p.OLM() == olm.V1 {
		return finding.Publish
	}
	return finding.Install
}
