package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// MaxSavedBytes is the largest saved report that is read.
const MaxSavedBytes = 1 << 30

// JSON writes the whole report. Equal runs give equal bytes.
func JSON(w io.Writer, report *finding.Report, _ Options) error { return writeJSON(w, report) }

func writeJSON[T any](w io.Writer, value T) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(withoutLoggingCommands(encoded.Bytes()))
	return err
}

// withoutLoggingCommands escapes what a CI runner or a terminal would act on if the JSON were printed.
// The value is unchanged.
func withoutLoggingCommands(encoded []byte) []byte {
	for _, sequence := range []string{"##[", "##vso[", "\u009b"} {
		if bytes.Contains(encoded, []byte(sequence)) {
			first, size := utf8.DecodeRuneInString(sequence)
			encoded = bytes.ReplaceAll(encoded, []byte(sequence), fmt.Appendf(nil, `\u%04x%s`, first, sequence[size:]))
		}
	}
	return encoded
}

// Read reads a report that JSON wrote. name is for errors.
func Read(name string, data []byte) (*finding.Report, error) {
	saved := &finding.Report{}
	if err := manifest.DecodeSaved(name, data, saved); err != nil {
		return nil, err
	}
	if saved.Version != finding.FormatVersion || saved.Results == nil {
		return nil, fmt.Errorf("%s is not a report of version %d; write it with --format json", name, finding.FormatVersion)
	}
	for i := range saved.Results {
		saved.Results[i].Kind = cmp.Or(saved.Results[i].Kind, finding.KindBundle)
		for _, found := range saved.Results[i].Findings {
			if found.Severity != finding.Error && found.Severity != finding.Warning {
				return nil, fmt.Errorf("%s: a finding of %s has the severity %q", name, saved.Results[i].Path, found.Severity)
			}
		}
		saved.Results[i].Tidy()
	}
	return saved, nil
}
