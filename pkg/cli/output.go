package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bundlevet/bundlevet/pkg/atomicfile"
	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/report"
	"github.com/bundlevet/bundlevet/pkg/source"
	"github.com/bundlevet/bundlevet/pkg/words"
	"github.com/bundlevet/bundlevet/validators/kubelinter"
)

// output is a format and the file that it goes to. No file means standard output.
type output struct{ format, file string }

func formatNames() []string { return slices.Sorted(maps.Keys(report.Formats)) }

// outputsOf pairs formats with files. Those without one of their own take the --output files in order,
// and one may be left for standard output.
func outputsOf(settings *config.Merged) ([]output, error) {
	formats, files := settings.Format, settings.Output
	if len(formats) == 0 {
		formats = []string{"text"}
	}
	outputs, taken := make([]output, len(formats)), map[string]bool{}
	for i, entry := range formats {
		format, file, named := strings.Cut(entry, "=")
		if !named && len(files) > 0 {
			file, files = files[0], files[1:]
		}
		if file == "-" {
			file = ""
		}
		switch _, known := report.Formats[format]; {
		case !known:
			return nil, source.Usagef("there is no format %q%s", format, cmp.Or(words.Hint(format, formatNames()), "; the formats are "+strings.Join(formatNames(), ", ")))
		case taken[filepath.Clean(file)]:
			return nil, source.Usagef("two formats would go to %s; give each its own file, as in --format sarif=out.sarif", cmp.Or(file, "standard output"))
		case file != "" && !isFolder(filepath.Dir(file)) || isFolder(file):
			return nil, source.Usagef("%s cannot be written: it is a folder, or its folder does not exist", file)
		}
		taken[filepath.Clean(file)], outputs[i] = true, output{format, file}
	}
	if len(files) > 0 {
		return nil, source.Usagef("--output %s has no format", files[0])
	}
	return outputs, nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func (p *program) write(checked *bundlevet.Outcome) error {
	outputs, err := outputsOf(checked.Settings)
	if err != nil {
		return err
	}
	options := report.Options{FailOn: checked.Settings.FailOn, Version: Version(), Rules: map[string]report.Rule{}, Locate: repositoryPaths(), LinterChecks: linterChecks}
	for i := range checked.Rules {
		described := &checked.Rules[i]
		options.Rules[described.ID] = report.Rule{Summary: described.Summary, Why: described.Why, Remedy: described.Remedy}
	}
	// Files come first, since a closed pipe on standard output ends the process.
	slices.SortStableFunc(outputs, func(a, b output) int { return cmp.Compare(b.file, a.file) })
	for _, each := range outputs {
		options.Color = each.file == "" && isTerminal(p.Stdout) && p.variable("NO_COLOR") == "" && p.variable("TERM") != "dumb"
		var written bytes.Buffer
		err := report.Formats[each.format](&written, checked.Report, options)
		if err == nil && each.file != "" {
			err = atomicfile.Write(each.file, written.Bytes())
		} else if err == nil {
			_, err = p.Stdout.Write(written.Bytes())
		}
		if err != nil {
			return fmt.Errorf("the %s report: %w", each.format, err)
		}
	}
	return nil
}

// repositoryPaths returns a function that makes a path relative to its repository's root or, outside any,
// to the working folder.
func repositoryPaths() func(string) string {
	roots := map[string]string{}
	here := sync.OnceValue(func() string {
		// Without a working folder, paths stay as they are.
		folder, _ := os.Getwd()
		return folder
	})
	return func(name string) string {
		absolute := filepath.Clean(name)
		if !filepath.IsAbs(name) {
			absolute = filepath.Join(here(), name)
		}
		folder := filepath.Dir(absolute)
		if _, known := roots[folder]; !known {
			// The files of an image are in no repository.
			if roots[folder] = here(); isFolder(folder) {
				roots[folder] = cmp.Or(source.RepositoryRoot(folder), here())
			}
		}
		if relative, err := filepath.Rel(roots[folder], absolute); err == nil && filepath.IsLocal(relative) {
			return filepath.ToSlash(relative)
		}
		return filepath.ToSlash(absolute)
	}
}

func linterChecks() (map[string]report.Rule, error) {
	upstream, err := kubelinter.Upstream()
	checks := map[string]report.Rule{}
	for _, check := range upstream {
		checks[check.Name] = report.Rule{Summary: check.Description, Remedy: check.Remediation}
	}
	return checks, err
}
