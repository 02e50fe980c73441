// Package suppress decides which findings are shown, and how gravely: overrides, suppressions and baselines.
package suppress

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// UnusedRule is the rule under which a suppression that hid nothing is reported.
var UnusedRule = rule.Rule{
	ID:      "config/unused-suppression",
	Impact:  finding.Advice,
	Summary: "A suppression hides nothing.",
	Why:     "It would silently hide a new fault in the same place. One whose rule did not run, or whose package was not checked, is not reported.",
	Remedy:  "Remove the suppression.",
	// It can only be judged after every input, so the filter reports it.
	Check: rule.OnPlain(func(*rule.Pass, *olm.Installation) {}),
}

// Filter applies one configuration to results. It is not safe for concurrent use.
type Filter struct {
	settings   *config.Merged
	severities map[string]finding.Severity
	entries    []*entry
	// ran holds each rule that ran on some input, and packages each package that was checked.
	enabled       []string
	ran, packages map[string]bool
}

type entry struct {
	config.Suppression
	// folder is what File may be relative to. layer is nil for an entry that is never reported as unused.
	folder string
	layer  *config.Config
	index  int
	used   bool
}

// NewFilter returns the filter for merged settings. enabled lists the rules that run.
func NewFilter(settings *config.Merged, severities map[string]finding.Severity, enabled []string) *Filter {
	f := &Filter{settings: settings, severities: severities, enabled: enabled, ran: map[string]bool{}, packages: map[string]bool{}}
	for _, layer := range settings.Layers {
		for i, suppression := range layer.Suppress {
			f.entries = append(f.entries, &entry{Suppression: suppression, folder: filepath.Dir(layer.FileName()), layer: layer, index: i})
		}
	}
	return f
}

// IgnorePath hides a family's findings in the files that match a glob, relative to a folder.
func (f *Filter) IgnorePath(family, folder, glob string) {
	if relative, err := filepath.Rel(absolute(folder), glob); err == nil {
		glob = relative
	}
	for _, pattern := range []string{path.Clean(glob), path.Join(glob, "**")} {
		f.entries = append(f.entries, &entry{Suppression: config.Suppression{Rule: family, File: pattern}, folder: folder})
	}
}

// Apply removes a result's hidden findings, counts them, and sets the severity of the rest.
func (f *Filter) Apply(result *finding.Result) {
	f.packages[result.Package] = true
	skipped := map[string]bool{}
	for _, skip := range result.Skipped {
		skipped[skip.Rule] = skipped[skip.Rule] || skip.Reason == rule.NoPrevious
	}
	for _, id := range f.enabled {
		f.ran[id] = f.ran[id] || !skipped[id]
	}
	before := len(result.Findings)
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return f.hides(result, &found) })
	result.Suppressed += before - len(result.Findings)
	for i := range result.Findings {
		found := &result.Findings[i]
		found.Ignored = false
		if severity := f.severities[found.Rule]; severity != "" && severity != found.Severity {
			found.Severity, found.ShownBySDK = severity, false
		}
	}
}

func (f *Filter) hides(result *finding.Result, found *finding.Finding) bool {
	hidden := found.Ignored && !config.IsSet(f.settings.ForbidIgnoreAnnotations)
	if pattern := f.settings.IgnoredNamespace; pattern != nil && result.Kind == finding.KindManifests && found.Namespace != "" {
		hidden = hidden || pattern.MatchString(found.Namespace)
	}
	for _, each := range f.entries {
		if each.matches(result, found) {
			each.used, hidden = true, true
		}
	}
	return hidden
}

func (e *entry) matches(result *finding.Result, found *finding.Finding) bool {
	// Globs were checked when the configuration was read.
	fits := func(glob string, names ...string) bool {
		return glob == "" || slices.ContainsFunc(names, func(name string) bool { return name != "" && doublestar.MatchUnvalidated(glob, name) })
	}
	_, name, _ := strings.Cut(found.Object, "/")
	if !finding.Selects(e.Rule, found.Rule) || !fits(e.Package, result.Package) || !fits(e.Object, found.Object, name) || !fits(e.Container, found.Container) {
		return false
	}
	if fits(e.File, found.File, path.Base(found.File)) {
		return true
	}
	fromConfig, _ := filepath.Rel(absolute(e.folder), absolute(result.FilePath(found.Location)))
	return fits(path.Clean(e.File), filepath.ToSlash(fromConfig))
}

func absolute(name string) string {
	// This fails only without a working folder, when no relative path could have been opened.
	name, _ = filepath.Abs(name)
	return name
}

// Unused returns a finding for each suppression that has hidden nothing, with its file relative to a folder.
// If whole is set, the results are taken to be all that there are, whichever rules and packages they had.
func (f *Filter) Unused(folder string, whole bool) []finding.Finding {
	if !slices.Contains(f.enabled, UnusedRule.ID) {
		return nil
	}
	var findings []finding.Finding
	for _, each := range f.entries {
		ran := slices.ContainsFunc(f.enabled, func(id string) bool { return finding.Selects(each.Rule, id) && (whole || f.ran[id]) })
		if each.used || each.layer == nil || !ran || !whole && each.Package != "" && !f.packages[each.Package] {
			continue
		}
		at := each.layer.Locate(finding.Path("suppress").Index(each.index).Key("rule"))
		if at.File != "" {
			relative, _ := filepath.Rel(absolute(folder), absolute(at.File))
			at.File = filepath.ToSlash(relative)
		}
		findings = append(findings, finding.Finding{
			Rule: UnusedRule.ID, Impact: UnusedRule.Impact, Severity: cmp.Or(f.severities[UnusedRule.ID], finding.Warning), Location: at,
			Message: fmt.Sprintf("the suppression of %s hides nothing", each.Rule), Help: UnusedRule.Remedy,
		})
	}
	return findings
}
