package kubelinter

import (
	"golang.stackrox.io/kube-linter/pkg/builtinchecks"
	linterconfig "golang.stackrox.io/kube-linter/pkg/config"
)

// Upstream returns kube-linter's own definitions of its built-in checks, with their descriptions.
func Upstream() ([]linterconfig.Check, error) { return builtinchecks.List() }
