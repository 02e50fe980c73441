package kube

import (
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// Lifecycle says which Kubernetes releases serve a built-in type.
type Lifecycle struct {
	// Introduced and Removed are 0 where there is no such bound.
	Introduced, Removed Version
	// Replacement is the apiVersion to move to, if there is one.
	Replacement string
}

// ServedBy reports whether a release serves the type.
func (l Lifecycle) ServedBy(release Version) bool {
	return release >= l.Introduced && (l.Removed == 0 || release < l.Removed)
}

// unlisted holds the types that the linked libraries have no true lifecycle for, as apiVersion and kind, or
// as a whole apiVersion.
var unlisted = map[string]Lifecycle{
	"policy/v1beta1 PodSecurityPolicy":     {Removed: 25},
	"extensions/v1beta1 PodSecurityPolicy": {Removed: 16},
	"networking.k8s.io/v1 NetworkPolicy":   {Introduced: 7},
	"apiregistration.k8s.io/v1 APIService": {Introduced: 10},
	"apiregistration.k8s.io/v1beta1":       {Removed: 22, Replacement: "apiregistration.k8s.io/v1"},
	"auditregistration.k8s.io/v1alpha1":    {Removed: 19},
	"settings.k8s.io/v1alpha1":             {Removed: 20},
	"batch/v2alpha1":                       {Removed: 21, Replacement: "batch/v1"},
	"discovery.k8s.io/v1alpha1":            {Removed: 21, Replacement: "discovery.k8s.io/v1"},
	"rbac.authorization.k8s.io/v1alpha1":   {Removed: 23, Replacement: "rbac.authorization.k8s.io/v1"},
	"node.k8s.io/v1alpha1":                 {Removed: 24, Replacement: "node.k8s.io/v1"},

	"scheduling.k8s.io/v1alpha1 PriorityClass": {Removed: 23, Replacement: "scheduling.k8s.io/v1"},
}

// LifecycleOf returns a type's lifecycle, and whether Kubernetes has ever had that type.
func LifecycleOf(gvk schema.GroupVersionKind) (Lifecycle, bool) {
	apiVersion := gvk.GroupVersion().String()
	for _, key := range []string{apiVersion + " " + gvk.Kind, apiVersion} {
		if lifecycle, listed := unlisted[key]; listed {
			return lifecycle, true
		}
	}
	object := newBuiltIn(gvk)
	var lifecycle Lifecycle
	if dated, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		_, minor := dated.APILifecycleIntroduced()
		lifecycle.Introduced = Version(minor)
	}
	if dated, ok := object.(interface{ APILifecycleRemoved() (int, int) }); ok {
		_, minor := dated.APILifecycleRemoved()
		lifecycle.Removed = Version(minor)
	}
	if replaced, ok := object.(interface {
		APILifecycleReplacement() schema.GroupVersionKind
	}); ok {
		lifecycle.Replacement = replaced.APILifecycleReplacement().GroupVersion().String()
	}
	return lifecycle, object != nil
}

func newBuiltIn(gvk schema.GroupVersionKind) runtime.Object {
	switch gvk {
	case apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"):
		return &apiextensionsv1.CustomResourceDefinition{}
	case apiextensionsv1beta1.SchemeGroupVersion.WithKind("CustomResourceDefinition"):
		return &apiextensionsv1beta1.CustomResourceDefinition{}
	}
	object, _ := scheme.Scheme.New(gvk)
	return object
}

// OwnsGroup reports whether an API group is Kubernetes' own, so that no CRD can add a kind to it.
func OwnsGroup(group string) bool {
	return !strings.Contains(group, ".") || group == apiextensionsv1.GroupName || scheme.Scheme.IsGroupRegistered(group)
}

// ServedAs returns the apiVersion under which the newest release serves a kind, or "".
func ServedAs(kind string) string {
	if kind == "CustomResourceDefinition" {
		return apiextensionsv1.SchemeGroupVersion.String()
	}
	served := ""
	for gvk := range scheme.Scheme.AllKnownTypes() {
		stable := !strings.Contains(gvk.Version, "a") && gvk.Version != runtime.APIVersionInternal
		if apiVersion := gvk.GroupVersion().String(); gvk.Kind == kind && stable && apiVersion > served {
			served = apiVersion
		}
	}
	return served
}
