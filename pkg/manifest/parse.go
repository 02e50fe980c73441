package manifest

import (
	"bytes"
	"encoding/json"
	"errors"

	yamlv2 "go.yaml.in/yaml/v2"
	kubejson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// parse sets the document's value, or its Problem.
func (d *Document) parse() {
	if d.Problem != nil {
		return
	}
	if d.Problem = d.checkSourceLimits(); d.Problem != nil {
		return
	}
	convert := d.fromYAML
	if d.isJSON {
		convert = d.fromJSON
	}
	value, err := convert()
	switch {
	case err != nil:
		d.Problem = d.explain(err)
	case tooDeep(value):
		d.Problem = pastLimit(d.Line, "the document is nested more than %d levels deep", MaxDepth)
	case !bytes.Equal(value, []byte("null")):
		d.root = newResource(d, "", value)
	}
}

var errHiddenDocument = errors.New("hidden document")

func (d *Document) fromYAML() ([]byte, error) {
	// The splitter knows only LF, and the parser stops after one document, so the rest would vanish.
	if bytes.IndexByte(d.Source, '\r') >= 0 && bytes.Contains(d.Source, []byte("\r---")) {
		return nil, errHiddenDocument
	}
	if mayCut(d.Source) {
		if whole := cut(d.Source); whole != nil {
			if value, confirmed := whole.appendJSON(make([]byte, 0, len(d.Source)/2)); confirmed {
				d.inPassages = true
				return value, nil
			}
		}
	}
	value, err := yaml.YAMLToJSONStrict(d.Source)
	// Strictness only adds duplicate keys, which Kubernetes accepts: the last one wins.
	if repeated := new(*yamlv2.TypeError); errors.As(err, repeated) {
		d.repeatsKeys = true
		return yaml.YAMLToJSON(d.Source)
	}
	return value, err
}

// fromJSON gives JSON the form that converted YAML has: compact, with sorted and unique keys.
func (d *Document) fromJSON() ([]byte, error) {
	var value any
	duplicates, err := kubejson.UnmarshalStrict(d.Source, &value, kubejson.DisallowDuplicateFields)
	if err != nil {
		return nil, err
	}
	d.repeatsKeys = len(duplicates) > 0
	return json.Marshal(value)
}
