package fix_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/fix"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

func TestOnlyTheBytesConcernedChange(t *testing.T) {
	const owned = "      kind: Widget\n      version: v1\n      displayName: Widget\n"
	const affinity = "              nodeSelector:\n                node-role.kubernetes.io/infra: ''\n"
	for name, c := range map[string]struct {
		original, broken, want string
		unsafe                 bool
	}{
		"two parts":      {original: "1.30.0", broken: "1.30 # keep", want: `"1.30.0" # keep`},
		"prefix":         {original: "1.30.0", broken: "'v1.30.0'", want: "'1.30.0'"},
		"quotes":         {original: "value: info", broken: "value:   4.10 # keep", want: `value:   "4.10" # keep`},
		"quotes in flow": {original: "keywords:\n  - widget", broken: "keywords: [on, é, 1.0]", want: `keywords: ["on", é, "1.0"]`},
		"null":           {original: "  maturity: alpha\n", broken: "  labels: null\n"},
		"skip range":     {original: "support: Example Org", broken: "olm.skipRange: '>=v0.0.1 <v0.1.0'", want: "olm.skipRange: '>=0.0.1 <0.1.0'"},
		"repeated key":   {original: "  maturity: alpha\n", broken: "  maturity: alpha\n  maturity: alpha\n", want: "  maturity: alpha\n"},
		"repeated entry": {original: "                env:\n", broken: "                env:\n                - {name: A, value: b}\n                - {name: A, value: b}\n", want: "                env:\n                - {name: A, value: b}\n"},
		"description":    {original: owned + "      description: A pool of identical widgets.\n", broken: owned, want: "      description: Widget is a pool of identical widgets.\n" + owned},
		"kept affinity":  {original: "              containers:\n", broken: affinity + "              containers:\n", want: affinity + "              containers:\n"},
		"affinity":       {original: "              containers:\n", broken: affinity + "              containers:\n", want: "              containers:\n", unsafe: true},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			t.Run(fmt.Sprintf("%s/%q", name, lineEnd), func(t *testing.T) {
				fixture.Enter(t, "")
				file := filepath.Join(fixture.Input, fixture.CSVFile)
				base := fixture.Read(t, file)
				with := func(text string) string {
					return strings.ReplaceAll(strings.Replace(base, c.original, text, 1), "\n", lineEnd)
				}
				fixture.Write(t, file, with(c.broken))
				fixture.Must(t, os.Chmod(file, 0o640))
				for range 2 {
					stdout, stderr, status := fixture.Run("", "fix", fixture.Input, "--unsafe="+strconv.FormatBool(c.unsafe))
					if changes := diff.Diff("want", []byte(with(c.want)), "got", []byte(fixture.Read(t, file))); status != 0 || changes != nil {
						t.Fatalf("status %d: %s%s%s", status, stdout, stderr, changes)
					}
				}
				if info, err := os.Stat(file); err != nil || info.Mode() != 0o640 {
					t.Errorf("the mode is lost: %v, %v", info, err)
				}
			})
		}
	}
}

// FuzzFix requires that a fixed file still parses, and that fixing it again changes nothing.
func FuzzFix(f *testing.F) {
	const head = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n"
	f.Add([]byte(head + "  labels: {a: 1, b: on}\nspec:\n  containers:\n  - name: a\n    name: a\n    env:\n    resources:\n      limits: ~ # none\n    args:\n    - 0644\n"))
	f.Add([]byte(head + "  annotations:\r\n    a: &x 1.0\r\n    b: *x\r\nspec:\r\n  volumes:\r\n  - name: v\r\n  - name: v\r\n"))
	f.Add([]byte(`{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "name": "a", "labels": null}, "data": {"a": 1.10}}`))
	validator := bundlevet.New(bundlevet.Options{})
	f.Fuzz(func(t *testing.T, data []byte) {
		name := filepath.Join(t.TempDir(), "input.yaml")
		plan := func(text []byte) []fix.Change {
			fixture.Write(t, name, string(text))
			repairs, err := validator.PlanFixes(t.Context(), true, name)
			fixture.Must(t, err)
			return repairs[0].Changes
		}
		for _, change := range plan(data) {
			if manifest.Parse(name, change.After).Broken() && !manifest.Parse(name, change.Before).Broken() {
				t.Fatalf("the fix breaks the file: %q", change.After)
			}
			if again := plan(change.After); len(again) > 0 {
				t.Fatalf("%q is then fixed to %q", change.After, again[0].After)
			}
		}
	})
}
