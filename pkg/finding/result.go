package finding

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// FormatVersion is the version of the JSON form of a Report.
const FormatVersion = 1

// Kind says what a Result is about.
type Kind string

// The kinds of result.
const (
	KindBundle    Kind = "bundle"
	KindManifests Kind = "manifests"
	// KindPackage holds the findings in a package's catalog files.
	KindPackage Kind = "package"
	// KindConfig holds an audit's findings in its configuration.
	KindConfig Kind = "config"
)

// Skip records a rule that could not run. It never counts as passed.
type Skip struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// Failure records that the tool itself could not finish: a crashed rule, a failed pull.
type Failure struct {
	Rule    string `json:"rule,omitempty"`
	Message string `json:"message"`
}

// Readiness says whether OLM v1 would install a bundle.
type Readiness struct {
	Ready bool `json:"ready"`
	// Blockers are the rules that report an install error under OLM v1.
	Blockers []string `json:"blockers,omitempty"`
}

// Kubernetes holds the version that was judged, and the range on which the input can be installed.
type Kubernetes struct {
	Target string `json:"target"`
	// Oldest and Newest are empty where nothing in the input sets a bound.
	Oldest string `json:"oldest,omitempty"`
	Newest string `json:"newest,omitempty"`
}

// The ways in which one release leads to another.
const (
	ViaReplaces  = "replaces"
	ViaSkips     = "skips"
	ViaSkipRange = "skipRange"
)

// Edge is an upgrade into a bundle.
type Edge struct {
	From   string `json:"from"`
	Via    string `json:"via"`
	Broken bool   `json:"broken,omitempty"`
}

// Result holds everything found in one input.
type Result struct {
	// Path is the input as it was given.
	Path string `json:"path"`
	// Root is the folder that file names are relative to, when that is not Path.
	Root    string `json:"root,omitempty"`
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"`
	Package string `json:"package"`
	Version string `json:"bundleVersion,omitempty"`
	// HeadOf lists the channels that the bundle heads, in an audit.
	HeadOf     []string    `json:"headOf,omitempty"`
	Edges      []Edge      `json:"edges,omitempty"`
	Kubernetes *Kubernetes `json:"kubernetes,omitempty"`
	OLMv1      *Readiness  `json:"olmV1,omitempty"`
	Findings   []Finding   `json:"findings"`
	Skipped    []Skip      `json:"skipped"`
	Failures   []Failure   `json:"failures,omitempty"`
	Suppressed int         `json:"suppressed,omitempty"`
}

// Folder returns the folder or image that the result's file names are relative to.
func (r *Result) Folder() string { return cmp.Or(r.Root, r.Path) }

// FilePath returns a finding's file as seen from where the command ran.
func (r *Result) FilePath(at Location) string { return path.Join(r.Folder(), at.File) }

// RelatedPath does the same for a related place.
func (r *Result) RelatedPath(related Related) string {
	return path.Join(cmp.Or(related.Path, r.Folder()), related.File)
}

// Count returns the number of findings of one severity.
func (r *Result) Count(severity Severity) int {
	count := 0
	for i := range r.Findings {
		if r.Findings[i].Severity == severity {
			count++
		}
	}
	return count
}

// Tidy sorts the result and drops repeats, so that equal runs give equal bytes.
func (r *Result) Tidy() {
	for i := range r.Findings {
		// A file's name may be any bytes, which JSON, and so the cache, would not give back.
		found := &r.Findings[i]
		found.File, found.Message = strings.ToValidUTF8(found.File, "\ufffd"), strings.ToValidUTF8(found.Message, "\ufffd")
	}
	slices.SortStableFunc(r.Findings, Compare)
	r.Findings = slices.CompactFunc(r.Findings, func(a, b Finding) bool { return Compare(a, b) == 0 })
	slices.SortFunc(r.Skipped, func(a, b Skip) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Reason, b.Reason))
	})
	r.Skipped = slices.Compact(r.Skipped)
	// Scripts iterate over these without testing for null.
	if r.Findings == nil {
		r.Findings = []Finding{}
	}
	if r.Skipped == nil {
		r.Skipped = []Skip{}
	}
}

// MarkBrokenEdges marks the edges that the result's errors are about. It adds those that are not listed,
// since of a skip range only the nearest is.
func (r *Result) MarkBrokenEdges() {
	for i := range r.Findings {
		if r.Findings[i].Severity != Error || len(r.Edges) == 0 {
			continue
		}
		for _, from := range r.Findings[i].From {
			index := slices.IndexFunc(r.Edges, func(edge Edge) bool { return edge.From == from })
			if index < 0 {
				index, r.Edges = len(r.Edges), append(r.Edges, Edge{From: from, Via: ViaSkipRange})
			}
			r.Edges[index].Broken = true
		}
	}
}

// Summary totals a report.
type Summary struct {
	Inputs     int `json:"inputs"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Suppressed int `json:"suppressed"`
	Failures   int `json:"failures,omitempty"`
}

// Shard says which part of an audit a report holds.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Run identifies the catalog and settings, so that parts of different audits are not merged.
	Run string `json:"run"`
}

// Report is the outcome of a run.
type Report struct {
	Version int `json:"version"`
	// Catalog is the audited catalog, as it was given. It is empty for a check.
	Catalog string   `json:"catalog,omitempty"`
	Shard   *Shard   `json:"shard,omitempty"`
	Results []Result `json:"results"`
	Summary Summary  `json:"summary"`
}

// NewReport totals the results.
func NewReport(results []Result) *Report {
	report := &Report{Version: FormatVersion, Results: append([]Result{}, results...)}
	for i := range results {
		result := &results[i]
		if result.Kind == KindBundle || result.Kind == KindManifests {
			report.Summary.Inputs++
		}
		report.Summary.Errors += result.Count(Error)
		report.Summary.Warnings += result.Count(Warning)
		report.Summary.Suppressed += result.Suppressed
		report.Summary.Failures += len(result.Failures)
	}
	return report
}

// NewAuditReport totals the results of an audit, grouped by package.
func NewAuditReport(catalog string, results []Result) *Report {
	report := NewReport(results)
	report.Catalog = catalog
	// The sort is stable because a package's bundles come in version order.
	slices.SortStableFunc(report.Results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Kind, b.Kind))
	})
	return report
}
