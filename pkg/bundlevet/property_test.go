package bundlevet_test

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v3"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// restyle shuffles keys, and picks flow or block style, quotes and comments at random.
func restyle(random *rand.Rand, node *yaml.Node) {
	switch {
	case node.Kind == yaml.MappingNode:
		random.Shuffle(len(node.Content)/2, func(i, j int) {
			entries := node.Content
			entries[2*i], entries[2*i+1], entries[2*j], entries[2*j+1] = entries[2*j], entries[2*j+1], entries[2*i], entries[2*i+1]
		})
		if random.IntN(8) == 0 {
			node.Style = yaml.FlowStyle
		} else if len(node.Content) > 0 && random.IntN(8) == 0 {
			node.Content[0].HeadComment = "properties: a comment"
		}
	case node.Tag == "!!str":
		node.Style = []yaml.Style{node.Style, node.Style, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle}[random.IntN(4)]
	}
	for _, child := range node.Content {
		restyle(random, child)
	}
}

func TestOrderAndStyleChangeNoFinding(t *testing.T) {
	fixture.Enter(t, "use webhooks\n"+faulty)
	want := findings(t, fixture.Input, -1)
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 0))
		fixture.Enter(t, "use webhooks\n"+faulty)
		rewrite(t, bundleFiles, func(text string) string {
			var (
				root    yaml.Node
				written strings.Builder
			)
			fixture.Must(t, yaml.Unmarshal([]byte(text), &root))
			restyle(random, &root)
			encoder := yaml.NewEncoder(&written)
			encoder.SetIndent(2 + random.IntN(3))
			fixture.Must(t, errors.Join(encoder.Encode(&root), encoder.Close()))
			return written.String()
		})
		if got := findings(t, fixture.Input, -1); !slices.Equal(got, want) {
			t.Errorf("seed %d: got %q\nwant %q", seed, got, want)
		}
	}
}

func TestJobsChangeNoByte(t *testing.T) {
	fixture.Enter(t, "use tree\nset 0.2.0/csv $deployment.spec.selector.matchLabels.control-plane controller-manager\nset 0.3.0/crd $spec.properties.color.maxLength 3")
	fixture.Must(t, fixture.WriteTree("input/other", 12))
	for _, args := range [][]string{{"audit", "input"}, append([]string{"check"}, fixture.Versions("input/widget-operator", 3)...)} {
		want, _, _ := fixture.Run("", append(args, "--format", "json", "--jobs", "1")...)
		for _, jobs := range []string{"2", "7", "32"} {
			if got, _, _ := fixture.Run("", append(args, "--format", "json", "--jobs", jobs)...); got != want || !strings.Contains(got, "examples/invalid") {
				t.Errorf("%s with %s jobs: got %s\nwant %s", args[0], jobs, got, want)
			}
		}
	}
}

func TestACrashFailsTheRunAndSparesTheRest(t *testing.T) {
	fixture.Enter(t, faulty)
	crashing := rule.Rule{ID: "own/crash", Impact: finding.Advice, Remedy: "None.", Check: rule.OnCSV(func(*rule.Pass, *bundle.CSV) { panic("broken") })}
	checked, err := bundlevet.New(bundlevet.Options{Rules: []rule.Rule{crashing}}).Check(t.Context(), fixture.Input)
	fixture.Must(t, err)
	if result := checked.Results[0]; len(result.Failures) != 1 || result.Failures[0].Rule != crashing.ID || checked.Summary.Errors == 0 {
		t.Errorf("got %+v", result)
	}
}

// FuzzBundle replaces one file of a bundle. No rule may crash, and every finding must be complete.
func FuzzBundle(f *testing.F) {
	validator, base := bundlevet.New(bundlevet.Options{}), map[string][]byte{}
	for i, name := range bundleFiles {
		base[name] = []byte(fixture.Read(f, filepath.Join(fixture.Testdata(), "webhooks", name)))
		f.Add(uint8(i), base[name])
	}
	f.Add(uint8(3), []byte("dependencies:\n- type: olm.package\n  value: {packageName: a, version: '>1.0.0'}\n"))
	f.Add(uint8(4), []byte(fixture.Read(f, filepath.Join(fixture.Testdata(), "manifests", "network.yaml"))))
	names := append(slices.Clone(bundleFiles), "metadata/dependencies.yaml", "manifests/other.yaml")
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		files := fstest.MapFS{}
		for name, original := range base {
			files[name] = &fstest.MapFile{Data: original}
		}
		files[names[int(which)%len(names)]] = &fstest.MapFile{Data: data}
		result, err := validator.Validate(t.Context(), files)
		if err != nil || len(result.Failures) > 0 {
			t.Fatal(err, result.Failures)
		}
		for _, found := range result.Findings {
			if found.Message == "" || found.Help == "" || files[found.File] != nil && found.Line < 1 {
				t.Fatalf("incomplete: %+v", found)
			}
		}
	})
}
