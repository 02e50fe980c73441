package objects

import (
	policyv1 "k8s.io/api/policy/v1"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "objects/newer-field",
		Impact:  finding.Advice,
		Summary: "An API or field is newer than the bundle's minKubeVersion.",
		Why:     "On the oldest clusters that the bundle claims, such an API is missing, and such a field is silently dropped.",
		Remedy:  "Raise spec.minKubeVersion, or do without it.",
		Check:   rule.OnInstallation(checkNewerFields),
	})
}

// newer reports a use of something that Kubernetes has had, on by default, since a release.
type newer func(at finding.Location, what string, since kube.Version)

func checkNewerFields(p *rule.Pass, in *olm.Installation) {
	oldest, source := p.Bundle.MinKubeVersion(), "minKubeVersion is"
	if oldest == 0 || p.Target.Given && p.Target.Release < oldest {
		oldest, source = p.Target.Release, "the target is"
	}
	report := func(at finding.Location, what string, since kube.Version) {
		if oldest < since {
			p.Reportf(at, "%s needs Kubernetes %s, but %s %s", what, since, source, oldest).Helpf("Raise the minimum to %s.0, or do without it.", since)
		}
	}
	for _, object := range shipped(in) {
		// An API that the target itself lacks is an error of another rule.
		if lifecycle, _ := kube.LifecycleOf(object.GVK); lifecycle.Introduced <= p.Target.Release {
			report(object.At("apiVersion"), object.Source.APIVersion+" "+object.GVK.Kind, lifecycle.Introduced)
		}
	}
	for _, budget := range olm.OfType[*policyv1.PodDisruptionBudget](in) {
		if budget.Value.Spec.UnhealthyPodEvictionPolicy != nil {
			report(budget.At("spec.unhealthyPodEvictionPolicy"), "unhealthyPodEvictionPolicy", 27)
		}
	}
	for _, workload := range in.Workloads {
		newerPodFields(workload, report)
	}
	if oldest < newestCRDField {
		for _, definition := range p.Bundle.CRDs {
			newerCRDFields(definition, report)
		}
	}
}

func newerPodFields(workload *olm.Workload, report newer) {
	pod := workload.Pod()
	note := func(used bool, field finding.Path, what string, since kube.Version) {
		if used {
			report(workload.PodAt(field), what, since)
		}
	}
	note(pod.HostUsers != nil, "hostUsers", "hostUsers", 33)
	note(pod.Resources != nil, "resources", "a pod's own resources", 34)
	note(len(pod.SchedulingGates) > 0, "schedulingGates", "schedulingGates", 27)
	note(pod.SecurityContext != nil && pod.SecurityContext.AppArmorProfile != nil, "securityContext.appArmorProfile", "appArmorProfile", 30)
	for i, volume := range pod.Volumes {
		note(volume.Image != nil, finding.Path("volumes").Index(i).Key("image"), "an image volume", 35)
	}
	for c := range workload.Containers() {
		note(c.Init && c.RestartPolicy != nil, c.Field.Key("restartPolicy"), "a sidecar container", 29)
		note(c.SecurityContext != nil && c.SecurityContext.AppArmorProfile != nil, c.Field.Join("securityContext.appArmorProfile"), "appArmorProfile", 30)
		note(c.Lifecycle != nil && c.Lifecycle.PreStop != nil && c.Lifecycle.PreStop.Sleep != nil, c.Field.Join("lifecycle.preStop.sleep"), "a sleep hook", 30)
		for name, probe := range c.Probes() {
			note(probe.GRPC != nil, c.Field.Key(name).Key("grpc"), "a gRPC probe", 24)
		}
	}
}

const newestCRDField kube.Version = 31

// newerCRDFields reports the first use of each field, since a CRD may have hundreds of rules.
func newerCRDFields(definition *crd.CRD, report newer) {
	seen := map[string]bool{}
	note := func(used bool, field finding.Path, since kube.Version) {
		if used && !seen[field.Last()] {
			seen[field.Last()] = true
			report(definition.At(field), field.Last(), since)
		}
	}
	for i, version := range definition.Spec.Versions {
		note(len(version.SelectableFields)+len(definition.Spec.SelectableFields) > 0, finding.Path("spec.versions").Index(i).Key("selectableFields"), newestCRDField)
	}
	for _, node := range definition.RuleNodes() {
		note(true, node.Path().Key("x-kubernetes-validations"), crd.FirstWithCEL)
		for i, entry := range node.XValidations {
			note(entry.MessageExpression != "", node.RulePath(i).Key("messageExpression"), 27)
			note(entry.Reason != nil, node.RulePath(i).Key("reason"), 28)
			note(entry.FieldPath != "", node.RulePath(i).Key("fieldPath"), 28)
			note(entry.OptionalOldSelf != nil, node.RulePath(i).Key("optionalOldSelf"), 30)
		}
	}
}
