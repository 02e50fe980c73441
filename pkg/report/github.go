package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub writes workflow commands that annotate a pull request. Errors come first, since GitHub shows only a few.
func GitHub(w io.Writer, report *finding.Report, o Options) error {
	t := terminal{Writer: bufio.NewWriter(w)}
	for i := range report.Results {
		for _, failure := range report.Results[i].Failures {
			t.linef("::error title=bundlevet could not finish::%s", commandData.Replace(Plain(report.Results[i].Path+": "+describeFailure(failure))))
		}
	}
	for _, each := range slices.SortedStableFunc(slices.Values(everyFinding(report)), errorsFirst) {
		properties := "file=" + commandProperty.Replace(Plain(o.repositoryPath(each.file())))
		if each.Line > 0 {
			properties += fmt.Sprintf(",line=%d,col=%d,endColumn=%d", each.Line, each.Column, max(each.EndColumn-1, each.Column))
		}
		t.linef("::%s %s,title=%s::%s", each.Severity, properties, commandProperty.Replace(Plain(each.Rule)), commandData.Replace(each.withDetail(o)))
	}
	t.linef("%s", Plain(tally(report)))
	return t.Flush()
}
