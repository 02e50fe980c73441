package workload

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/invalid",
		Impact:  finding.Install,
		Summary: "The API server refuses a Deployment, or the pods that it would make.",
		Why:     "This is Kubernetes' own defaulting and validation, after OLM has added its labels, annotations, variables and certificate volumes. Some faults, such as a space after an image's name, show only when the pod is created.",
		Remedy:  "Change the field as the message says.",
		Check:   rule.OnWorkload(checkWorkload),
	})
}

func checkWorkload(p *rule.Pass, workload *olm.Workload) {
	builtIn := kube.HasValidator(workload.Value)
	if builtIn {
		if errs := kube.Create(workload.Value, p.Target.Release); len(errs) > 0 {
			p.Refused(workload.Object, withoutEchoes(workload, errs))
			return
		}
	}
	if workload.TemplateField == "" {
		return
	}
	errs := kube.Create(kube.PodOf(workload.Template), p.Target.Release)
	for _, err := range errs {
		err.Field = string(workload.TemplateField.Join(finding.Path(err.Field)))
	}
	for _, found := range p.Refused(workload.Object, withoutEchoes(workload, errs)) {
		found.Message = strings.Replace(found.Message, "refuses ", "refuses the pods of ", 1)
		if workload.Replicas != nil && *workload.Replicas == 0 {
			found.As(finding.Advice)
		}
	}
}

// withoutEchoes drops the errors that the API server raises only because of another.
func withoutEchoes(workload *olm.Workload, errs field.ErrorList) field.ErrorList {
	badSelector := slices.ContainsFunc(errs, func(err *field.Error) bool { return kube.FieldOf(err).Within("spec.selector") })
	badSelectorEntry := slices.ContainsFunc(errs, func(err *field.Error) bool { return strings.HasPrefix(err.Field, "spec.selector.") })
	mounts := workload.TemplateField.Key("spec")
	return slices.DeleteFunc(errs, func(err *field.Error) bool {
		name, _ := kube.BadText(err)
		declared := slices.ContainsFunc(workload.Pod().Volumes, func(volume corev1.Volume) bool { return volume.Name == name })
		return err.Type == field.ErrorTypeNotFound && kube.FieldOf(err).Within(mounts) && (declared || claims(workload, name)) ||
			badSelector && strings.Contains(err.Detail, "`selector` does not match") || badSelectorEntry && err.Field == "spec.selector"
	})
}

// claims reports whether a StatefulSet gives its pods the volume from a claim template.
func claims(workload *olm.Workload, volume string) bool {
	set, isStatefulSet := workload.Value.(*appsv1.StatefulSet)
	return isStatefulSet && slices.ContainsFunc(set.Spec.VolumeClaimTemplates, func(claim corev1.PersistentVolumeClaim) bool { return claim.Name == volume })
}
