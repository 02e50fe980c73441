package publish

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/ci-config",
		Impact:   finding.Publish,
		Summary:  "A package's ci.yaml is malformed.",
		Why:      "The community pipeline reads the package's graph mode, reviewers and catalog templates from it.",
		Remedy:   "Correct the key as the message says.",
		Profiles: operatorHub,
		Check:    onCommunityPackage(checkCIConfig),
	})
}

const semverTemplate = "olm.semver"

type ciConfig struct {
	UpdateGraph *string  `json:"updateGraph"`
	Reviewers   []string `json:"reviewers"`
	Merge       bool     `json:"merge"`
	Project     string   `json:"cert_project_id"`
	FBC         struct {
		Enabled   bool   `json:"enabled"`
		Promotion string `json:"version_promotion_strategy"`
		Mappings  []struct {
			Template string   `json:"template_name"`
			Type     string   `json:"type"`
			Catalogs []string `json:"catalog_names"`
		} `json:"catalog_mapping"`
	} `json:"fbc"`
}

// decodeSettings reports values of the wrong type, and unknown keys below the given field.
func decodeSettings[T any](p *rule.Pass, object *manifest.Object, closed finding.Path) *T {
	decoded := manifest.Decode[T](object.Resource, manifest.ExactCase)
	for _, mismatch := range decoded.Mismatches {
		if mismatch.Kind != manifest.UnknownKey || mismatch.Field.Within(closed) {
			at := object.At(mismatch.Field)
			p.Reportf(at, "%s", object.Explain(mismatch)).Explaining(at)
		}
	}
	return decoded.Value
}

func distinctAndFilled(list []string) bool {
	return len(list) > 0 && len(slices.Compact(slices.Sorted(slices.Values(list)))) == len(list)
}

func checkCIConfig(p *rule.Pass, pkg *catalog.Package) {
	if pkg.CI == nil || len(pkg.CI.Objects()) == 0 {
		p.Skipf("the package has no readable ci.yaml")
		return
	}
	object := pkg.CI.Objects()[0]
	config := decodeSettings[ciConfig](p, object, "fbc")
	oneOf := func(at finding.Path, value string, allowed ...string) {
		if !slices.Contains(allowed, value) {
			p.Reportf(object.At(at), "%s is %q, not one of %s", at.Last(), value, strings.Join(allowed, ", "))
		}
	}
	if config.UpdateGraph != nil {
		oneOf("updateGraph", *config.UpdateGraph, string(catalog.ReplacesMode), string(catalog.SemverMode))
	} else if !config.FBC.Enabled {
		p.Reportf(object.At("updateGraph"), "updateGraph is not set, so replaces-mode is assumed").As(finding.Advice).Helpf("Set it to replaces-mode or semver-mode.")
	}
	if config.Reviewers != nil && len(config.Reviewers) == 0 {
		p.Reportf(object.At("reviewers"), "reviewers is an empty list")
	}
	oneOf("fbc.version_promotion_strategy", cmp.Or(config.FBC.Promotion, "never"), "review-needed", "always", "never")
	templateOf := map[string]string{}
	for i, mapping := range config.FBC.Mappings {
		at := finding.Path("fbc.catalog_mapping").Index(i)
		oneOf(at.Key("type"), mapping.Type, "olm.template.basic", semverTemplate)
		if mapping.Template == "" || !distinctAndFilled(mapping.Catalogs) {
			p.Reportf(object.At(at), "a mapping needs a template_name, and catalog_names that are all different")
		}
		for j, name := range mapping.Catalogs {
			if other, taken := templateOf[name]; taken && other != mapping.Template {
				p.Reportf(object.At(at.Key("catalog_names").Index(j)), "catalog %s is also made from template %s", name, other)
			}
			templateOf[name] = mapping.Template
		}
	}
}
