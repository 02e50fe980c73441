// Package cli is the command line, and the operator-sdk plugin.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/report"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// Exit statuses.
const (
	Passed = iota
	FoundFaults
	Misused
	Unfinished
)

// Process is what the command line needs of the outside.
type Process struct {
	// Args leaves out the program's name.
	Args, Environment []string
	Stdin             io.Reader
	Stdout, Stderr    io.Writer

	// owned is set when the whole process is the command's, and so is its garbage collector.
	owned bool
}

// program is one run of the command line.
type program struct {
	Process
	// flags is the layer of settings that the command's flags set.
	flags  config.Config
	status int
}

// Run runs the command line, and returns its exit status.
func Run(ctx context.Context, process Process) int {
	p := &program{Process: process}
	var err error
	crash := parallel.Guard(func() {
		// A lone argument that is a folder is a bundle, even if it has a command's name.
		if len(p.Args) == 1 && isFolder(p.Args[0]) {
			err = p.plugin(ctx, p.Args[0])
			return
		}
		err = p.command().ExecuteContext(ctx)
	})
	if err = cmp.Or(crash, err); err == nil {
		return p.status
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	for line := range strings.Lines("bundlevet: " + err.Error()) {
		_, _ = fmt.Fprintln(p.Stderr, strings.ReplaceAll(report.Plain(strings.TrimSuffix(line, "\n")), "::", ": :"))
	}
	if source.IsUsage(err) {
		return Misused
	}
	return Unfinished
}

func (p *program) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "bundlevet",
		Short: "Says what the API server and OLM would say of an operator bundle, offline",
		Long: `bundlevet says what the API server and OLM would say of an operator bundle, offline.

Given only a bundle's folder, it is an operator-sdk plugin:
  operator-sdk bundle validate ./bundle --alpha-select-external $(which bundlevet)

Exit status: 0 passed, 1 findings at or above --fail-on, 2 wrong usage or configuration, 3 could not finish.`,
		Version: Version(), SilenceErrors: true, SilenceUsage: true, Args: cobra.ArbitraryArgs, SuggestionsMinimumDistance: 2,
		RunE: func(root *cobra.Command, args []string) error {
			if len(args) == 0 {
				root.SetOut(p.Stderr)
				return cmp.Or(root.Help(), source.Usagef("give a command, such as: bundlevet check ./bundle"))
			}
			if _, err := os.Stat(args[0]); err == nil {
				return source.Usagef("to check that, run: bundlevet check %s", strings.Join(args, " "))
			}
			if meant := root.SuggestionsFor(args[0]); len(meant) > 0 {
				return source.Usagef("%s: no such folder or command; did you mean %q?", args[0], meant[0])
			}
			return source.Usagef("%s: no such folder or command; `bundlevet help` lists the commands", args[0])
		},
	}
	root.SetArgs(append([]string{}, p.Args...))
	root.SetIn(p.Stdin)
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return source.Usagef("%w; see `%s --help`", err, command.CommandPath())
	})
	root.AddCommand(p.checkCommand(), p.auditCommand(), p.reportCommand(), p.fixCommand(), p.rulesCommand(), p.explainCommand(), p.initCommand(), p.versionCommand())
	return root
}

// arguments makes a wrong count of arguments a usage error that shows the command's form.
func arguments(count cobra.PositionalArgs) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if count(command, args) != nil {
			return source.Usagef("usage: %s", command.UseLine())
		}
		return nil
	}
}

// addSettings gives a command the flags of some settings, with their completions.
func (p *program) addSettings(command *cobra.Command, include func(flag string) bool) {
	var names []string
	for _, setting := range config.Settings() {
		if setting.Flag != "" && include(setting.Flag) {
			names = append(names, setting.Flag)
		}
	}
	p.flags.AddFlags(command.Flags(), names...)
	for _, setting := range config.Settings() {
		choices := func() []string { return setting.Enum }
		switch {
		case !slices.Contains(names, setting.Flag):
			continue
		case setting.Flag == "format":
			choices = formatNames
		case setting.Flag == "enable" || setting.Flag == "disable":
			choices = ruleIDs
		case len(setting.Enum) == 0:
			continue
		}
		// The flag was just defined, and is registered once.
		_ = command.RegisterFlagCompletionFunc(setting.Flag, completeWith(choices))
	}
}

func completeWith(choices func() []string) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return choices(), cobra.ShellCompDirectiveNoFileComp
	}
}

func allBut(excluded ...string) func(string) bool {
	return func(flag string) bool { return !slices.Contains(excluded, flag) }
}

func only(included ...string) func(string) bool {
	return func(flag string) bool { return slices.Contains(included, flag) }
}

// options returns the settings of the environment and the flags, which are checked before any work is done.
func (p *program) options() (bundlevet.Options, *config.Merged, error) {
	environment, err := config.FromEnvironment(p.Environment)
	if err != nil {
		return bundlevet.Options{}, nil, source.Usagef("%w", err)
	}
	layers := config.Layers{environment, &p.flags}
	settings, err := layers.Merge()
	if err != nil {
		return bundlevet.Options{}, nil, source.Usagef("%w", err)
	}
	return bundlevet.Options{Settings: layers, FindConfig: true, Cache: true, Stdin: p.Stdin}, settings, nil
}

func (p *program) variable(name string) string {
	for _, assignment := range slices.Backward(p.Environment) {
		if value, found := strings.CutPrefix(assignment, name+"="); found {
			return value
		}
	}
	return ""
}
