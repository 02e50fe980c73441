package main

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/bundlevet"
)

func pages(t *testing.T) []string {
	names, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	fixture.Must(t, err)
	return append(names, filepath.Join(repository, "README.md"))
}

// withExamples returns a repository that holds a copy of the examples and the base inputs.
func withExamples(t *testing.T) string {
	folder := t.TempDir()
	fixture.Must(t, os.Mkdir(filepath.Join(folder, ".git"), 0o755))
	for _, name := range []string{"examples", "testdata/bundle", "testdata/catalog", "testdata/manifests"} {
		fixture.Must(t, os.CopyFS(filepath.Join(folder, name), os.DirFS(filepath.Join(repository, name))))
	}
	return folder
}

// TestDocsShowTrueOutput runs each command of a console block, and compares what it prints.
func TestDocsShowTrueOutput(t *testing.T) {
	ran := 0
	for _, page := range pages(t) {
		for _, block := range regexp.MustCompile("(?s)```console(\n.*?)```").FindAllStringSubmatch(fixture.Read(t, page), -1) {
			folder := withExamples(t)
			for _, shown := range strings.Split(block[1], "\n$ ")[1:] {
				line, want, _ := strings.Cut(shown, "\n")
				if got, _ := shell(t, folder, line); strings.TrimSpace(got) != strings.TrimSpace(want) {
					t.Errorf("%s: %s prints:\n%s", filepath.Base(page), line, got)
				}
				ran++
			}
		}
	}
	if ran == 0 {
		t.Error("the docs show no command")
	}
}

func TestDocsNameWhatExists(t *testing.T) {
	families, known := []string{}, map[string]bool{"config/invalid": true}
	for _, each := range bundlevet.Rules() {
		known[each.ID], families = true, append(families, path.Dir(each.ID))
	}
	ruleID := regexp.MustCompile("`((?:" + strings.Join(slices.Compact(families), "|") + ")/[a-z0-9-]+)`")
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for _, page := range pages(t) {
		if filepath.Base(page) == "rules.md" {
			continue
		}
		text := fixture.Read(t, page)
		for _, match := range ruleID.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(repository, match[1])); err != nil && !known[match[1]] {
				t.Errorf("%s: there is no rule %s", filepath.Base(page), match[1])
			}
		}
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), match[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			}
		}
	}
}

// TestSnippets runs the command in each CI snippet on a bundle with an error.
func TestSnippets(t *testing.T) {
	read := func(name string, into any) {
		fixture.Must(t, yaml.Unmarshal([]byte(fixture.Read(t, filepath.Join(repository, name))), into))
	}
	var (
		gitlab struct{ Bundlevet struct{ Script []string } }
		tekton struct {
			Spec struct{ Steps []struct{ Args []string } }
		}
		action struct {
			Runs struct{ Steps []struct{ Run string } }
		}
		hooks []struct{ Entry string }
	)
	read("examples/ci/gitlab-ci.yml", &gitlab)
	read("examples/ci/tekton-task.yaml", &tekton)
	read("action.yml", &action)
	read(".pre-commit-hooks.yaml", &hooks)
	for name, snippet := range map[string]struct{ line, leaves string }{
		"GitLab":     {gitlab.Bundlevet.Script[0], "bundlevet.xml"},
		"Tekton":     {"bundlevet " + strings.Replace(strings.Join(tekton.Spec.Steps[0].Args, " "), "$(params.bundle)", "bundle", 1), ""},
		"pre-commit": {hooks[0].Entry + " bundle/" + fixture.CRDFile + " bundle/metadata/annotations.yaml", ""},
		"GitHub":     {"mkdir bundlevet-bin; ln -s $(command -v bundlevet) bundlevet-bin; set -e; " + action.Runs.Steps[len(action.Runs.Steps)-1].Run, "summary.md"},
	} {
		folder := filepath.Join(withExamples(t), "examples")
		output, status := shell(t, folder, snippet.line, "RUNNER_TEMP="+folder, "GITHUB_STEP_SUMMARY=summary.md", "COMMAND=check", "INPUT=bundle", "SARIF=out.sarif")
		if status != 1 || strings.Count(output, "volumeMounts[0].name") != 1 {
			t.Errorf("%s: status %d:\n%s", name, status, output)
		}
		if snippet.leaves != "" && !strings.Contains(fixture.Read(t, filepath.Join(folder, snippet.leaves)), "workload/invalid") {
			t.Errorf("%s: %s lacks the finding", name, snippet.leaves)
		}
	}
}
