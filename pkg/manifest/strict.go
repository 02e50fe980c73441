package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Where returns file:line:column for one of the object's fields.
func (o *Object) Where(path Path) string {
	at := o.At(path)
	o.Document.Locate(&at)
	return fmt.Sprintf("%s:%d:%d", at.File, at.Line, at.Column)
}

// Errorf returns an error that starts with the place of one of the object's fields.
func (o *Object) Errorf(path Path, format string, args ...any) error {
	return fmt.Errorf("%s: %w", o.Where(path), fmt.Errorf(format, args...))
}

// ParseSettings parses one of the user's own files, such as a configuration or a policy, where any
// fault is an error rather than a finding.
func ParseSettings(name string, data []byte) ([]*Object, error) {
	text, err := Text(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	file := Parse(name, text)
	for _, document := range file.Documents {
		if problem := document.Problem; problem != nil {
			return nil, fmt.Errorf("%s:%d:%d: %s. %s", name, problem.Line, max(problem.Column, 1), problem.Message, problem.Remedy)
		}
		for _, key := range document.DuplicateKeys() {
			if !key.Identical {
				return nil, fmt.Errorf("%s:%d:%d: %s is set here and again below; keep one", name, key.Line, key.Column, key.Field)
			}
		}
	}
	return file.Objects(), nil
}

// ParseOneSetting is ParseSettings for a file of one document. It returns nil for an empty file.
func ParseOneSetting(name string, data []byte) (*Object, error) {
	objects, err := ParseSettings(name, data)
	switch {
	case err != nil || len(objects) == 0:
		return nil, err
	case len(objects) > 1:
		return nil, objects[1].Errorf("", "the file has a second document; merge it into the first")
	default:
		return objects[0], nil
	}
}

// Nested parses the YAML in the string at path, as a ConfigMap holds a file. If that is a literal block,
// lines in the result are those of the outer file.
func (o *Object) Nested(path Path) (*Object, error) {
	text, _ := o.Lookup(path).(string)
	at := o.At(path)
	o.Document.Locate(&at)
	inner, err := ParseOneSetting(o.File, []byte(strings.Repeat("\n", at.Line)+strings.TrimPrefix(text, "---")))
	if inner == nil && err == nil {
		err = o.Errorf(path, "%s is missing or empty", path)
	}
	return inner, err
}

// DecodeStrictly reads the object into target, and refuses unknown keys and values of the wrong type.
// A number where text belongs is taken as it is typed, so that 1.30 stays 1.30.
func (o *Object) DecodeStrictly(target any) error {
	for _, mismatch := range DecodeInto(o.Resource, target, ExactCase) {
		if !slices.Contains([]MismatchKind{NotAString, NullCollection}, mismatch.Kind) {
			return o.Errorf(mismatch.Field, "%s", o.Explain(mismatch))
		}
	}
	return nil
}

// DecodeSaved reads JSON that bundlevet wrote, and that an editor or a shell may have saved again since.
func DecodeSaved(name string, data []byte, target any) error {
	text, err := Text(data)
	if err == nil {
		err = json.Unmarshal(text, target)
	}
	var offset int64
	switch failure := err.(type) { //nolint:errorlint // Unmarshal wraps neither.
	case nil:
		return nil
	case *json.SyntaxError:
		offset = failure.Offset
	case *json.UnmarshalTypeError:
		offset, err = failure.Offset, fmt.Errorf("%s has the wrong type", cmp.Or(failure.Field, "the file"))
	}
	return fmt.Errorf("%s:%d: not the JSON that bundlevet writes: %w", name, 1+lineBreaks(text[:max(offset-1, 0)]), err)
}
