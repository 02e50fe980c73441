package kube

import (
	"cmp"
	"reflect"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	pathvalidation "k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/capabilities"
)

// HasValidator reports whether Create judges more of the object than its metadata.
func HasValidator(object Object) bool {
	_, known := validators()[reflect.TypeOf(object)]
	return known
}

// Create returns the errors with which an API server of the given release refuses to create the object.
func Create(object Object, release Version) field.ErrorList {
	defer emulate(release)()
	sent := asSent(object)
	var errs field.ErrorList
	if validator, known := validators()[reflect.TypeOf(object)]; known {
		errs = validator.create(sent)
	}
	if len(errs) == 0 {
		errs = apivalidation.ValidateObjectMetaAccessor(sent, sent.GetNamespace() != "", pathvalidation.ValidatePathSegmentName, field.NewPath("metadata"))
	}
	return errs
}

// Update returns the errors with which the API server refuses to replace old with object, leaving out
// those that it would raise against object alone.
func Update(object, old Object, release Version) field.ErrorList {
	validator, known := validators()[reflect.TypeOf(object)]
	if !known || validator.update == nil || reflect.TypeOf(old) != reflect.TypeOf(object) {
		return nil
	}
	alone := Create(object, release)
	defer emulate(release)()
	sent, stored := asSent(object), asSent(old)
	sent.SetResourceVersion("1")
	stored.SetResourceVersion("1")
	return slices.DeleteFunc(validator.update(sent, stored), func(err *field.Error) bool {
		return slices.ContainsFunc(alone, func(other *field.Error) bool { return other.Field == err.Field && other.Detail == err.Detail })
	})
}

// Defaulted returns a copy of the object with the API server's defaults filled in.
func Defaulted(object Object) Object {
	filled := object.DeepCopyObject().(Object)
	if validator, known := validators()[reflect.TypeOf(object)]; known {
		defer emulate(Newest)()
		validator.fillDefaults(filled)
	}
	return filled
}

// PodOf returns the pod that a controller makes from a template.
func PodOf(template *corev1.PodTemplateSpec) *corev1.Pod {
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{GenerateName: "pod-", Labels: template.Labels, Annotations: template.Annotations, Finalizers: template.Finalizers},
		Spec:       template.Spec,
	}
}

// asSent returns a copy with what the API server sets before it validates.
func asSent(object Object) Object {
	sent := object.DeepCopyObject().(Object)
	if ClusterScoped(sent.GetObjectKind().GroupVersionKind().Kind) {
		sent.SetNamespace("")
	} else {
		sent.SetNamespace(cmp.Or(sent.GetNamespace(), metav1.NamespaceDefault))
	}
	if sent.GetName() == "" && sent.GetGenerateName() != "" {
		sent.SetName(GeneratedName(sent.GetGenerateName()))
	}
	sent.SetUID("00000000-0000-0000-0000-000000000000")
	sent.SetCreationTimestamp(metav1.Time{})
	sent.SetGeneration(1)
	sent.SetManagedFields(nil)
	return sent
}

// GeneratedName returns a name such as the API server makes from generateName, the same on every run.
func GeneratedName(prefix string) string {
	return prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + "xxxxx"
}

// oldestEmulated is as far back as the libraries' feature gates go.
const oldestEmulated = Newest - 3

var gates struct {
	sync.Mutex
	release Version
}

// emulate sets Kubernetes' feature gates to a release's defaults, until the returned function is called.
// The gates are global, so validations take turns; each lasts well under a millisecond.
func emulate(release Version) (done func()) {
	release = min(max(release, oldestEmulated), Newest)
	gates.Lock()
	if gates.release == 0 {
		// Clusters run with --allow-privileged, and the library's default is the opposite.
		capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
		// Changing release logs a warning for each gate that moves.
		klog.SetLogger(klog.Logger{})
	}
	if gates.release != release {
		if err := utilfeature.DefaultMutableFeatureGate.SetEmulationVersion(release.Library()); err != nil {
			gates.Unlock()
			panic(err)
		}
		gates.release = release
	}
	return gates.Unlock
}
