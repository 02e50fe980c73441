package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Line    int          `xml:"line,attr,omitempty"`
	Failure *junitDetail `xml:"failure"`
	Error   *junitDetail `xml:"error"`
	Skipped *junitDetail `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each input, and a case for each finding. One below --fail-on passes, with its text as output.
func JUnit(w io.Writer, report *finding.Report, o Options) error {
	all := junitSuites{junitCounts: junitCounts{Name: "bundlevet"}}
	for i := range report.Results {
		suite := junitSuiteOf(&report.Results[i], o)
		all.Tests, all.Failures, all.Errors, all.Skipped = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors, all.Skipped+suite.Skipped
		all.Suites = append(all.Suites, suite)
	}
	encoded, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	}
	return err
}

func junitSuiteOf(result *finding.Result, o Options) junitSuite {
	class := Plain(cmp.Or(result.Name, result.Path))
	suite := junitSuite{junitCounts: junitCounts{Name: Plain(result.Path), Errors: len(result.Failures), Skipped: len(result.Skipped)}}
	for i := range result.Findings {
		each := located{&result.Findings[i], result}
		file := Plain(o.repositoryPath(each.file()))
		entry := junitCase{Name: Plain(each.Rule + " at " + place(each.File, each.Location)), Class: class, File: file, Line: each.Line}
		detail := place(lineStart(file), each.Location) + ": " + string(each.Severity) + ": " + each.withDetail(o)
		if each.Severity.Reaches(cmp.Or(o.FailOn, string(finding.Error))) {
			entry.Failure = &junitDetail{Message: Plain(each.Message), Type: string(each.Impact), Text: detail}
			suite.Failures++
		} else {
			entry.Output = detail
		}
		suite.Cases = append(suite.Cases, entry)
	}
	for _, failure := range result.Failures {
		suite.Cases = append(suite.Cases, junitCase{Name: Plain(cmp.Or(failure.Rule, "bundlevet")), Class: class, Error: &junitDetail{Message: Plain(failure.Message)}})
	}
	if len(suite.Cases) == 0 {
		suite.Cases = append(suite.Cases, junitCase{Name: "no findings", Class: class})
	}
	for _, skip := range result.Skipped {
		suite.Cases = append(suite.Cases, junitCase{Name: Plain(skip.Rule), Class: class, Skipped: &junitDetail{Message: Plain(skip.Reason)}})
	}
	suite.Tests = len(suite.Cases)
	return suite
}
