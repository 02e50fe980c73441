package sdk

import (
	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	sdkvalidation "github.com/operator-framework/api/pkg/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "sdk/channel-name",
		Impact:  finding.Advice,
		Summary: "A channel's name does not start with stable, fast or candidate.",
		Why:     "OLM recommends these names. operator-sdk has this check but never gives it the channels, so the rule is off by default.",
		Remedy:  "Name channels stable, fast or candidate, with an optional suffix such as stable-v2.",
		OptIn:   true,
		Check: rule.OnLayout(func(p *rule.Pass, b *bundle.Bundle) {
			for _, channel := range b.Channels() {
				about := &manifests.Bundle{Channels: []string{channel}, CSV: &v1alpha1.ClusterServiceVersion{}}
				if len(saying(askAbout(sdkvalidation.GoodPracticesValidator, about), "channel(s)")) > 0 {
					p.Reportf(b.AnnotationAt(bundle.ChannelsKey), "the channel name %q does not start with stable, fast or candidate", channel)
				}
			}
		}),
	})
}
