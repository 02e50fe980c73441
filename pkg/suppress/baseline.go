package suppress

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/atomicfile"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

const (
	baselineVersion  = 1
	maxBaselineBytes = 256 << 20
)

// Baseline is a set of accepted findings.
type Baseline struct {
	Version  int        `json:"version"`
	Findings []Accepted `json:"findings"`
}

// Accepted is a finding in a baseline. Only the fingerprint and the count are matched; the rest is for readers.
type Accepted struct {
	// Scope is the package, or for plain manifests the input. An update replaces only the scopes that it checked.
	Scope       string       `json:"scope"`
	Rule        string       `json:"rule"`
	Object      string       `json:"object,omitempty"`
	Field       finding.Path `json:"field,omitempty"`
	Fingerprint string       `json:"fingerprint"`
	Count       int          `json:"count"`
}

// ReadBaseline reads a baseline file. A missing one is an error unless it is about to be written.
func ReadBaseline(name string, mayBeMissing bool) (*Baseline, error) {
	data, err := config.ReadBytes(name, maxBaselineBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist) && mayBeMissing:
		return &Baseline{Version: baselineVersion}, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the baseline %s does not exist; write it with --update-baseline", name)
	case err != nil:
		return nil, err
	}
	baseline := &Baseline{}
	if err := manifest.DecodeSaved(name, data, baseline); err != nil {
		return nil, err
	}
	if baseline.Version != baselineVersion || baseline.Findings == nil {
		return nil, fmt.Errorf("%s is not a baseline of version %d", name, baselineVersion)
	}
	return baseline, nil
}

// Apply removes the accepted findings from the results, and counts them. Each result may have as many
// findings of a fingerprint as were accepted.
func (b *Baseline) Apply(results []*finding.Result) {
	allowed := map[string]int{}
	for _, accepted := range b.Findings {
		allowed[accepted.Fingerprint] = max(allowed[accepted.Fingerprint], accepted.Count)
	}
	for _, result := range results {
		seen, before := map[string]int{}, len(result.Findings)
		result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool {
			seen[found.Fingerprint]++
			return found.Fingerprint != "" && seen[found.Fingerprint] <= allowed[found.Fingerprint]
		})
		result.Suppressed += before - len(result.Findings)
	}
}

// Update accepts the results' findings. Unless the results are only part of their packages, it also
// forgets those of the same scopes that are gone.
func (b *Baseline) Update(results []*finding.Result, partial bool) {
	scopeOf := func(result *finding.Result) string { return cmp.Or(result.Package, path.Clean(result.Path)) }
	checked := map[string]bool{}
	for _, result := range results {
		checked[scopeOf(result)] = !partial
	}
	kept := map[[2]string]Accepted{}
	for _, accepted := range b.Findings {
		if !checked[accepted.Scope] {
			kept[[2]string{accepted.Scope, accepted.Fingerprint}] = accepted
		}
	}
	for _, result := range results {
		seen := map[string]int{}
		for _, found := range result.Findings {
			seen[found.Fingerprint]++
			if key := [2]string{scopeOf(result), found.Fingerprint}; seen[found.Fingerprint] > kept[key].Count && found.Fingerprint != "" {
				kept[key] = Accepted{key[0], found.Rule, found.Object, found.Field, found.Fingerprint, seen[found.Fingerprint]}
			}
		}
	}
	b.Findings = slices.AppendSeq([]Accepted{}, maps.Values(kept))
	slices.SortFunc(b.Findings, func(a, b Accepted) int {
		return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
}

// Write saves the baseline, whole or not at all.
func (b *Baseline) Write(name string) error {
	data, err := json.MarshalIndent(b, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(name, append(data, '\n'))
}
