// Package bundlevet is the Go API: it validates operator bundles and Kubernetes manifests, and audits catalogs.
package bundlevet

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/audit"
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/source"
	"github.com/bundlevet/bundlevet/pkg/suppress"
	"github.com/bundlevet/bundlevet/validators"
)

// Options configure a Validator. The zero value runs the default rules, and reads no configuration file,
// variable or cache.
type Options struct {
	// Settings are layers of configuration, weakest first.
	Settings []*config.Config
	// Rules run along with the built-in ones.
	Rules []rule.Rule
	// FindConfig looks for .bundlevet.yaml and .kube-linter.yaml from each input's folder upwards.
	FindConfig bool
	// Cache keeps results and images on disk, unless the settings say not to.
	Cache bool
	// Stdin is what the argument "-" reads.
	Stdin io.Reader
	// Progress follows an audit.
	Progress audit.Progress
}

// Validator checks inputs. It is safe for concurrent use, and keeps compiled policies between calls.
type Validator struct {
	options  Options
	sessions parallel.Memo[configFiles, outcome[*session]]
	// aborted is cancelled when a policy has run away, after which nothing more should be checked.
	aborted context.Context //nolint:containedctx // It lives as long as the Validator.
	abort   context.CancelCauseFunc
}

type outcome[T any] struct {
	value T
	err   error
}

// New returns a Validator. Faults in the settings are reported by its methods.
func New(options Options) *Validator {
	v := &Validator{options: options}
	v.aborted, v.abort = context.WithCancelCause(context.Background())
	return v
}

// Outcome is a report, with what is needed to write it and to act on it.
type Outcome struct {
	*finding.Report
	// Failed is set if some finding is at or above the severity that the settings fail on.
	Failed bool
	// Rules are those that ran, and Settings those of the first input.
	Rules    []rule.Rule
	Settings *config.Merged
}

// IsUsageError reports whether an error is a fault in the arguments or the configuration, as opposed to
// a failure to finish.
func IsUsageError(err error) bool { return source.IsUsage(err) }

// Rules returns every built-in rule, sorted by ID.
func Rules() []rule.Rule {
	rules := append(validators.All(), suppress.UnusedRule)
	slices.SortFunc(rules, func(a, b rule.Rule) int { return cmp.Compare(a.ID, b.ID) })
	return rules
}

// Validate checks the bundle at the root of fsys.
func (v *Validator) Validate(ctx context.Context, fsys fs.FS) (*finding.Result, error) {
	checked, err := v.CheckInputs(ctx, &source.Input{Path: ".", Read: func(context.Context) (*bundle.Contents, error) { return bundle.Read(fsys), nil }})
	if err != nil {
		return nil, err
	}
	return &checked.Results[0], nil
}

// Find works out what each argument means: a bundle's folder or image, an OCI layout, plain manifests,
// or "-". Several that mean one bundle give one input.
func (v *Validator) Find(ctx context.Context, arguments ...string) ([]*source.Input, error) {
	var inputs []*source.Input
	seen := map[string]bool{}
	for _, argument := range arguments {
		input, err := (&source.Opener{Stdin: v.options.Stdin}).Find(argument)
		if err != nil {
			return nil, err
		}
		if input.Image {
			// Pulling depends on the settings.
			settings, err := v.sessionFor(ctx, ".")
			if err != nil {
				return nil, err
			}
			input.Read = func(ctx context.Context) (*bundle.Contents, error) { return settings.opener.PullBundle(ctx, argument) }
		}
		// Files of one bundle, as a pre-commit hook names them, all mean that bundle.
		if input.Form == bundle.Folder && input.Root != "" || argument == source.Stdin {
			if seen[input.Root] {
				continue
			}
			seen[input.Root] = true
		}
		inputs = append(inputs, input)
	}
	return inputs, nil
}

// Check checks what the arguments name. The report has a result for each, in order.
func (v *Validator) Check(ctx context.Context, arguments ...string) (*Outcome, error) {
	inputs, err := v.Find(ctx, arguments...)
	if err != nil {
		return nil, err
	}
	return v.CheckInputs(ctx, inputs...)
}

// watch returns a context that also ends if a policy runs away.
func (v *Validator) watch(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(v.aborted, func() { cancel(context.Cause(v.aborted)) })
	return ctx, func() { stop(); cancel(nil) }
}
