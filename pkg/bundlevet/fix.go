package bundlevet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/fix"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// Repair is the fixes for one input, worked out but not written.
type Repair struct {
	// Folder is what the plan's file names are relative to.
	Folder string
	*fix.Plan
}

// PlanFixes works out the fixes for what the arguments name. Findings that are suppressed or in the
// baseline are left alone. unsafe allows fixes that change behaviour.
func (v *Validator) PlanFixes(ctx context.Context, unsafe bool, arguments ...string) ([]Repair, error) {
	inputs, err := v.Find(ctx, arguments...)
	if err != nil {
		return nil, err
	}
	// Plain manifests are each other's context, so they are read first and checked together.
	var plain []*source.Input
	for i, input := range inputs {
		if !input.OnDisk {
			return nil, source.Usagef("%s is not a folder or file, so it cannot be fixed", input.Path)
		}
		if input.Form == bundle.Plain {
			contents, err := input.Read(ctx)
			if err != nil {
				return nil, err
			}
			inputs[i] = inMemory(input, contents)
			plain = append(plain, inputs[i])
		}
	}
	together := sync.OnceValues(func() (*Outcome, error) { return v.CheckInputs(ctx, plain...) })
	first, err := v.sessionFor(ctx, inputs[0].Folder())
	if err != nil {
		return nil, err
	}
	repairs, errs := make([]Repair, len(inputs)), make([]error, len(inputs))
	parallel.For(first.settings.Jobs, len(inputs), func(i int) {
		input := inputs[i]
		contents, err := input.Read(ctx)
		if errs[i] = err; err != nil {
			return
		}
		original := contents.Digest()
		repairs[i].Folder = input.Folder()
		repairs[i].Plan, errs[i] = fix.Make(contents, unsafe, func(current *bundle.Contents) ([]finding.Finding, error) {
			index := slices.Index(plain, input)
			if index >= 0 && current.Digest() == original {
				checked, err := together()
				return findingsOf(checked, index, err)
			}
			checked, err := v.CheckInputs(ctx, inMemory(input, current))
			return findingsOf(checked, 0, err)
		})
	})
	return repairs, cmp.Or(errs...)
}

// inMemory returns an input that reads a copy of the given contents.
func inMemory(input *source.Input, contents *bundle.Contents) *source.Input {
	held := *input
	held.Edited = true
	held.Read = func(context.Context) (*bundle.Contents, error) {
		own := *contents
		own.Files = slices.Clone(own.Files)
		return &own, nil
	}
	return &held
}

func findingsOf(checked *Outcome, index int, err error) ([]finding.Finding, error) {
	if err != nil {
		return nil, err
	}
	result := &checked.Results[index]
	if len(result.Failures) > 0 {
		return nil, fmt.Errorf("%s: %s", result.Path, result.Failures[0].Message)
	}
	return slices.Clone(result.Findings), nil
}
