package validators_test

import (
	"flag"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

var update = flag.Bool("update", false, "write what the rules report into their archives")

func archiveOf(ruleID string) string {
	return filepath.Join(fixture.Testdata(), "rules", ruleID+".txtar")
}

// TestRules runs each rule's archive. A case named bad... must get a finding of the rule, and one named
// good... none. Errors of other rules are expected too, so that one cause is seen to give one finding.
func TestRules(t *testing.T) {
	for _, each := range bundlevet.Rules() {
		t.Run(each.ID, func(t *testing.T) {
			cases, err := fixture.ReadArchive(archiveOf(each.ID))
			fixture.Must(t, err)
			kinds := map[bool]bool{}
			for i := range cases {
				bad := strings.HasPrefix(cases[i].Name, "bad")
				kinds[bad] = true
				t.Run(cases[i].Name, func(t *testing.T) { runCase(t, each, &cases[i], bad) })
			}
			if len(kinds) != 2 {
				t.Error("a rule needs a failing case and a passing one")
			}
			if *update {
				rewrite(t, archiveOf(each.ID), cases)
			}
		})
	}
}

func runCase(t *testing.T, tested rule.Rule, c *fixture.Case, bad bool) {
	args := c.Enter(t)
	if tested.OptIn {
		args = append(args, "--enable", tested.ID)
	}
	checked := fixture.Report(t, args...)
	var got strings.Builder
	count, others := 0, map[string]bool{}
	for _, result := range checked.Results {
		for _, failure := range result.Failures {
			t.Errorf("failure: %+v", failure)
		}
		for _, found := range result.Findings {
			if found.Rule == tested.ID {
				count++
				got.WriteString(describe(&result, found))
			} else if found.Severity == finding.Error && !slices.ContainsFunc(bundlevet.Rules(), func(r rule.Rule) bool { return r.ID == found.Rule && len(r.Profiles) > 0 }) {
				others[found.Rule] = true
			}
		}
	}
	for _, other := range slices.Sorted(maps.Keys(others)) {
		fmt.Fprintf(&got, "also %s\n", other)
	}
	if bad != (count > 0) {
		t.Errorf("the rule has %d findings:\n%s", count, &got)
	}
	if *update {
		c.Want = got.String()
	} else if got.String() != c.Want {
		t.Errorf("got:\n%s\nwant:\n%s", &got, c.Want)
	}
}

func describe(result *finding.Result, found finding.Finding) string {
	text := fmt.Sprintf("%s %s %s:%d:%d\n  %s\n", found.Severity, found.Impact, strings.TrimPrefix(result.FilePath(found.Location), fixture.Input+"/"), found.Line, found.Column, found.Message)
	if found.Excerpt != "" {
		text += "  | " + strings.TrimSpace(found.Excerpt) + "\n"
	}
	for _, related := range found.Related {
		text += fmt.Sprintf("  see %s:%d: %s\n", strings.TrimPrefix(result.RelatedPath(related), fixture.Input+"/"), related.Line, related.Message)
	}
	if found.Fix != nil {
		text += "  fix: " + strings.Join(strings.Fields(fmt.Sprint(found.Fix.Action, " ", found.Fix.Field.Last(), " ", found.Fix.Value)), " ") + "\n"
	}
	return text
}

func rewrite(t *testing.T, name string, cases []fixture.Case) {
	archive := &txtar.Archive{}
	for _, c := range cases {
		archive.Files = append(archive.Files, txtar.File{Name: c.Name, Data: []byte(c.Script)})
		for _, file := range c.Files {
			archive.Files = append(archive.Files, txtar.File{Name: c.Name + "/" + file.Name, Data: file.Data})
		}
		if c.Want != "" {
			archive.Files = append(archive.Files, txtar.File{Name: c.Name + fixture.WantSuffix, Data: []byte(c.Want)})
		}
	}
	fixture.Write(t, name, string(txtar.Format(archive)))
}

func TestRuleSetIsSound(t *testing.T) {
	ids := map[string]bool{}
	for _, each := range bundlevet.Rules() {
		if err := each.Validate(); err != nil || ids[each.ID] {
			t.Errorf("%s: repeated, or invalid: %v", each.ID, err)
		}
		ids[each.ID] = true
		for _, sentence := range []string{each.Summary, each.Why, each.Remedy} {
			if !strings.HasSuffix(sentence, ".") {
				t.Errorf("%s: %q is not a sentence", each.ID, sentence)
			}
		}
	}
	// This also catches a rule whose file Go leaves out for its name, such as one that ends in _linux.
	archives, err := filepath.Glob(archiveOf("*/*"))
	fixture.Must(t, err)
	for _, name := range archives {
		if id := filepath.Base(filepath.Dir(name)) + "/" + strings.TrimSuffix(filepath.Base(name), ".txtar"); !ids[id] {
			t.Errorf("%s belongs to no rule", name)
		}
	}
}

func TestBasesHaveNoErrors(t *testing.T) {
	for _, base := range []string{"bundle", "webhooks", "manifests", "tree", "catalog"} {
		for _, generation := range []string{"v0", "v1"} {
			t.Run(base+"/"+generation, func(t *testing.T) {
				checked := fixture.Report(t, append(fixture.Enter(t, "use "+base), "--olm", generation)...)
				for _, result := range checked.Results {
					for _, found := range result.Findings {
						if found.Rule != "kubelinter/non-isolated-pod" {
							t.Errorf("%s: %s", found.Rule, found.Message)
						}
					}
				}
			})
		}
	}
}

// TestObservedVerdicts holds us to what OLM v0.38.0 did with each bundle on Kubernetes 1.34.3.
func TestObservedVerdicts(t *testing.T) {
	cases, err := fixture.ReadArchive(filepath.Join(fixture.Testdata(), "observed.txtar"))
	fixture.Must(t, err)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			verdict, files, _ := strings.Cut(strings.TrimSpace(c.Want), " ")
			var blocking []finding.Finding
			for _, found := range fixture.Report(t, append(c.Enter(t), "--kube-version", "1.34")...).Results[0].Findings {
				if found.Impact == finding.Install || found.Impact == finding.Upgrade {
					blocking = append(blocking, found)
				}
			}
			atFault := slices.ContainsFunc(blocking, func(found finding.Finding) bool {
				return found.Line > 0 && slices.Contains(strings.Fields(files), found.File)
			})
			if verdict == "installs" && len(blocking) > 0 || verdict != "installs" && !atFault {
				t.Errorf("the cluster's verdict is %q, but the blocking findings are %+v", c.Want, blocking)
			}
		})
	}
}
