package cli

import (
	"github.com/spf13/cobra"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/heap"
)

func (p *program) checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check INPUT...",
		Short: "Check bundles or plain manifests",
		Long:  "Check bundle folders, bundle images, OCI layouts and archives, or plain manifests in files, folders or standard input (-).",
		Example: `  bundlevet check ./bundle
  bundlevet check ./bundle --previous quay.io/example/widget-bundle:v1.1.0
  kustomize build config/default | bundlevet check -`,
		Args: arguments(cobra.MinimumNArgs(1)),
		RunE: func(command *cobra.Command, args []string) error {
			p.allowHeap(min(heap.ForBundle*int64(1+len(args)/4), heap.ForCatalog))
			return p.run(func(options bundlevet.Options) (*bundlevet.Outcome, error) {
				return bundlevet.New(options).Check(command.Context(), args...)
			})
		},
	}
	p.addSettings(command, allBut())
	return command
}

// run does a command's work between checking its outputs and writing them.
func (p *program) run(work func(bundlevet.Options) (*bundlevet.Outcome, error)) error {
	options, settings, err := p.options()
	if err == nil {
		_, err = outputsOf(settings)
	}
	if err != nil {
		return err
	}
	checked, err := work(options)
	if err != nil {
		return err
	}
	switch {
	case checked.Summary.Failures > 0:
		p.status = Unfinished
	case checked.Failed:
		p.status = FoundFaults
	}
	return p.write(checked)
}
