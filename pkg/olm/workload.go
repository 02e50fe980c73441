package olm

import (
	"iter"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Workload is an object that runs pods.
type Workload struct {
	*Object
	Template *corev1.PodTemplateSpec
	// TemplateField is where the object has its pod template. It is empty for a Pod.
	TemplateField finding.Path
	// Scalable marks a workload with a replica count. Replicas is nil where the manifest leaves it out.
	Scalable bool
	Replicas *int32
	// Borrows names the Deployment whose pod template a Rollout uses in place of its own.
	Borrows string
}

// RolloutKind is Argo's replacement for a Deployment.
var RolloutKind = schema.GroupKind{Group: "argoproj.io", Kind: "Rollout"}

type rollout struct {
	Spec struct {
		Replicas    *int32                 `json:"replicas"`
		Template    corev1.PodTemplateSpec `json:"template"`
		WorkloadRef struct {
			Name string `json:"name"`
		} `json:"workloadRef"`
	} `json:"spec"`
}

func asWorkload(object *Object) *Workload {
	w := &Workload{Object: object, TemplateField: "spec.template"}
	switch value := object.Value.(type) {
	case *appsv1.Deployment:
		w.Template, w.Scalable, w.Replicas = &value.Spec.Template, true, value.Spec.Replicas
	case *appsv1.StatefulSet:
		w.Template, w.Scalable, w.Replicas = &value.Spec.Template, true, value.Spec.Replicas
	case *appsv1.ReplicaSet:
		w.Template, w.Scalable, w.Replicas = &value.Spec.Template, true, value.Spec.Replicas
	case *corev1.ReplicationController:
		w.Template, w.Scalable, w.Replicas = value.Spec.Template, true, value.Spec.Replicas
	case *appsv1.DaemonSet:
		w.Template = &value.Spec.Template
	case *batchv1.Job:
		w.Template = &value.Spec.Template
	case *batchv1.CronJob:
		w.Template, w.TemplateField = &value.Spec.JobTemplate.Spec.Template, "spec.jobTemplate.spec.template"
	case *corev1.Pod:
		w.Template, w.TemplateField = &corev1.PodTemplateSpec{ObjectMeta: value.ObjectMeta, Spec: value.Spec}, ""
	default:
		if object.GVK.GroupKind() == RolloutKind {
			spec := &manifest.Decode[rollout](object.Source.Resource, manifest.ExactCase).Value.Spec
			w.Template, w.Scalable, w.Replicas, w.Borrows = &spec.Template, true, spec.Replicas, spec.WorkloadRef.Name
		}
	}
	if w.Template == nil {
		return nil
	}
	return w
}

// Pod returns the spec of the workload's pods.
func (w *Workload) Pod() *corev1.PodSpec { return &w.Template.Spec }

// PodAt returns the location of a field of the pod spec.
func (w *Workload) PodAt(field finding.Path) finding.Location {
	return w.At(w.TemplateField.Key("spec").Join(field))
}

// Container is one container of a workload.
type Container struct {
	*corev1.Container
	Init bool
	// Field is where the pod spec has it.
	Field finding.Path
}

// Containers yields the regular containers, then the init containers.
func (w *Workload) Containers() iter.Seq[Container] {
	return func(yield func(Container) bool) {
		for i := range w.Pod().Containers {
			if !yield(Container{&w.Pod().Containers[i], false, finding.Path("containers").Index(i)}) {
				return
			}
		}
		for i := range w.Pod().InitContainers {
			if !yield(Container{&w.Pod().InitContainers[i], true, finding.Path("initContainers").Index(i)}) {
				return
			}
		}
	}
}

// Probes yields the probes that the container has, by the names of their fields.
func (c Container) Probes() iter.Seq2[string, *corev1.Probe] {
	return func(yield func(string, *corev1.Probe) bool) {
		names := []string{"startupProbe", "readinessProbe", "livenessProbe"}
		for i, probe := range []*corev1.Probe{c.StartupProbe, c.ReadinessProbe, c.LivenessProbe} {
			if probe != nil && !yield(names[i], probe) {
				return
			}
		}
	}
}

// podIndex finds workloads by a label of their pods, so that a large input is not searched once per selector.
type podIndex map[[2]string][]*Workload

func (index podIndex) add(workload *Workload) {
	for key, value := range workload.Template.Labels {
		index[[2]string{key, value}] = append(index[[2]string{key, value}], workload)
	}
}

// Selected returns the workloads whose pods a selector of the given object picks. A nil selector picks none.
func (in *Installation) Selected(by metav1.Object, selector *metav1.LabelSelector) []*Workload {
	matcher, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil || selector == nil {
		return nil
	}
	candidates := in.Workloads
	for key, value := range selector.MatchLabels {
		if labelled := in.pods[[2]string{key, value}]; len(labelled) < len(candidates) {
			candidates = labelled
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(workload *Workload) bool {
		return !SameNamespace(by, workload.Value) || !matcher.Matches(labels.Set(workload.Template.Labels))
	})
}
