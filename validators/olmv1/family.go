// Package olmv1 holds the rules that apply only to OLM v1. Under OLM v0 they decide whether a bundle is ready for v1.
package olmv1

import (
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }
