package cli

import (
	"github.com/spf13/cobra"

	"github.com/bundlevet/bundlevet/pkg/audit"
	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/heap"
)

func (p *program) auditCommand() *cobra.Command {
	var (
		selection audit.Selection
		shard     string
	)
	command := &cobra.Command{
		Use:   "audit CATALOG",
		Short: "Check every bundle and upgrade in a catalog",
		Long:  "Check every bundle, upgrade edge and channel in a tree of bundles, a file-based catalog or an index image.",
		Example: `  bundlevet audit ./operators --format html --output audit.html
  bundlevet audit quay.io/example/catalog:latest --heads-only
  bundlevet audit ./operators --changed-since origin/main`,
		Args: arguments(cobra.ExactArgs(1)),
		RunE: func(command *cobra.Command, args []string) error {
			p.allowHeap(heap.ForCatalog)
			return p.run(func(options bundlevet.Options) (_ *bundlevet.Outcome, err error) {
				if shard != "" {
					if selection.Shard, selection.Shards, err = audit.ParseShard(shard); err != nil {
						return nil, err
					}
				}
				if isTerminal(p.Stderr) {
					bar := &progressBar{output: p.Stderr}
					defer bar.stop()
					options.Progress = bar
				}
				return bundlevet.New(options).Audit(command.Context(), args[0], selection)
			})
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&selection.Packages, "package", nil, "Check only these packages.")
	flags.BoolVar(&selection.HeadsOnly, "heads-only", false, "Check only the head of each channel, and the edges into it.")
	flags.StringVar(&selection.ChangedSince, "changed-since", "", "Check only the bundles that differ from a git revision, and the edges that touch them.")
	flags.StringVar(&shard, "shard", "", "Check part I of N, as I/N; 0/N is the same as N/N. `bundlevet report` merges the parts.")
	p.addSettings(command, allBut("previous", "crds", "ignore-namespaces"))
	return command
}
