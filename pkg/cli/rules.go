package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/ruledoc"
	"github.com/bundlevet/bundlevet/pkg/source"
)

func ruleIDs() []string {
	var ids []string
	for _, each := range bundlevet.Rules() {
		ids = append(ids, each.ID)
	}
	return ids
}

func (p *program) rulesCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "rules [FAMILY]",
		Short: "List the rules",
		Args:  arguments(cobra.MaximumNArgs(1)),
		RunE: func(_ *cobra.Command, args []string) error {
			var docs []ruledoc.Doc
			for _, each := range bundlevet.Rules() {
				if len(args) == 0 || finding.Selects(args[0], each.ID) {
					docs = append(docs, ruledoc.Of(each))
				}
			}
			switch {
			case len(docs) == 0:
				return source.Usagef("%s", config.UnknownRule(args[0], ruleIDs()))
			case format == "json":
				encoder := json.NewEncoder(p.Stdout)
				encoder.SetIndent("", "  ")
				return encoder.Encode(docs)
			case format != "text":
				return source.Usagef("rules are listed as text or json, not %q", format)
			}
			table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
			_, _ = fmt.Fprintln(table, "RULE\tSEVERITY\tIMPACT\tRUNS\tSUMMARY")
			for _, doc := range docs {
				_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", doc.ID, doc.Severity, doc.Impact, doc.Runs, doc.Summary)
			}
			return table.Flush()
		},
	}
	command.Flags().StringVar(&format, "format", "text", "text or json.")
	return command
}

func (p *program) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "explain RULE",
		Short:             "Say what a rule reports, why, and what to change",
		Args:              arguments(cobra.ExactArgs(1)),
		ValidArgsFunction: completeWith(ruleIDs),
		RunE: func(_ *cobra.Command, args []string) error {
			for _, each := range bundlevet.Rules() {
				if each.ID == args[0] {
					_, err := io.WriteString(p.Stdout, ruledoc.Of(each).Text())
					return err
				}
			}
			return source.Usagef("%s", config.UnknownRule(args[0], ruleIDs()))
		},
	}
}
