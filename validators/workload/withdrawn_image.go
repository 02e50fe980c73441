package workload

import (
	"maps"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/withdrawn-image",
		Impact:  finding.Advice,
		Summary: "An image comes from a registry that has been withdrawn.",
		Why:     "gcr.io/kubebuilder, from which older scaffolds take kube-rbac-proxy, no longer serves images, so the pod cannot start.",
		Remedy:  "Use the image's new home.",
		Options: rule.WithOptions(withdrawnOptions{Images: map[string]string{
			"gcr.io/kubebuilder/kube-rbac-proxy": "quay.io/brancz/kube-rbac-proxy, or controller-runtime's WithAuthenticationAndAuthorization filter",
		}}, func(options withdrawnOptions) rule.Check { return rule.OnWorkload(options.check) }),
	})
}

type withdrawnOptions struct {
	Images map[string]string `json:"images" description:"Withdrawn image prefixes, each with what to use instead. Yours are added to the default."`
}

func (o withdrawnOptions) check(p *rule.Pass, workload *olm.Workload) {
	for container := range workload.Containers() {
		for _, prefix := range slices.Sorted(maps.Keys(o.Images)) {
			if strings.HasPrefix(container.Image, prefix) {
				p.Reportf(workload.PodAt(container.Field.Key("image")), "%s has been withdrawn from its registry", container.Image).Helpf("Use %s.", o.Images[prefix])
			}
		}
	}
}
