package olm

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Footprint is what an installed bundle leaves on a cluster that can stand in the way of an upgrade.
// It is small, so that an audit can hold one for every version of a package.
type Footprint struct {
	Objects  []Remnant[kube.Object]
	CRDs     []Remnant[*crd.Identity]
	Examples []Remnant[StoredExample]
	Modes    []Remnant[v1alpha1.InstallModeType]
}

// Remnant is one thing in a footprint.
type Remnant[T any] struct {
	Value T
	At    finding.Location
	// Key is equal for remnants that bear on an upgrade alike, so that each is tried once.
	Key manifest.Digest
}

// StoredExample is an example as the cluster returns it in one of the served versions.
type StoredExample struct {
	CRD, Version, Name string
	Resource           crd.Resource
}

func remnant[T any](value T, at finding.Location) Remnant[T] {
	// Every value here came from JSON, so it encodes.
	encoded, _ := json.Marshal(value)
	return Remnant[T]{Value: value, At: at, Key: sha256.Sum256(encoded)}
}

// FootprintOf returns a bundle's footprint. It holds no reference to the bundle.
func FootprintOf(b *bundle.Bundle, version Version) *Footprint {
	footprint := &Footprint{}
	for _, object := range Render(b, version).Objects {
		if part := immutablePart(object, b.Form); part != nil {
			footprint.Objects = append(footprint.Objects, remnant(part, object.At("")))
		}
	}
	for _, definition := range b.CRDs {
		footprint.CRDs = append(footprint.CRDs, remnant(definition.Identity(), definition.At("")))
	}
	if b.CSV == nil {
		return footprint
	}
	for _, mode := range b.CSV.Modes() {
		footprint.Modes = append(footprint.Modes, remnant(mode, b.CSV.ModeAt(mode)))
	}
	for _, example := range b.AdmittedExamples() {
		if example.Stored == nil || len(example.Errors) > 0 {
			continue
		}
		for version, resource := range example.CRD.AsServed(example.GroupVersionKind().Version, example.Stored) {
			stored := StoredExample{CRD: example.CRD.Name, Version: version, Name: example.Name, Resource: resource}
			footprint.Examples = append(footprint.Examples, remnant(stored, example.At("")))
		}
	}
	slices.SortStableFunc(footprint.Examples, func(a, b Remnant[StoredExample]) int { return bytes.Compare(a.Key[:], b.Key[:]) })
	return footprint
}

// immutablePart returns as much of an object as an update is held to, or nil if that is nothing.
func immutablePart(object *Object, form bundle.Form) kube.Object {
	meta := metav1.ObjectMeta{Name: object.Value.GetName(), Namespace: object.Value.GetNamespace()}
	kind := metav1.TypeMeta{APIVersion: object.GVK.GroupVersion().String(), Kind: object.GVK.Kind}
	if deployment, ok := object.Value.(*appsv1.Deployment); ok {
		return &appsv1.Deployment{TypeMeta: kind, ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Selector: deployment.Spec.Selector}}
	}
	if object.Origin != Shipped {
		return nil
	}
	switch value := object.Value.(type) {
	case *corev1.ConfigMap:
		if value.Immutable == nil || !*value.Immutable {
			return nil
		}
	case *corev1.Service:
		return &corev1.Service{TypeMeta: kind, ObjectMeta: meta, Spec: corev1.ServiceSpec{
			Type: value.Spec.Type, ClusterIP: value.Spec.ClusterIP, LoadBalancerClass: value.Spec.LoadBalancerClass,
		}}
	case *corev1.Secret, *rbacv1.RoleBinding, *rbacv1.ClusterRoleBinding, *schedulingv1.PriorityClass:
	default:
		if form != bundle.Plain || !kube.HasValidator(value) {
			return nil
		}
	}
	return object.Value
}
