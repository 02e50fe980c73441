package bundle

import (
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/annotations",
		Impact:  finding.Install,
		Summary: "metadata/annotations.yaml is missing, lacks a key, or has a wrong value.",
		Why:     "OLM finds the manifests through this file, and opm takes the package and channels from it.",
		Remedy:  "Write the file as `operator-sdk generate bundle` does.",
		Check:   rule.OnLayout(checkAnnotations),
	})
}

func checkAnnotations(p *rule.Pass, b *bundle.Bundle) {
	if b.AnnotationsObject == nil {
		reportNoAnnotations(p, b)
		return
	}
	if len(b.Annotations) == 0 {
		p.Reportf(b.AnnotationsObject.At("annotations"), "the file has no map of annotations under the key \"annotations\"")
		return
	}
	expect := func(key, example string, impact finding.Impact, accepts func(value string) bool) {
		if value, present := b.Annotations[key]; !present {
			p.Reportf(b.AnnotationAt(key), "%s is missing", key).As(impact).Helpf("Add `%s: %s`.", key, example)
		} else if !accepts(value) {
			p.Reportf(b.AnnotationAt(key), "%s cannot be %q", key, value).As(impact).Helpf("Set it to %s.", example)
		}
	}
	names := func(want string) func(string) bool {
		return func(value string) bool { return path.Clean("/"+value) == "/"+want }
	}
	filled := func(value string) bool { return value != "" }
	// Only OLM v0 follows the manifests annotation, and only OLM v1 needs the package.
	manifestsImpact, packageImpact := finding.Publish, finding.Install
	if p.OLM() == olm.V0 {
		packageImpact = finding.Publish
		if b.Annotations[bundle.ManifestsKey] != "" {
			manifestsImpact = finding.Install
		}
	}
	expect(bundle.MediaTypeKey, "registry+v1", finding.Publish, func(value string) bool { return value == "registry+v1" })
	expect(bundle.ManifestsKey, "manifests/", manifestsImpact, names(bundle.ManifestsDir))
	expect(bundle.MetadataKey, "metadata/", finding.Publish, func(string) bool { return true })
	expect(bundle.PackageKey, "the package's name", packageImpact, filled)
	expect(bundle.ChannelsKey, "stable", finding.Publish, filled)
	if _, present := b.Annotations[bundle.DefaultChannelKey]; present {
		expect(bundle.DefaultChannelKey, "a channel's name", finding.Publish, filled)
	}
	checkAnnotationValues(p, b)
}

func reportNoAnnotations(p *rule.Pass, b *bundle.Bundle) {
	file := b.File(bundle.AnnotationsFile)
	unread := slices.ContainsFunc(b.Unread, func(unread bundle.Unread) bool {
		return unread.Name == bundle.MetadataDir || unread.Name == bundle.AnnotationsFile
	})
	switch {
	case file == nil && !unread:
		found := p.Reportf(finding.Location{File: bundle.AnnotationsFile}, "the bundle has no %s", bundle.AnnotationsFile)
		for _, other := range b.MetadataFiles {
			if strings.HasPrefix(strings.ToLower(path.Base(other.Name)), "annotation") {
				found.Helpf("OLM looks for that exact name: rename this file.").Location = other.At()
			}
		}
	case file != nil && !file.Broken():
		p.Reportf(file.At(), "the file is empty")
	}
}

func checkAnnotationValues(p *rule.Pass, b *bundle.Bundle) {
	for _, key := range slices.Sorted(maps.Keys(b.Annotations)) {
		switch b.AnnotationsObject.Lookup(b.AnnotationAt(key).Field).(type) {
		case map[string]any, []any:
			p.Reportf(b.AnnotationAt(key), "%s must be a string", key).As(finding.Publish).Helpf("Write it as one string; channels are separated by commas.")
		}
		if read, coerced := b.CoercedAnnotation(key); coerced {
			p.Reportf(b.AnnotationAt(key), "unquoted %s is read as %s", b.Annotations[key], read).As(finding.Publish).
				Helpf("Quote it: %q.", b.Annotations[key]).WithFix(finding.Fix{Action: finding.Quote})
		}
	}
	if name := b.Package(); name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		p.Reportf(b.AnnotationAt(bundle.PackageKey), "a file-based catalog refuses the package name %q", name).As(finding.Publish).
			Helpf("Use at most 63 lower-case letters, digits and dashes.")
	}
	for _, channel := range b.Channels() {
		if channel != strings.TrimSpace(channel) || channel == "" {
			p.Reportf(b.AnnotationAt(bundle.ChannelsKey), "opm splits on commas without trimming, so one channel is named %q", channel).
				As(finding.Advice).Helpf("Separate the channels with single commas and no spaces.")
		}
	}
}
