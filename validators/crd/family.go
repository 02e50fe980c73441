// Package crd holds the rules about CustomResourceDefinitions.
package crd

import (
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }
