package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
)

var (
	//go:embed html/page.html
	pageHTML string
	//go:embed html/page.css
	pageCSS string
	//go:embed html/page.js
	pageJS string
)

// pageData is what the page's script shows. Strings repeat a great deal across a catalog, so findings
// and edges refer to them by index.
type pageData struct {
	Title   string          `json:"title"`
	Tally   string          `json:"tally"`
	Newest  int             `json:"newestKubernetes"`
	Rules   map[string]Rule `json:"rules"`
	Skipped []string        `json:"skipped"`
	Inputs  []pageInput     `json:"inputs"`
	Strings []string        `json:"strings"`
	indexes map[string]int
}

type pageInput struct {
	Folder     string              `json:"folder"`
	Name       string              `json:"name"`
	Package    string              `json:"package"`
	Version    string              `json:"version,omitempty"`
	Kind       finding.Kind        `json:"kind"`
	HeadOf     []string            `json:"headOf,omitempty"`
	Edges      []finding.Edge      `json:"edges,omitempty"`
	Kubernetes *finding.Kubernetes `json:"kubernetes,omitempty"`
	OLMv1      *finding.Readiness  `json:"olmV1,omitempty"`
	Failures   []string            `json:"failures,omitempty"`
	// Each finding is rule, severity, impact and help, then a row of fields for its own place and for each related one.
	Findings [][]int `json:"findings"`
}

func (d *pageData) index(text string) int {
	index, known := d.indexes[text]
	if !known {
		index, d.indexes[text] = len(d.Strings), len(d.Strings)
		d.Strings = append(d.Strings, Plain(text))
	}
	return index
}

// place is message, folder, file, line, excerpt, and the start and length of the marked text.
func (d *pageData) place(message, folder string, at finding.Location) []int {
	return []int{d.index(message), d.index(folder), d.index(at.File), at.Line, d.index(at.Excerpt), max(at.Column-1-at.ExcerptOffset, 0), max(at.EndColumn-at.Column, 1)}
}

// HTML writes one page that needs no other file. The findings are data for its script, which only ever
// sets them as text, and its content security policy allows no other script.
func HTML(w io.Writer, report *finding.Report, o Options) error {
	data := &pageData{
		Title: Plain(report.Catalog), Tally: tally(report), Newest: int(kube.Newest), Rules: map[string]Rule{}, Skipped: skipLines(report),
		Inputs: []pageInput{}, indexes: map[string]int{},
	}
	for i := range report.Results {
		result := &report.Results[i]
		input := pageInput{
			Folder: Plain(result.Folder()), Name: Plain(cmp.Or(result.Name, result.Path)), Package: Plain(cmp.Or(result.Package, result.Path)), Version: result.Version, Kind: result.Kind,
			HeadOf: result.HeadOf, Edges: result.Edges, Kubernetes: result.Kubernetes, OLMv1: result.OLMv1, Findings: [][]int{},
		}
		for _, failure := range result.Failures {
			input.Failures = append(input.Failures, Plain(describeFailure(failure)))
		}
		for j := range result.Findings {
			found := &result.Findings[j]
			data.Rules[found.Rule] = o.Rules[found.Rule]
			row := append([]int{data.index(found.Rule), data.index(string(found.Severity)), data.index(string(found.Impact)), data.index(found.Help)}, data.place(found.Message, "", found.Location)...)
			for _, related := range found.Related {
				row = append(row, data.place(related.Message, related.Path, related.Location)...)
			}
			input.Findings = append(input.Findings, row)
		}
		data.Inputs = append(data.Inputs, input)
	}
	// The encoder escapes <, > and &, so the data cannot end its element.
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	digest := func(source string) string {
		sum := sha256.Sum256([]byte(source))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	_, err = strings.NewReplacer("{{style}}", pageCSS, "{{script}}", pageJS, "{{style-digest}}", digest(pageCSS), "{{script-digest}}", digest(pageJS),
		"{{data}}", string(withoutLoggingCommands(encoded))).WriteString(w, pageHTML)
	return err
}
