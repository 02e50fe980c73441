package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

const (
	homePage = "https://github.com/bundlevet/bundlevet"
	ruleDocs = homePage + "/blob/main/docs/rules.md"
)

// SARIF writes SARIF 2.1.0, with paths relative to the repository.
func SARIF(w io.Writer, report *finding.Report, o Options) error {
	log, err := sarif.New(sarif.Version210)
	if err != nil {
		return err
	}
	run := sarif.NewRunWithInformationURI("bundlevet", homePage).WithColumnKind("unicodeCodePoints")
	run.Tool.Driver.WithVersion(o.Version)
	run.Results = []*sarif.Result{}
	indexes, occurrences := map[string]uint{}, map[string]int{}
	for _, each := range everyFinding(report) {
		if _, described := indexes[each.Rule]; !described {
			indexes[each.Rule] = uint(len(run.Tool.Driver.Rules))
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule(each, o.Rules[each.Rule]))
		}
		file := o.repositoryPath(each.file())
		result := &sarif.Result{
			RuleID: &each.Rule, RuleIndex: new(indexes[each.Rule]), Level: new(string(each.Severity)),
			Message: *sarifMessage(asSentence(each.Message) + " " + each.Help), Locations: []*sarif.Location{sarifLocation(file, each.Location)},
		}
		if each.Fingerprint != "" {
			occurrences[file+each.Fingerprint]++
			result.PartialFingerprints = map[string]any{"bundlevet/v1": fmt.Sprintf("%s:%d", each.Fingerprint, occurrences[file+each.Fingerprint])}
		}
		for i, related := range each.Related {
			location := sarifLocation(o.repositoryPath(each.in.RelatedPath(related)), related.Location)
			result.RelatedLocations = append(result.RelatedLocations, location.WithId(i+1).WithMessage(sarifMessage(related.Message)))
		}
		run.Results = append(run.Results, result)
	}
	invocation := run.AddInvocation(report.Summary.Failures == 0)
	for i := range report.Results {
		for _, failure := range report.Results[i].Failures {
			invocation.AddTToolExecutionNotification(&sarif.Notification{Level: "error", Message: sarifMessage(report.Results[i].Path + ": " + describeFailure(failure))})
		}
	}
	for _, line := range skipLines(report) {
		invocation.AddTToolExecutionNotification(&sarif.Notification{Level: "note", Message: sarifMessage(line)})
	}
	log.AddRun(run)
	return writeJSON(w, log)
}

func sarifRule(first located, described Rule) *sarif.ReportingDescriptor {
	summary, remedy := cmp.Or(described.Summary, first.Rule), cmp.Or(described.Remedy, first.Help)
	descriptor := sarif.NewRule(first.Rule).WithDescription(summary).WithTextHelp(strings.TrimSpace(described.Why + " " + remedy)).
		WithFullDescription(sarif.NewMultiformatMessageString(strings.TrimSpace(summary + " " + described.Why)))
	if described.Why != "" {
		descriptor.WithHelpURI(ruleDocs + "#" + strings.ReplaceAll(first.Rule, "/", ""))
	}
	return descriptor
}

// sarifMessage keeps text from forming a link, which SARIF writes as Markdown does.
func sarifMessage(text string) *sarif.Message {
	if text = Plain(text); strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarif.NewTextMessage(text)
}

func sarifLocation(file string, at finding.Location) *sarif.Location {
	uri := &url.URL{Path: file}
	if path.IsAbs(file) {
		uri.Scheme = "file"
	}
	physical := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri.String()))
	if at.Line > 0 {
		physical.WithRegion(sarif.NewRegion().WithStartLine(at.Line).WithStartColumn(max(at.Column, 1)))
		if at.EndColumn > at.Column {
			physical.Region.WithEndLine(at.Line).WithEndColumn(at.EndColumn)
		}
	}
	return sarif.NewLocationWithPhysicalLocation(physical)
}
