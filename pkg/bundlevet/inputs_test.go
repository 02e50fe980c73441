package bundlevet_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
)

// faulty has a finding in each file, and one in the examples.
const faulty = `set csv $container.name Bad
replace csv "\"medium\"" "\"huge\""
set crd $spec.properties.color.default 7
set annotations annotations[operators.operatorframework.io.bundle.mediatype.v1] plain`

var bundleFiles = []string{fixture.CSVFile, fixture.CRDFile, bundle.AnnotationsFile}

// findings lists an input's findings, with lines moved up by shift, or without lines if that is negative.
func findings(t *testing.T, input string, shift int) []string {
	var all []string
	for _, found := range fixture.Report(t, "check", input).Results[0].Findings {
		line := found.Line - shift
		if shift < 0 {
			line = 0
		}
		all = append(all, fmt.Sprint(found.Rule, " ", found.Field, " ", line, " ", found.Message, " ", found.Fingerprint))
	}
	slices.Sort(all)
	return all
}

func rewrite(t *testing.T, names []string, change func(string) string) {
	for _, name := range names {
		name = filepath.Join(fixture.Input, name)
		fixture.Write(t, name, change(fixture.Read(t, name)))
	}
}

func toJSON(text string) string {
	compact, _ := yaml.YAMLToJSON([]byte(text))
	var indented bytes.Buffer
	_ = json.Indent(&indented, compact, "", "\t")
	return strings.ReplaceAll(indented.String(), "/", `\/`)
}

func toUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestSavedFormsGiveTheSameFindings(t *testing.T) {
	for name, form := range map[string]struct {
		change func(string) string
		shift  int
	}{
		"CRLF":             {func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }, 0},
		"BOM":              {func(s string) string { return "\ufeff" + s }, 0},
		"no final newline": {func(s string) string { return strings.TrimSuffix(s, "\n") }, 0},
		"trailing marker":  {func(s string) string { return s + "---\n" }, 0},
		"end marker":       {func(s string) string { return s + "...\n" }, 0},
		"leading marker":   {func(s string) string { return "---\n" + s }, 1},
		"comments":         {func(s string) string { return "# é\n\n" + strings.ReplaceAll(s, ":\n", ": # note\n") }, 2},
		"yes for true":     {func(s string) string { return strings.ReplaceAll(s, ": true", ": yes") }, 0},
		"octal":            {strings.NewReplacer("Seconds: 10", "Seconds: 012", "Seconds: 15", "Seconds: 0o17").Replace, 0},
		"timestamp":        {strings.NewReplacer("support: Example Org", "createdAt: 2022-01-09 10:37:16", "value: info", "value: =").Replace, 0},
		"anchors":          {strings.NewReplacer("label:\n", "label: &labels\n", "matchLabels:\n              app.kubernetes.io/name: widget-operator", "matchLabels:\n              <<: *labels").Replace, 0},
		"JSON":             {toJSON, -1},
		"JSON with emoji":  {func(s string) string { return strings.Replace(toJSON(s), "Runs pools", `\ud83d\ude00`, 1) }, -1},
	} {
		t.Run(name, func(t *testing.T) {
			fixture.Enter(t, faulty)
			want := findings(t, fixture.Input, min(form.shift, 0))
			rewrite(t, bundleFiles, form.change)
			if got := findings(t, fixture.Input, form.shift); !slices.Equal(got, want) || len(want) < 4 {
				t.Errorf("got %q\nwant %q", got, want)
			}
		})
	}
}

func TestEveryPathToABundleMeansIt(t *testing.T) {
	fixture.Enter(t, faulty+"\nrename crd real.yaml\nlink manifests/linked.yml ../real.yaml")
	want := findings(t, fixture.Input, 0)
	fixture.Must(t, errors.Join(os.CopyFS("a büñdle", os.DirFS(fixture.Input)), os.CopyFS("project/bundle", os.DirFS(fixture.Input))))
	fixture.Write(t, "project/PROJECT", "version: \"3\"\n")
	t.Chdir(fixture.Input)
	for _, input := range []string{".", "../input/", "manifests", "manifests/", fixture.CSVFile, "../a büñdle", "../project"} {
		if got := findings(t, input, 0); !slices.Equal(got, want) {
			t.Errorf("%s: got %q\nwant %q", input, got, want)
		}
	}
}

// expect requires a located finding in a file, and no crash.
func expect(t *testing.T, file, want string) {
	t.Helper()
	result := fixture.Report(t, "check", fixture.Input).Results[0]
	if len(result.Failures) > 0 || !slices.ContainsFunc(result.Findings, func(found finding.Finding) bool {
		return strings.Contains(found.File, file) && (found.Line > 0 || file == "") && found.Help != "" && regexp.MustCompile(want).MatchString(found.Rule+": "+found.Message)
	}) {
		stdout, _, _ := fixture.Run("", "check", fixture.Input)
		t.Errorf("no %q in %s:\n%s", want, file, stdout)
	}
}

func TestUnreadableFormsNameTheirCause(t *testing.T) {
	for want, change := range map[string]func(string) string{
		"UTF-16":                      toUTF16,
		"not valid UTF-8":             func(s string) string { return s + "# caf\xe9\n" },
		"indented with a tab":         func(s string) string { return strings.Replace(s, "\n  ", "\n\t", 1) },
		"empty first doc":             func(s string) string { return "# Licence\n---\n" + s },
		"first document":              func(s string) string { return "\n---\n" + s },
		"no-break space":              func(s string) string { return strings.Replace(s, ": ", ":\u00a0", 1) },
		"code fence":                  func(s string) string { return "```yaml\n" + s + "```\n" },
		"template":                    func(s string) string { return s + "extra: {{ x }}\n" },
		"key is null":                 func(s string) string { return s + "~: 1\n" },
		"directive":                   func(s string) string { return "%YAML 1.1\n---\n" + s },
		"invalid YAML":                func(s string) string { return s + "extra: 'cut sho" },
		"extra-document":              func(s string) string { return s + "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: x}\n" },
		"holds no|empty|lacks|has no": func(string) string { return "" },
	} {
		for _, file := range bundleFiles {
			t.Run(want+"/"+file, func(t *testing.T) {
				fixture.Enter(t, "")
				rewrite(t, []string{file}, change)
				expect(t, file, want)
			})
		}
	}
}

func TestMisreadValuesAreReported(t *testing.T) {
	const csv, other = fixture.CSVFile, "manifests/x.yaml"
	cases := [][3]string{
		{`replace csv "  maturity: alpha" "  maturity: alpha\n  maturity: beta"`, csv, "duplicate-key"},
		{"set csv metadata.annotations.a off", csv, "unquoted off is read as the boolean false"},
		{"set csv $container.env[0].value 0644", csv, "unquoted 0644 is read as the number 420"},
		{"add csv spec.keywords 12345678901234567890", csv, "must be a string"},
		{"set annotations annotations[operators.operatorframework.io.bundle.channels.v1] 4.10", "annotations", `4\.10`},
		{`replace csv "    support:" "    on: x\n    support:"`, csv, "coerced-key"},
		{"set csv spec.version 1.10", csv, `1\.10`},
		{"set csv spec.minKubeVersion 1.20", csv, `1\.20`},
		{"set csv $deployment.spec.replicas 99999999999", csv, "whole number"},
		{`replace csv "installModes" "installmodes"`, csv, `should be spelt "installModes"`},
		{"set csv spec.replacess x", csv, `did you mean "replaces"`},
		{"write manifests/x.yaml {apiVersion: v1, kind: ConfigMap, metadata: {name: x}, data: {a: 1}}", other, "must be a string"},
		{`write manifests/README.md "Some words.\n"`, "README.md", "not a Kubernetes object"},
		{`write manifests/.gitkeep ""`, ".gitkeep", "bundle/layout"},
		{"write manifests/sub/x.yaml {a: 1}", "manifests/sub", "folder"},
		{`write manifests/x.yaml ""`, other, "holds no object"},
		{`write metadata/dependencies.yaml "dependencies: [\n"`, "dependencies", "invalid YAML"},
		{`write metadata/dependencies.yaml "# only a comment\n"`, "dependencies", "bundle/"},
		{`write metadata/dependencies.yaml "# a comment\n---\ndependencies: []\n"`, "dependencies", "first document"},
		{"write metadata/dependencies.yaml {dependencies: [null]}", "dependencies", "null|type"},
		{"remove csv", "", "no ClusterServiceVersion"},
		{"write manifests/x.yaml {apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: x}}", csv, "second ClusterServiceVersion"},
		{"remove annotations", "", "annotations.yaml"},
		{"drop annotations annotations[operators.operatorframework.io.bundle.package.v1]", "annotations", "package.v1"},
		{"drop csv metadata.annotations", csv, "examples/missing"},
		{"set csv spec.icon []", csv, "icon"},
		{`set csv metadata.annotations.alm-examples "[null]"`, csv, "examples/"},
		{"add crd spec.versions null", fixture.CRDFile, "null"},
		{"link manifests/x.yaml x.yaml", other, "link that cannot be followed"},
		{"link manifests/x.yaml nowhere", other, "link to a file that does not exist"},
		{"link manifests/x.yaml ../../outside.yaml", other, "leads out"},
	}
	for _, list := range []string{
		"spec.install.spec.deployments", "$pod.containers", "spec.installModes", "spec.install.spec.clusterPermissions",
		"spec.relatedImages", "spec.keywords", "$owned", "spec.maintainers", "spec.links", "spec.icon",
	} {
		cases = append(cases, [3]string{"add csv " + list + " null", csv, "list item is null"})
	}
	for _, c := range cases {
		t.Run(c[0], func(t *testing.T) {
			fixture.Enter(t, c[0])
			expect(t, c[1], c[2])
		})
	}
}

func TestOwnFilesMayBeSavedInAnyForm(t *testing.T) {
	for name, change := range map[string]func(string) string{
		"UTF-16": toUTF16, "BOM and CRLF": func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }, "JSON": toJSON,
	} {
		t.Run(name, func(t *testing.T) {
			check := append(fixture.Enter(t, "use manifests\nset deployment.yaml spec.replicas -1\nset deployment.yaml metadata.labels {team: x}"), "--config", "input/config", "--policy", "policy.yaml")
			fixture.Write(t, "policy.yaml", strings.Replace(fixture.Read(t, filepath.Join(fixture.Testdata(), "../examples/policies/registries.yaml")), "example.com/", "example.org/", 1))
			fixture.Write(t, "input/config", "kubeVersion: \"1.30\"\nbaseline: baseline\n")
			fixture.Run("", append(check, "--update-baseline", "--disable", "policy")...)
			want := fixture.Report(t, check...).Summary
			rewrite(t, []string{"deployment.yaml", "config", "baseline", "../policy.yaml"}, change)
			if got := fixture.Report(t, check...).Summary; got != want || want.Errors != 1 || want.Suppressed == 0 {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}
