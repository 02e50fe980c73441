package workload

import (
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/dangling-selector",
		Impact:  finding.Advice,
		Summary: "A Service, ServiceMonitor or PodDisruptionBudget selects nothing in the input.",
		Why:     "It has no effect, unless the operator creates what it selects at run time.",
		Remedy:  "Make the selector match the labels of the pod template, or for a ServiceMonitor those of the Service.",
		Check:   rule.OnInstallation(checkSelectors),
	})
}

func checkSelectors(p *rule.Pass, in *olm.Installation) {
	if p.Bundle.Incomplete() || p.Bundle.CSV == nil && p.Bundle.Form != bundle.Plain {
		p.Skipf("not every manifest could be read")
		return
	}
	checkPods := func(object *olm.Object, selector *metav1.LabelSelector) {
		if len(in.Widest().Selected(object.Value, selector)) == 0 {
			p.Reportf(object.At("spec.selector"), "%s selects no pod: none has %s", object, metav1.FormatLabelSelector(selector))
		}
	}
	for _, service := range olm.OfType[*corev1.Service](in) {
		if service.Origin == olm.Shipped && len(service.Value.Spec.Selector) > 0 && service.Value.Spec.Type != corev1.ServiceTypeExternalName {
			selector := maps.Clone(service.Value.Spec.Selector)
			// Controllers add these to pods themselves.
			maps.DeleteFunc(selector, func(key, _ string) bool {
				return key == appsv1.StatefulSetPodNameLabel || strings.HasSuffix(key, "pod-template-hash")
			})
			checkPods(service.Object, &metav1.LabelSelector{MatchLabels: selector})
		}
	}
	for _, budget := range olm.OfType[*policyv1.PodDisruptionBudget](in) {
		if budget.Value.Spec.Selector != nil {
			checkPods(budget.Object, budget.Value.Spec.Selector)
		} else {
			p.Reportf(budget.At("spec.selector"), "%s has no selector, so it protects no pod", budget).Helpf("Add a selector that matches the pods.")
		}
	}
	services := olm.OfType[*corev1.Service](in.Widest())
	for _, object := range in.Objects {
		if object.GVK.Kind == "ServiceMonitor" {
			checkMonitor(p, object, services)
		}
	}
}

type serviceMonitor struct {
	Spec struct {
		Selector          metav1.LabelSelector `json:"selector"`
		NamespaceSelector struct {
			Any        bool     `json:"any"`
			MatchNames []string `json:"matchNames"`
		} `json:"namespaceSelector"`
	} `json:"spec"`
}

func checkMonitor(p *rule.Pass, monitor *olm.Object, services []olm.Typed[*corev1.Service]) {
	spec := manifest.Decode[serviceMonitor](monitor.Source.Resource, manifest.ExactCase).Value.Spec
	selector, err := metav1.LabelSelectorAsSelector(&spec.Selector)
	anywhere := spec.NamespaceSelector.Any || len(spec.NamespaceSelector.MatchNames) > 0
	if err == nil && !slices.ContainsFunc(services, func(service olm.Typed[*corev1.Service]) bool {
		return (anywhere || olm.SameNamespace(monitor.Value, service.Value)) && selector.Matches(labels.Set(service.Value.Labels))
	}) {
		p.Reportf(monitor.At("spec.selector"), "%s selects no Service: none has %s", monitor, metav1.FormatLabelSelector(&spec.Selector))
	}
}
