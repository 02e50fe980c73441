package olm

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundlevet/bundlevet/pkg/kube"
)

// Installation is everything that an input puts on a cluster, less the CSV itself.
type Installation struct {
	Objects   []*Object
	Workloads []*Workload
	// Context is the installation of the plain manifests given along with these, or nil.
	Context *Installation

	byName, anyNamespace map[objectKey]*Object
	pods                 podIndex
}

type objectKey struct{ kind, namespace, name string }

func (in *Installation) add(object *Object) {
	in.Objects = append(in.Objects, object)
	key := objectKey{object.GVK.Kind, object.Value.GetNamespace(), object.Name()}
	if in.byName[key] == nil {
		in.byName[key] = object
	}
	key.namespace = ""
	in.anyNamespace[key] = object
	if workload := asWorkload(object); workload != nil {
		in.Workloads = append(in.Workloads, workload)
		in.pods.add(workload)
		object.Workload = workload
	}
}

// Find returns an object of this installation or else of its context, or nil. In plain manifests, an
// object without a namespace may end up in any.
func (in *Installation) Find(kind, namespace, name string) *Object {
	for ; in != nil; in = in.Context {
		for _, key := range []objectKey{{kind, namespace, name}, {kind, "", name}} {
			if object := in.byName[key]; object != nil {
				return object
			}
		}
		if namespace == "" {
			if object := in.anyNamespace[objectKey{kind, "", name}]; object != nil {
				return object
			}
		}
	}
	return nil
}

// Widest returns the context if there is one. It holds this installation's objects too.
func (in *Installation) Widest() *Installation {
	if in.Context != nil {
		return in.Context
	}
	return in
}

// Typed is an object with its value in a known Go type.
type Typed[T kube.Object] struct {
	*Object
	Value T
}

// OfType returns the installation's objects whose Go type is T.
func OfType[T kube.Object](in *Installation) []Typed[T] {
	var typed []Typed[T]
	for _, object := range in.Objects {
		if value, matches := object.Value.(T); matches {
			typed = append(typed, Typed[T]{object, value})
		}
	}
	return typed
}

// SameNamespace reports whether two objects may end up in one namespace.
func SameNamespace(a, b metav1.Object) bool {
	return a.GetNamespace() == b.GetNamespace() || a.GetNamespace() == "" || b.GetNamespace() == ""
}
