package workload

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/alb-readiness-gate",
		Impact:  finding.Publish,
		Summary: "An ALB Ingress that targets pod IPs has no pod readiness gate.",
		Why:     "A rolling update then stops the old pods before the load balancer sends traffic to the new ones.",
		Remedy:  "Add a readiness gate to the pods, or label their namespace elbv2.k8s.aws/pod-readiness-gate-inject=enabled so that the controller adds one.",
		Check:   rule.OnPlain(checkReadinessGates),
	})
}

const (
	albTargetType = "alb.ingress.kubernetes.io/target-type"
	albGatePrefix = "target-health.alb.ingress.k8s.aws/"
)

// anyTargetGroup lists the gates that stand for every Ingress.
var anyTargetGroup = []string{"load-balancer-any-tg-ready", "load-balancer-all-tg-ready"}

func checkReadinessGates(p *rule.Pass, in *olm.Installation) {
	// Each gate's name, up to its first underscore, with the workloads that have one.
	gated := map[string][]*olm.Workload{}
	for _, workload := range in.Widest().Workloads {
		for _, suffix := range gatesOf(workload) {
			ingress, _, _ := strings.Cut(suffix, "_")
			gated[ingress] = append(gated[ingress], workload)
		}
	}
	for _, ingress := range olm.OfType[*networkingv1.Ingress](in) {
		candidates := slices.Concat(gated[ingress.Name()], gated[anyTargetGroup[0]], gated[anyTargetGroup[1]])
		hasGate := slices.ContainsFunc(candidates, func(workload *olm.Workload) bool { return olm.SameNamespace(workload.Value, ingress.Value) })
		namespace := in.Find("Namespace", "", ingress.Value.Namespace)
		injected := namespace != nil && namespace.Value.GetLabels()["elbv2.k8s.aws/pod-readiness-gate-inject"] == "enabled"
		if ingress.Value.Annotations[albTargetType] == "ip" && !hasGate && !injected {
			found := p.Reportf(ingress.At("metadata.annotations").Key(albTargetType), "%s targets pod IPs, but no workload's readiness gate refers to it", ingress)
			if gates := gatesFor(ingress.Value); len(gates) > 0 {
				found.Helpf("Add `readinessGates: [{conditionType: %s%s}]` to the pod template.", albGatePrefix, gates[0])
			}
		}
	}
	for _, workload := range in.Workloads {
		for i, suffix := range gatesOf(workload) {
			if fault := gateFault(in, workload, suffix); fault != "" {
				p.Reportf(workload.PodAt(finding.Path("readinessGates").Index(i).Key("conditionType")), "this readiness gate never opens: %s", fault).
					Helpf("Name it %s<ingress>_<service>_<port>, after a backend of an Ingress with target-type ip.", albGatePrefix)
			}
		}
	}
}

// gatesOf returns the names of a workload's ALB gates, by their index among all its gates.
func gatesOf(workload *olm.Workload) map[int]string {
	gates := map[int]string{}
	for i, gate := range workload.Pod().ReadinessGates {
		if suffix, isALB := strings.CutPrefix(string(gate.ConditionType), albGatePrefix); isALB {
			gates[i] = suffix
		}
	}
	return gates
}

// gatesFor returns the names of the gates that an Ingress's backends open.
func gatesFor(ingress *networkingv1.Ingress) []string {
	backends := []*networkingv1.IngressBackend{ingress.Spec.DefaultBackend}
	for _, route := range ingress.Spec.Rules {
		if route.HTTP != nil {
			for i := range route.HTTP.Paths {
				backends = append(backends, &route.HTTP.Paths[i].Backend)
			}
		}
	}
	var gates []string
	for _, backend := range backends {
		if backend != nil && backend.Service != nil {
			port := cmp.Or(backend.Service.Port.Name, strconv.Itoa(int(backend.Service.Port.Number)))
			gates = append(gates, ingress.Name+"_"+backend.Service.Name+"_"+port)
		}
	}
	return gates
}

func gateFault(in *olm.Installation, workload *olm.Workload, suffix string) string {
	parts := strings.Split(suffix, "_")
	if slices.Contains(anyTargetGroup, suffix) {
		return ""
	}
	if len(parts) != 3 {
		return "its name does not have three parts"
	}
	found := in.Find("Ingress", workload.Value.GetNamespace(), parts[0])
	if found == nil {
		return "Ingress " + parts[0] + " is not among the manifests"
	}
	if found.Value.GetAnnotations()[albTargetType] != "ip" {
		return found.String() + " does not have target-type ip"
	}
	// A backend that the controller takes from an annotation cannot be compared.
	if ingress, isV1 := found.Value.(*networkingv1.Ingress); isV1 && !slices.ContainsFunc(gatesFor(ingress), func(gate string) bool {
		return gate == suffix || strings.HasSuffix(gate, "_use-annotation")
	}) {
		return fmt.Sprintf("%s has no backend %s with port %s", found, parts[1], parts[2])
	}
	return ""
}
