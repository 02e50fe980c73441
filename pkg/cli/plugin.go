package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/report"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// plugin speaks operator-sdk's protocol for external validators: one ManifestResult on standard output,
// and status 0 whatever is found, since any other makes operator-sdk throw every result away.
func (p *program) plugin(ctx context.Context, folder string) error {
	var checked *bundlevet.Outcome
	options, _, err := p.options()
	if err == nil {
		checked, err = bundlevet.New(options).CheckInputs(ctx, source.BundleIn(folder))
	}
	if source.IsUsage(err) {
		// A faulty configuration is the user's to mend, so it is shown as a finding.
		checked, err = configurationFault(folder, err), nil
	}
	if err != nil {
		return err
	}
	result, failOn := &checked.Results[0], checked.Settings.FailOn
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return found.ShownBySDK && !found.Severity.Reaches(failOn) })
	if err := report.ManifestResults(p.Stdout, checked.Report, report.Options{FailOn: failOn}); err != nil {
		return err
	}
	var failures []error
	for _, failure := range result.Failures {
		failures = append(failures, errors.New(strings.TrimPrefix(failure.Rule+": "+failure.Message, ": ")))
	}
	return errors.Join(failures...)
}

func configurationFault(folder string, err error) *bundlevet.Outcome {
	fault := finding.Finding{
		Rule: "config/invalid", Severity: finding.Error, Location: finding.Location{File: "configuration"},
		Message: err.Error(), Help: "Nothing was checked; correct the setting.",
	}
	if where, message, located := strings.Cut(err.Error(), ": "); located && !strings.Contains(where, " ") {
		fault.File, fault.Message = where, message
	}
	settings := &config.Merged{}
	settings.FailOn = string(finding.Error)
	return &bundlevet.Outcome{Settings: settings, Report: finding.NewReport([]finding.Result{{Path: folder, Findings: []finding.Finding{fault}}})}
}
