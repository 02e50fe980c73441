package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/report"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func (p *program) fixCommand() *cobra.Command {
	var dryRun, unsafe bool
	command := &cobra.Command{
		Use:   "fix INPUT...",
		Short: "Mend the faults that have one right answer",
		Long:  "Mend the faults that have one right answer, in bundle folders or plain manifests. Only the bytes concerned are changed.",
		Args:  arguments(cobra.MinimumNArgs(1)),
		RunE: func(command *cobra.Command, args []string) error {
			options, _, err := p.options()
			if err != nil {
				return err
			}
			// Each round would otherwise accept its own findings, and run other programs on files not yet written.
			p.flags.UpdateBaseline, options.Settings[0].External = new(false), nil
			repairs, err := bundlevet.New(options).PlanFixes(command.Context(), unsafe, args...)
			if err != nil {
				return err
			}
			if dryRun {
				return p.showDiffs(repairs)
			}
			return p.applyFixes(repairs)
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "Print a diff, and change nothing.")
	command.Flags().BoolVar(&unsafe, "unsafe", false, "Also make the fixes that change how the operator behaves.")
	p.addSettings(command, allBut("format", "output", "fail-on", "update-baseline", "external", "external-timeout", "previous"))
	return command
}

func (p *program) showDiffs(repairs []bundlevet.Repair) error {
	var diff strings.Builder
	fixed := 0
	for _, repair := range repairs {
		fixed += len(repair.Fixed)
		for _, change := range repair.Changes {
			for line := range strings.Lines(change.Diff(repair.Folder)) {
				diff.WriteString(diffLine(line))
			}
		}
	}
	_, err := io.WriteString(p.Stdout, diff.String())
	_, _ = fmt.Fprintf(p.Stderr, "%s would be fixed\n", words.Count(fixed, "finding"))
	return err
}

// diffLine keeps tabs and line ends, so that the diff of an ordinary file applies, and escapes what a
// terminal or a CI runner would act on.
func diffLine(line string) string {
	text := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	parts := strings.Split(text, "\t")
	for i := range parts {
		parts[i] = report.Plain(parts[i])
	}
	safe := strings.Join(parts, "\t")
	if strings.HasPrefix(strings.TrimSpace(safe), "::") {
		safe = strings.Replace(safe, "::", `\::`, 1)
	}
	return safe + line[len(text):]
}

func (p *program) applyFixes(repairs []bundlevet.Repair) error {
	out := bufio.NewWriter(p.Stdout)
	list := func(repair bundlevet.Repair, verb string, findings []finding.Finding) {
		for _, found := range findings {
			_, _ = fmt.Fprintln(out, report.Plain(fmt.Sprintf("%s %s:%d: %s [%s]", verb, path.Join(filepath.ToSlash(repair.Folder), found.File), found.Line, found.Message, found.Rule)))
		}
	}
	fixed, files := 0, 0
	for _, repair := range repairs {
		if err := repair.Write(repair.Folder); err != nil {
			return errors.Join(err, out.Flush())
		}
		list(repair, "fixed", repair.Fixed)
		list(repair, "left for you to edit:", repair.Left)
		fixed, files = fixed+len(repair.Fixed), files+len(repair.Changes)
	}
	_, _ = fmt.Fprintf(out, "%s fixed in %s\n", words.Count(fixed, "finding"), words.Count(files, "file"))
	return out.Flush()
}
