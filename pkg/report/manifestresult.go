package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	sdkerrors "github.com/operator-framework/api/pkg/validation/errors"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// ManifestResult returns a result in operator-framework's form. operator-sdk shows only Field and Detail,
// so those carry the place, the remedy and the rule. What reaches failOn is an error.
func ManifestResult(result *finding.Result, failOn string) sdkerrors.ManifestResult {
	converted := sdkerrors.ManifestResult{Name: cmp.Or(result.Name, result.Path), Errors: []sdkerrors.Error{}, Warnings: []sdkerrors.Error{}}
	for _, found := range result.Findings {
		entry := sdkerrors.Error{Type: sdkerrors.ErrorFailedValidation, Level: sdkerrors.LevelWarn, Field: Plain(found.File)}
		if found.Line > 0 {
			entry.Field += ":" + strconv.Itoa(found.Line)
		}
		entry.Detail = Plain(fmt.Sprintf("%s %s [%s]", asSentence(found.Message), found.Help, found.Rule))
		if found.Severity.Reaches(cmp.Or(failOn, string(finding.Error))) {
			entry.Level = sdkerrors.LevelError
		}
		converted.Add(entry)
	}
	for _, failure := range result.Failures {
		converted.Add(sdkerrors.NewError(sdkerrors.ErrorFailedValidation, Plain("bundlevet could not finish: "+describeFailure(failure)), Plain(result.Path), nil))
	}
	return converted
}

func asSentence(message string) string {
	if strings.HasSuffix(message, "?") || strings.HasSuffix(message, ".") {
		return message
	}
	return message + "."
}

// ManifestResults writes one ManifestResult for each input, one after the other.
func ManifestResults(w io.Writer, report *finding.Report, o Options) error {
	for i := range report.Results {
		if err := writeJSON(w, ManifestResult(&report.Results[i], o.FailOn)); err != nil {
			return err
		}
	}
	return nil
}
