package olm

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// typedKinds are those that OLM v0 picks by kind alone, and decodes into the built-in v1 type.
var typedKinds = map[string]schema.GroupVersion{
	"ConfigMap": corev1.SchemeGroupVersion, "Secret": corev1.SchemeGroupVersion,
	"Service": corev1.SchemeGroupVersion, "ServiceAccount": corev1.SchemeGroupVersion,
	"Role": rbacv1.SchemeGroupVersion, "RoleBinding": rbacv1.SchemeGroupVersion,
	"ClusterRole": rbacv1.SchemeGroupVersion, "ClusterRoleBinding": rbacv1.SchemeGroupVersion,
}

// OptionalKinds are those that a bundle may hold but a cluster may lack, with what provides each.
var OptionalKinds = map[string]string{
	"PrometheusRule": "the Prometheus Operator", "ServiceMonitor": "the Prometheus Operator", "PodMonitor": "the Prometheus Operator",
	"VerticalPodAutoscaler": "the Vertical Pod Autoscaler",
	"ConsoleCLIDownload":    "OpenShift's console", "ConsoleLink": "OpenShift's console", "ConsolePlugin": "OpenShift's console",
	"ConsoleQuickStart": "OpenShift's console", "ConsoleYAMLSample": "OpenShift's console",
}

// Installs reports whether this generation of OLM installs a manifest of the given kind.
func (v Version) Installs(kind string) bool {
	_, typed := typedKinds[kind]
	_, optional := OptionalKinds[kind]
	if kind == "PodMonitor" {
		return v == V1
	}
	return typed || optional || slices.Contains([]string{crd.Kind, "PodDisruptionBudget", "PriorityClass", "NetworkPolicy"}, kind)
}

func (r *renderer) ship(source *manifest.Object) {
	object := &Object{GVK: source.GroupVersionKind(), Source: source}
	keys := manifest.ExactCase
	if sentAs, typed := typedKinds[source.Kind]; typed && r.version == V0 && r.bundle.Form != bundle.Plain {
		object.GVK, keys = sentAs.WithKind(source.Kind), manifest.AnyCase
	}
	if source.Kind == crd.Kind {
		definition := crd.Read(source, r.bundle.Form.Keys())
		object.Value = &metav1.PartialObjectMetadata{
			TypeMeta: metav1.TypeMeta{APIVersion: source.APIVersion, Kind: source.Kind}, ObjectMeta: definition.Metadata(),
		}
		object.Mismatches = definition.Mismatches
		r.add(object)
		return
	}
	object.Value, object.Mismatches = kube.Decode(source.Resource, object.GVK, keys)
	if r.bundle.Form != bundle.Plain {
		object.Value = object.Value.DeepCopyObject().(kube.Object)
		object.Value.SetNamespace(Namespace)
		if kube.ClusterScoped(source.Kind) {
			object.Value.SetNamespace("")
		}
	}
	r.add(object)
}
