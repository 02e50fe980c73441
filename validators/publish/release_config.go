package publish

import (
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:       "publish/release-config",
		Impact:   finding.Publish,
		Summary:  "release-config.yaml is malformed, or does not fit the package's ci.yaml.",
		Why:      "The community pipeline adds the bundle to the catalog templates that this file names.",
		Remedy:   "List each template once under catalog_templates, with its template_name and channels.",
		Profiles: operatorHub,
		Check:    rule.OnLayout(checkReleaseConfig),
	})
}

type releaseConfig struct {
	Merge     bool `json:"merge"`
	Templates []struct {
		Name           string   `json:"template_name"`
		Channels       []string `json:"channels"`
		DefaultChannel string   `json:"defaultChannel"`
		Replaces       string   `json:"replaces"`
		Skips          []string `json:"skips"`
		SkipRange      string   `json:"skipRange"`
	} `json:"catalog_templates"`
}

func checkReleaseConfig(p *rule.Pass, b *bundle.Bundle) {
	file := b.File(bundle.ReleaseConfigFile)
	if file == nil {
		return
	}
	if len(file.Objects()) == 0 {
		p.Reportf(file.At(), "the file is empty, or is not valid YAML")
		return
	}
	object := file.Objects()[0]
	config := decodeSettings[releaseConfig](p, object, "")
	if len(config.Templates) == 0 {
		p.Reportf(object.At("catalog_templates"), "catalog_templates lists no template")
	}
	for i, template := range config.Templates {
		at := object.At("catalog_templates").Index(i)
		if template.Name == "" || !distinctAndFilled(template.Channels) || template.Skips != nil && !distinctAndFilled(template.Skips) {
			p.Reportf(at, "an entry needs a template_name and channels, and its lists may be neither empty nor repetitive")
		}
		if _, repeated := object.RepeatedItem(at.Field); repeated {
			p.Reportf(at, "this entry repeats an earlier one")
		}
	}
	if p.Package == nil || p.Package.CI == nil {
		p.Skipf("the package's ci.yaml is not at hand")
	} else if !usesCatalogTemplates(p) {
		p.Reportf(file.At(), "the package does not use a file-based catalog").Helpf("Set fbc.enabled in ci.yaml, or delete this file.")
	} else {
		checkTemplateNames(p, object, config)
	}
}

func checkTemplateNames(p *rule.Pass, object *manifest.Object, config *releaseConfig) {
	types := map[string]string{}
	for _, mapping := range manifest.Decode[ciConfig](p.Package.CI.Objects()[0].Resource, manifest.ExactCase).Value.FBC.Mappings {
		types[mapping.Template] = mapping.Type
	}
	for i, template := range config.Templates {
		at := object.At("catalog_templates").Index(i)
		if _, mapped := types[template.Name]; !mapped && template.Name != "" {
			p.Reportf(at.Key("template_name"), "ci.yaml's fbc.catalog_mapping has no template %q", template.Name)
		}
		for j, channel := range template.Channels {
			if types[template.Name] == semverTemplate && !slices.Contains([]string{"Fast", "Candidate", "Stable"}, channel) {
				p.Reportf(at.Key("channels").Index(j), "an olm.semver template has only the channels Fast, Candidate and Stable, not %q", channel)
			}
		}
	}
}
