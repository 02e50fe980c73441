package rule

import (
	"github.com/blang/semver/v4"

	"github.com/bundlevet/bundlevet/pkg/catalog"
	"github.com/bundlevet/bundlevet/pkg/finding"
)

// SkipRange reports a skip range, in a CSV or in a catalog, that is malformed or covers its own bundle.
func (p *Pass) SkipRange(at finding.Location, written string, own semver.Version) {
	if written == "" {
		return
	}
	covers, err := catalog.ParseRange(written)
	if err == nil {
		if covers(own) {
			p.Reportf(at, "the skip range %q covers the bundle's own version, %s", written, own).As(finding.Advice).Helpf("End the range at \"<%s\".", own)
		}
		return
	}
	found := p.Reportf(at, "the skip range %q cannot be parsed, so OLM ignores it", written)
	mended, certain := catalog.MendRange(written)
	if mended != "" {
		found.Helpf("Write it as %q.", mended)
	}
	if certain && p.Bundle != nil {
		found.WithFix(finding.Fix{Action: finding.SetString, Value: mended})
	}
}
