package upgrade

import (
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/selector-changed",
		Impact:  finding.Upgrade,
		Summary: "A Deployment keeps its name and changes its selector.",
		Why:     "The selector is immutable. OLM retries the update for ever, and the operator stays at the old version.",
		Remedy:  "Restore the old selector, or rename the deployment so that a new one is created.",
		Check: rule.OnUpgrade(func(p *rule.Pass, up *rule.Upgrade) {
			eachKept(p, up, func(old rule.Old[kube.Object], object *olm.Object) {
				before, wasDeployment := old.Value.(*appsv1.Deployment)
				after, isDeployment := object.Value.(*appsv1.Deployment)
				if !wasDeployment || !isDeployment || after.Spec.Selector == nil || reflect.DeepEqual(before.Spec.Selector, after.Spec.Selector) {
					return
				}
				if slices.ContainsFunc(kube.Update(after, before, p.Target.Release), func(err *field.Error) bool { return err.Field == "spec.selector" }) {
					was, now := metav1.FormatLabelSelector(before.Spec.Selector), metav1.FormatLabelSelector(after.Spec.Selector)
					p.ReportUpgradef(old.From, old.At.Child("spec.selector"), "was "+was, object.At("spec.selector"),
						"the selector of %s is immutable, but changes from %s to %s", object, was, now)
				}
			})
		}),
	})
}
