package csv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/min-kube-version",
		Impact:  finding.Install,
		Summary: "minKubeVersion is absent, cannot be parsed, or is above the target.",
		Why:     "OLM v0 leaves the CSV Pending unless the value has three numeric parts and the cluster is at least that new. operator-sdk also refuses a leading v. Without a minimum, the bundle is offered to clusters of any age.",
		Remedy:  "Set spec.minKubeVersion to the oldest release that you test, such as \"1.30.0\".",
		Check:   rule.OnDescription(checkMinKubeVersion),
	})
}

func checkMinKubeVersion(p *rule.Pass, csv *bundle.CSV) {
	written, at := csv.Spec.MinKubeVersion, csv.At("spec.minKubeVersion")
	if written == "" {
		p.Reportf(at, "the CSV has no minKubeVersion").As(finding.Advice)
		return
	}
	if _, err := semver.Parse(written); err != nil {
		reportUnparsable(p, at, written)
		return
	}
	minimum := p.Bundle.MinKubeVersion()
	switch {
	case p.OLM() == olm.V1:
	case minimum == 0 && !strings.HasPrefix(written, "0.") && !strings.HasPrefix(written, "1."):
		p.Reportf(at, "no Kubernetes is as new as %s, so the CSV stays Pending", written).Helpf("Give a Kubernetes version, not an OpenShift one.")
	case minimum > p.Target.Release && (p.Target.Given || p.Target.Claimed):
		p.Reportf(at, "minKubeVersion is %s, so the CSV stays Pending on %s", written, p.Target).Helpf("Lower the minimum, or raise the target.")
	case minimum > p.Target.Release:
		p.Skipf("minKubeVersion %s is newer than bundlevet's libraries, so the bundle is judged for %s", written, p.Target)
	}
}

func reportUnparsable(p *rule.Pass, at finding.Location, written string) {
	found := p.Reportf(at, "OLM v0 cannot parse minKubeVersion %q, so the CSV stays Pending", written).As(ignoredByV1(p))
	// OLM drops one v, and wants three numbers; unlike operator-sdk, it does not mind leading zeros.
	numbers, _, _ := strings.Cut(strings.TrimPrefix(written, "v"), "+")
	numbers, _, _ = strings.Cut(numbers, "-")
	parts := strings.Split(numbers, ".")
	if p.OLM() == olm.V1 || len(parts) == 3 && !slices.Contains(parts, "") && strings.Trim(numbers, "0123456789.") == "" {
		found.As(finding.Publish).Message = fmt.Sprintf("operator-sdk cannot parse minKubeVersion %q", written)
	}
	if meant, err := semver.ParseTolerant(written); err == nil && meant.Major == 1 && len(parts) > 1 {
		found.Helpf("Write it as %q.", meant).WithFix(finding.Fix{Action: finding.SetString, Value: meant.String()})
	}
}
