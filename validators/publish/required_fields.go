package publish

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/blang/semver/v4"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/required-fields",
		Impact:   finding.Publish,
		Summary:  "A field that OperatorHub shows is missing, too short or malformed.",
		Why:      "The community catalogs' pipeline fails on the display name, description, provider, version, maintainers, links and icon, and warns about the rest.",
		Remedy:   "Fill the field in.",
		Profiles: operatorHub,
		Fallback: true,
		Check:    rule.OnCSV(checkRequiredFields),
	})
}

func checkRequiredFields(p *rule.Pass, csv *bundle.CSV) {
	spec := csv.Spec
	need := func(met bool, at finding.Location, what string) *finding.Finding {
		if met {
			return &finding.Finding{}
		}
		return p.Reportf(at, "OperatorHub needs %s to be %s", at.Field.Last(), what)
	}
	long := func(text string, least int) bool { return utf8.RuneCountInString(text) >= least }
	need(long(spec.DisplayName, 3), csv.At("spec.displayName"), "at least 3 characters")
	need(long(spec.Description, 20), csv.At("spec.description"), "at least 20 characters")
	need(long(spec.Provider.Name, 3), csv.At("spec.provider.name"), "at least 3 characters")
	version, _ := csv.Lookup("spec.version").(string)
	_, err := semver.Parse(version)
	need(err == nil, csv.At("spec.version"), "strict semver, such as 1.2.0")
	need(len(spec.Maintainers) > 0, csv.At("spec.maintainers"), "a list of names and emails")
	need(len(spec.Links) > 0, csv.At("spec.links"), "a list of names and URLs")
	need(len(spec.Icon) > 0 && isBase64(spec.Icon[0].Data), csv.At("spec.icon"), "an image in base64")

	need(len(spec.Keywords) > 0, csv.At("spec.keywords"), "a list of words").As(finding.Advice)
	want := func(key string, met func(value string) bool, what string) {
		need(met(csv.Annotations[key]), csv.Annotation(key), what).As(finding.Advice)
	}
	want("capabilities", func(value string) bool { return value != "" }, "a capability level")
	want("categories", func(value string) bool { return value != "" && !strings.Contains(value, "Observability") }, "standard categories, of which Observability is not yet one there")
	want("containerImage", func(value string) bool {
		return strings.Contains(value, "/") && strings.Contains(path.Base(value), ":")
	}, "an image with a registry and a tag or digest")
	want("createdAt", isTimestamp, "an ISO 8601 date or time")
	want("repository", func(value string) bool {
		return strings.HasPrefix(value, "https://") || strings.HasPrefix(value, "http://")
	}, "a URL")
	want("support", func(value string) bool { return long(value, 3) }, "at least 3 characters")
	want("description", func(value string) bool { return long(value, 10) }, "at least 10 characters")
}

func isBase64(text string) bool {
	decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	return err == nil && len(decoded) > 0
}

func isTimestamp(text string) bool {
	return slices.ContainsFunc([]string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", time.DateTime, time.DateOnly}, func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil
	})
}
