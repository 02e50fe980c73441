package report_test

import (
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/owenrumney/go-sarif/v2/sarif"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/report"
)

// hostile tries to be markup, a terminal's command, a workflow command and a format verb.
const hostile = "</script><img src=x onerror=alert(1)>]]>&amp;\x1b[2J\u202e|`[a](http://example.com)%s%0A\"'\\\r\n::error::x\n##[error]x"

func TestTextStaysText(t *testing.T) {
	quoted := strconv.Quote(hostile)
	fixture.Enter(t, "set csv $container.name "+quoted+"\nset csv metadata.name "+quoted+"\nset annotations annotations[operators.operatorframework.io.bundle.package.v1] "+quoted)
	fixture.Write(t, filepath.Join(fixture.Input, "manifests", "<img src=x>\x1b,\n::error::x.yaml"), "a: \x1b[2J<img src=x>\xff")
	outsideCode := regexp.MustCompile("`[^`\n]*`|\\\\.")
	sound := map[string]func(string) bool{
		"json":            func(s string) bool { return json.Valid([]byte(s)) },
		"manifest-result": func(s string) bool { return json.NewDecoder(strings.NewReader(s)).Decode(new(struct{})) == nil },
		"sarif":           func(s string) bool { return json.Valid([]byte(s)) },
		"junit": func(s string) bool {
			return xml.Unmarshal([]byte(s), new(struct{})) == nil && !strings.Contains(s, "<img")
		},
		"html": func(s string) bool { return !strings.Contains(s, "<img") },
		"markdown": func(s string) bool {
			return !regexp.MustCompile(`<img|\]\(http://example`).MatchString(outsideCode.ReplaceAllString(s, ""))
		},
		"text":   func(s string) bool { return !strings.Contains(s, "##[") && !strings.Contains(s, "\u202e") },
		"github": func(s string) bool { return strings.Contains(s, "%250A") && !strings.Contains(s, "##[") },
		"prometheus": func(s string) bool {
			parser := expfmt.NewTextParser(model.LegacyValidation)
			_, err := parser.TextToMetricFamilies(strings.NewReader(s))
			return err == nil
		},
	}
	for format := range report.Formats {
		for _, command := range []string{"check", "audit"} {
			stdout, stderr, status := fixture.Run("", command, fixture.Input, "--format", format)
			if status != 1 || !sound[format](stdout) || !utf8.ValidString(stdout) || regexp.MustCompile(`[\x1b\r]|(?m)^\s*::error::x`).MatchString(stdout) {
				t.Errorf("%s as %s: status %d: %s%.3000s", command, format, status, stderr, stdout)
			}
		}
	}
}

func TestSecretValuesAreNeverShown(t *testing.T) {
	const value, head = "hunter2hunter2", "apiVersion: v1\nkind: Secret\nmetadata: {name: Bad_Name}\n"
	encoded := base64.StdEncoding.EncodeToString([]byte(value))
	for _, secret := range []string{
		head + "data: {a: " + value + "!}\n",
		head + "stringData:\n  bad key: " + value + "\n",
		head + "stringData: {a: " + value + ", a: other}\n",
		head + "stringData: " + value + "\n",
		head + "stringData:\n  a: [" + value + "\n",
		head + "stringData:\n  a: *" + value + "\n",
		head + "type: kubernetes.io/dockerconfigjson\ndata: {.dockerconfigjson: " + encoded + "}\n",
		`{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "A"}, "stringData": {"a": "` + value + `"}}]}`,
	} {
		fixture.Enter(t, "")
		fixture.Write(t, "input/manifests/secret.yaml", secret)
		fixture.Write(t, "policy.cue", `kind: secret: [_]: {stringData?: [_]: "other", data?: [_]: "other"}`)
		for _, input := range []string{fixture.Input, "-"} {
			args := []string{"check", input, "--policy", "policy.cue", "--no-cache=false", "--cache-dir", "out"}
			for format := range report.Formats {
				args = append(args, "--format", format+"=out/"+format)
			}
			fixture.Must(t, os.MkdirAll("out", 0o755))
			_, written, status := fixture.Run(secret, args...)
			fixture.Must(t, filepath.WalkDir("out", func(name string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					written += fixture.Read(t, name)
				}
				return err
			}))
			if status != 1 || strings.Contains(written, value) || strings.Contains(written, encoded) {
				t.Errorf("status %d, or a value is shown, for %s from:\n%s", status, input, secret)
			}
		}
	}
}

func TestSARIF(t *testing.T) {
	read := func(args ...string) *sarif.Run {
		stdout, _, _ := fixture.Run("", append(args, "--format", "sarif", "--disable", "kubelinter")...)
		parsed, err := sarif.FromString(stdout)
		fixture.Must(t, err)
		return parsed.Runs[0]
	}
	if clean := read(fixture.Enter(t, "")...); clean.Results == nil || len(clean.Results) > 0 {
		t.Errorf("a clean run has the results %v", clean.Results)
	}
	fixture.Enter(t, "set csv spec.minKubeVersion v1.30.0")
	t.Chdir(fixture.Input)
	run := read("check", ".")
	place := run.Results[0].Locations[0].PhysicalLocation
	got := fmt.Sprintln(*place.ArtifactLocation.URI, *place.Region.StartLine, *place.Region.StartColumn, *place.Region.EndColumn, len(run.Results[0].PartialFingerprints), run.Tool.Driver.Rules[0].Help != nil)
	if want := fmt.Sprintln("input/"+fixture.CSVFile, 32, 19, 26, 1, true); got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	const gitHubLimit = 65536
	many := strings.Repeat("{apiVersion: v1, kind: ConfigMap, metadata: {name: "+strings.Repeat("X", 200)+"}}\n---\n", 2000)
	if stdout, _, status := fixture.Run(many, "check", "-", "--format", "markdown"); status != 1 || len(stdout) > gitHubLimit || !strings.Contains(stdout, "more") {
		t.Errorf("status %d, and %d bytes", status, len(stdout))
	}
}
