package engine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
)

// redact takes the values of the input's Secrets out of whatever a policy or another program wrote.
// Built-in rules never put one in.
func (e *Engine) redact(result *finding.Result, b *bundle.Bundle) {
	hide := sync.OnceValue(func() *strings.Replacer { return secretHider(b) })
	for i := range result.Findings {
		if found := &result.Findings[i]; e.byID[found.Rule].Foreign {
			found.Message, found.Help = hide().Replace(found.Message), hide().Replace(found.Help)
		}
	}
	// A crash may quote anything.
	for i := range result.Failures {
		result.Failures[i].Message = hide().Replace(result.Failures[i].Message)
	}
}

func secretHider(b *bundle.Bundle) *strings.Replacer {
	const shortestWorthHiding = 4
	objects := b.Objects
	if b.CSV != nil {
		objects = slices.Concat(objects, b.Examples().Objects)
	}
	var values []string
	for _, object := range objects {
		for _, value := range object.SecretValues() {
			quoted := strconv.Quote(value)
			values = append(append(values, value, quoted[1:len(quoted)-1]), strings.Split(value, "\n")...)
		}
	}
	// The longest must match first, or the rest of it would show.
	slices.SortFunc(values, func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(a, b)) })
	var pairs []string
	for _, value := range slices.Compact(values) {
		if len(value) >= shortestWorthHiding {
			pairs = append(pairs, value, "[redacted]")
		}
	}
	return strings.NewReplacer(pairs...)
}
