package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// GitHub refuses a comment of more than 65,536 characters.
const (
	maxMarkdownRows  = 50
	maxMarkdownBytes = 45_000
	maxMarkdownCell  = 400
)

// markdownEscapes also breaks up what GitHub would turn into a mention, a reference or a link.
var markdownEscapes = sync.OnceValue(func() *strings.Replacer {
	const invisible = "&#8203;"
	pairs := []string{"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@" + invisible, "#", "#" + invisible, "://", ":" + invisible + "//", "www.", "www" + invisible + "."}
	for _, special := range "\\`*_[]|~!$" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...)
})

func inMarkdown(text string) string {
	if utf8.RuneCountInString(text) > maxMarkdownCell {
		text = fmt.Sprintf("%.*s...", maxMarkdownCell, text)
	}
	return markdownEscapes().Replace(Plain(text))
}

// Markdown writes a summary that fits in a pull-request comment: errors first, and the rest counted.
func Markdown(w io.Writer, report *finding.Report, o Options) error {
	const mostFailures = 5
	var page strings.Builder
	fmt.Fprintf(&page, "### bundlevet\n\n**%s.**\n", inMarkdown(tally(report)))
	failures := 0
	for i := range report.Results {
		for _, failure := range report.Results[i].Failures {
			if failures++; failures <= mostFailures {
				fmt.Fprintf(&page, "\nCould not finish %s\n", inMarkdown(report.Results[i].Path+": "+describeFailure(failure)))
			}
		}
	}
	findings := slices.SortedStableFunc(slices.Values(everyFinding(report)), func(a, b located) int { return cmp.Or(errorsFirst(a, b), headsFirst(a, b)) })
	if len(findings) > 0 {
		page.WriteString("\n| Severity | Rule | Where | Finding |\n|---|---|---|---|\n")
	}
	for i, each := range findings {
		if i == maxMarkdownRows || page.Len() > maxMarkdownBytes {
			fmt.Fprintf(&page, "\nAnd %d more; `--format html` lists them all.\n", len(findings)-i)
			break
		}
		fmt.Fprintf(&page, "| %s | %s | %s | %s<br>%s |\n", each.Severity, inMarkdown(each.Rule),
			inMarkdown(place(o.repositoryPath(each.file()), each.Location)), inMarkdown(asSentence(each.Message)), inMarkdown(each.Help))
	}
	skips := skipLines(report)
	for _, line := range append(skips[:min(len(skips), 3)], readinessLine(report)) {
		if line != "" {
			fmt.Fprintf(&page, "\n%s.\n", inMarkdown(strings.ToUpper(line[:1])+line[1:]))
		}
	}
	_, err := io.WriteString(w, page.String())
	return err
}
