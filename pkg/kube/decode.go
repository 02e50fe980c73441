package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Object is a Kubernetes object in its Go type.
type Object interface {
	runtime.Object
	metav1.Object
}

// sameShape lists old apiVersions whose objects read as well in the current type, which has a validator.
var sameShape = map[string]string{
	"policy/v1beta1":                    "policy/v1",
	"rbac.authorization.k8s.io/v1beta1": "rbac.authorization.k8s.io/v1",
	"scheduling.k8s.io/v1beta1":         "scheduling.k8s.io/v1",
	"batch/v1beta1":                     "batch/v1",
	"autoscaling/v2beta2":               "autoscaling/v2",
}

type decodeKey struct {
	gvk  schema.GroupVersionKind
	keys manifest.Case
}

type decoded struct {
	object     Object
	mismatches []manifest.Mismatch
}

// Decode reads a resource as the built-in type gvk, once. Of any other type it reads only the metadata.
// The object is shared, and must not be changed.
func Decode(resource *manifest.Resource, gvk schema.GroupVersionKind, keys manifest.Case) (Object, []manifest.Mismatch) {
	result := manifest.Derive(resource, decodeKey{gvk, keys}, func() decoded {
		read := gvk
		if current, same := sameShape[gvk.GroupVersion().String()]; same {
			read = schema.FromAPIVersionAndKind(current, gvk.Kind)
		}
		if object, builtIn := newBuiltIn(read).(Object); builtIn {
			mismatches := manifest.DecodeInto(resource, object, keys)
			object.GetObjectKind().SetGroupVersionKind(read)
			return decoded{object, mismatches}
		}
		header := decoded{object: &metav1.PartialObjectMetadata{}}
		for _, mismatch := range manifest.DecodeInto(resource, header.object, keys) {
			if mismatch.Field.Within("metadata") {
				header.mismatches = append(header.mismatches, mismatch)
			}
		}
		return header
	})
	return result.object, result.mismatches
}
