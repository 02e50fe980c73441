package cli

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/report"
	"github.com/bundlevet/bundlevet/pkg/source"
)

func (p *program) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "report RESULT.json...",
		Short:   "Merge saved results, and write them in any format",
		Long:    "Merge results that were saved with --format json, such as the shards of an audit. The exit status is that of the merged findings.",
		Example: "  bundlevet report shard-*.json --format html --output audit.html",
		Args:    arguments(cobra.MinimumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			return p.run(func(options bundlevet.Options) (*bundlevet.Outcome, error) {
				merged, err := p.merge(args)
				if err != nil {
					return nil, source.Usagef("%w", err)
				}
				settings, err := config.Layers(options.Settings).Merge()
				failed := err == nil && slices.ContainsFunc(merged.Results, func(result finding.Result) bool { return bundlevet.Fails(&result, settings.FailOn) })
				return &bundlevet.Outcome{Report: merged, Settings: settings, Rules: bundlevet.Rules(), Failed: failed}, err
			})
		},
	}
	p.addSettings(command, only("format", "output", "fail-on"))
	return command
}

func (p *program) merge(names []string) (*finding.Report, error) {
	reports := make([]*finding.Report, len(names))
	for i, name := range names {
		var (
			data []byte
			err  error
		)
		if name == source.Stdin {
			data, err = io.ReadAll(io.LimitReader(p.Stdin, report.MaxSavedBytes))
		} else {
			data, err = config.ReadBytes(name, report.MaxSavedBytes)
		}
		if err == nil {
			reports[i], err = report.Read(name, data)
		}
		if err != nil {
			return nil, err
		}
	}
	return report.Merge(reports)
}
