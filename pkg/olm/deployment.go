package olm

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
)

// certMounts are where OLM puts a serving certificate, in the order that v0 adds them.
var certMounts = []corev1.VolumeMount{
	{Name: "apiservice-cert", MountPath: "/apiserver.local.config/certificates"},
	{Name: "webhook-cert", MountPath: "/tmp/k8s-webhook-server/serving-certs"},
}

const podSpecField finding.Path = "spec.template.spec"

func (r *renderer) deployments() {
	for i, entry := range r.csv.Deployments() {
		written := bundle.DeploymentsField.Index(i)
		deployment := &appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Name: entry.Name, Labels: maps.Clone(entry.Label)},
			Spec:       *entry.Spec.DeepCopy(),
		}
		deployment.Spec.RevisionHistoryLimit = new(int32(1))
		places := []place{
			{"", written, false},
			{"metadata", written.Key("name"), true},
			{"metadata.labels", written.Key("label"), false},
		}
		serves := len(r.servedPorts(entry.Name)) > 0
		if r.version == V0 {
			r.injectV0(deployment, serves)
		} else {
			places = append(places, r.injectV1(deployment, serves, written)...)
		}
		r.emit(deployment, appsv1.SchemeGroupVersion.WithKind("Deployment"), FromDeployment, places...)
	}
}

// csvAnnotations returns those that OLM copies to pods. One that the CSV may not have is its own fault,
// and is left out so that it is not reported against every pod.
func (r *renderer) csvAnnotations() labels.Set {
	annotations := labels.Merge(r.csv.Annotations, labels.Set{"olm.targetNamespaces": "", "olm.operatorNamespace": Namespace})
	if len(ValidateAnnotations(annotations)) > 0 {
		return labels.Set{}
	}
	return annotations
}

func (r *renderer) injectV0(deployment *appsv1.Deployment, serves bool) {
	owner := r.csv.Name
	if len(validation.IsValidLabelValue(owner)) > 0 {
		owner = "invalid"
	}
	deployment.Labels = labels.Merge(deployment.Labels, labels.Set{
		"olm.managed": "true", "olm.owner": owner, "olm.owner.kind": bundle.CSVKind, "olm.owner.namespace": Namespace,
	})
	template := &deployment.Spec.Template
	template.Annotations = labels.Merge(template.Annotations, r.csvAnnotations())
	template.Annotations["olm.operatorGroup"] = "operator-group"
	pod := &template.Spec
	for i := range pod.Containers {
		condition := corev1.EnvVar{Name: "OPERATOR_CONDITION_NAME", Value: r.csv.Name}
		pod.Containers[i].Env = replaceOrAppend(pod.Containers[i].Env, condition, func(env corev1.EnvVar) bool { return env.Name == condition.Name })
	}
	if !serves {
		return
	}
	pod.ServiceAccountName = cmp.Or(pod.ServiceAccountName, DefaultAccount)
	for _, cert := range certMounts {
		pod.Volumes = replaceOrAppend(pod.Volumes, r.certVolume(cert.Name, deployment.Name), func(volume corev1.Volume) bool { return volume.Name == cert.Name })
		for i := range pod.Containers {
			mounts := pod.Containers[i].VolumeMounts
			// The first match decides: a mount of the same name stays as it is, one at the same path is replaced.
			switch first := slices.IndexFunc(mounts, func(m corev1.VolumeMount) bool { return m.Name == cert.Name || m.MountPath == cert.MountPath }); {
			case first < 0:
				pod.Containers[i].VolumeMounts = append(mounts, cert)
			case mounts[first].Name != cert.Name:
				mounts[first] = cert
			}
		}
	}
}

// injectV1 returns where the volumes and mounts that remain are written, since removing some shifts the rest.
func (r *renderer) injectV1(deployment *appsv1.Deployment, serves bool, written finding.Path) []place {
	template := &deployment.Spec.Template
	template.Annotations = labels.Merge(r.csvAnnotations(), template.Annotations)
	if !serves {
		return nil
	}
	pod := &template.Spec
	replaced := map[string]bool{}
	for _, cert := range certMounts {
		replaced[cert.Name] = true
		for _, container := range pod.Containers {
			for _, mount := range container.VolumeMounts {
				replaced[mount.Name] = replaced[mount.Name] || mount.MountPath == cert.MountPath
			}
		}
	}
	var places []place
	pod.Volumes = removeTracked(pod.Volumes, podSpecField.Key("volumes"), written, &places, func(v corev1.Volume) bool { return replaced[v.Name] })
	for i := range pod.Containers {
		mounts := podSpecField.Key("containers").Index(i).Key("volumeMounts")
		kept := removeTracked(pod.Containers[i].VolumeMounts, mounts, written, &places, func(m corev1.VolumeMount) bool { return replaced[m.Name] })
		pod.Containers[i].VolumeMounts = append(kept, certMounts...)
	}
	for _, cert := range certMounts {
		pod.Volumes = append(pod.Volumes, r.certVolume(cert.Name, deployment.Name))
	}
	return places
}

func (r *renderer) certVolume(name, deployment string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: r.certSecretName(deployment)}}}
}

func replaceOrAppend[T any](items []T, item T, matches func(T) bool) []T {
	if index := slices.IndexFunc(items, matches); index >= 0 {
		items[index] = item
		return items
	}
	return append(items, item)
}

func removeTracked[T any](items []T, list, written finding.Path, places *[]place, remove func(T) bool) []T {
	var kept []T
	for i, item := range items {
		if !remove(item) {
			*places = append(*places, place{list.Index(len(kept)), written.Join(list).Index(i), false})
			kept = append(kept, item)
		}
	}
	return kept
}

// ValidateAnnotations returns the API server's errors in a CSV's annotations.
func ValidateAnnotations(annotations map[string]string) field.ErrorList {
	return apivalidation.ValidateAnnotations(annotations, field.NewPath("metadata", "annotations"))
}
