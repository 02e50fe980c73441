package olm

import (
	"encoding/json"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Autoscaler is a HorizontalPodAutoscaler of any version.
type Autoscaler struct {
	*Object
	TargetKind, TargetName string
	MinReplicas            int32
	// Target is nil if neither the installation nor its context has it.
	Target *Object
}

// Autoscalers returns the installation's autoscalers.
func (in *Installation) Autoscalers() []Autoscaler {
	var autoscalers []Autoscaler
	for _, object := range in.Objects {
		if object.GVK.Kind != "HorizontalPodAutoscaler" || object.GVK.Group != autoscalingv1.GroupName {
			continue
		}
		// Every version has these fields as v1 has them.
		spec := manifest.Decode[autoscalingv1.HorizontalPodAutoscaler](object.Source.Resource, manifest.ExactCase).Value.Spec
		autoscaler := Autoscaler{Object: object, TargetKind: spec.ScaleTargetRef.Kind, TargetName: spec.ScaleTargetRef.Name, MinReplicas: 1}
		if spec.MinReplicas != nil {
			autoscaler.MinReplicas = *spec.MinReplicas
		}
		autoscaler.Target = in.Find(autoscaler.TargetKind, object.Value.GetNamespace(), autoscaler.TargetName)
		autoscalers = append(autoscalers, autoscaler)
	}
	return autoscalers
}

// Identity names an object across the installations of one run.
func (o *Object) Identity() string { return o.GVK.Kind + "/" + o.Value.GetNamespace() + "/" + o.Name() }

// FewestReplicas returns how few pods each scalable workload may run, by Identity.
func (in *Installation) FewestReplicas() map[string]int32 {
	fewest := map[string]int32{}
	for _, workload := range in.Workloads {
		if fewest[workload.Identity()] = 1; workload.Replicas != nil {
			fewest[workload.Identity()] = *workload.Replicas
		}
	}
	for _, autoscaler := range in.Autoscalers() {
		if autoscaler.Target != nil {
			fewest[autoscaler.Target.Identity()] = autoscaler.MinReplicas
		}
	}
	return fewest
}

// AppliedReplicas reports whether applying a workload's manifest sets its replica count. An object that
// was read from a cluster always has a count, so there the answer is in what kubectl last applied.
func (w *Workload) AppliedReplicas() bool {
	if w.Value.GetUID() == "" {
		return w.Replicas != nil
	}
	var applied struct{ Spec struct{ Replicas *int32 } }
	return json.Unmarshal([]byte(w.Value.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), &applied) == nil && applied.Spec.Replicas != nil
}
