// Package examples holds the rules about the sample resources in a CSV's alm-examples annotation.
package examples

import (
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }
