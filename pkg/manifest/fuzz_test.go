package manifest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

func addSeeds(f *testing.F) {
	names, err := filepath.Glob("../../testdata/webhooks/*/*.yaml")
	if err != nil || len(names) == 0 {
		f.Fatal("no seeds", err)
	}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	for _, text := range []string{"a: &x {b: 1}\nc:\n  <<: *x\n  on: |\n    [{\"d\": 2}]\n", "\ufeffa: 1\r\n---\r\nb: 'é'\r\n", `{"a": [1, {"b": "\/"}]} {"c": null}`} {
		f.Add([]byte(text))
	}
	// Each of these looks like a passage, and most are not.
	for _, text := range []string{
		"  properties:\n    a:\n      properties:\n        b: |+\n          c\n\n    d: 1\n",
		"  env:\n  - a\n  -\n    b: 1\n  icon:\n  e: 1\n",
		"  env:\n  - a\n# comment\n   - b\n",
		"  a: \"x\n  properties:\n    b: 1\"\n",
		"  a: |2\n    properties:\n      b: 1\n",
		"  a: {\n  properties:\n    b: 1\n  }\n",
		"  properties:\n      a: 1\n    b: 2\n",
		"  properties:\n    a: 1\n  properties:\n    b: 2\n",
		"  description: \"a\n    env:\n     b\"\n  alm-examples: '[\n  ]'\n",
		"  description: a\n    b\n\n  alm-examples: c\n  d: 1\n",
		"  <<:\n    env:\n    - a\n  description: |\n    env:\n     x\n",
	} {
		f.Add([]byte("openAPIV3Schema:\n" + text))
	}
}

// FuzzPassages holds the parse in passages to the library's parse of the whole, in values and in positions.
func FuzzPassages(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, document := range Parse("file", data).Documents {
			if !document.inPassages || document.root == nil {
				continue
			}
			want, err := kubeyaml.YAMLToJSONStrict(document.Source)
			// The library picks at random between two keys that become the same text, such as 1 and "1".
			if err != nil || !bytes.Equal(document.root.JSON, want) && isRepeatable(document.Source, want) {
				t.Fatalf("got %s, want %s, %v", document.root.JSON, want, err)
			}
			if got, want := places(document.lay().whole()), places(newLayout(document.Source, false, false).root); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func isRepeatable(source, first []byte) bool {
	for range 200 {
		if again, _ := kubeyaml.YAMLToJSONStrict(source); !bytes.Equal(again, first) {
			return false
		}
	}
	return true
}

func places(root *yaml.Node) (all []string) {
	walkNodes(root, "", func(parent Path, key, value *yaml.Node) {
		if key != nil {
			all = append(all, fmt.Sprint(parent, key.Value, key.Line, key.Column))
		}
		if value.Value != "" {
			all = append(all, fmt.Sprint(parent, value.Value, value.Line, value.Column))
		}
	})
	return all
}

// FuzzLocate looks up every field, and a step beyond it.
func FuzzLocate(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		file, last := Parse("file", data), lineBreaks(data)+1
		check := func(at finding.Location) {
			if file.Locate(&at); at.Line < 1 || at.Line > last || at.Column < 1 || !utf8.ValidString(at.Excerpt) {
				t.Fatalf("%+v is not in a file of %d lines", at, last)
			}
		}
		for _, document := range file.Documents {
			if document.Problem != nil {
				check(document.Problem.At(file.Name))
			}
		}
		for _, object := range file.Objects() {
			walkNodes(newLayout(object.Document.Source, object.Document.isJSON, false).root, "", func(parent Path, key, _ *yaml.Node) {
				if key != nil {
					check(object.At(parent.Key(keyText(key))))
					check(object.At(parent.Key(keyText(key)).Index(0).Key("spec")))
				}
			})
		}
	})
}

func TestGeneratedFilesAreParsedInPassages(t *testing.T) {
	data, err := os.ReadFile("../../testdata/bundle/manifests/tools.example.com_widgets.yaml")
	if err != nil || !Parse("file", data).Documents[0].inPassages {
		t.Errorf("the CRD was parsed whole: %v", err)
	}
}
