// Package olm works out the objects that OLM v0 and v1 create from a bundle. Every rendered field
// remembers its place in the CSV.
package olm

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Version is a generation of OLM.
type Version string

// The generations.
const (
	V0 Version = "v0"
	V1 Version = "v1"
)

// Namespace stands for the namespace that the operator is installed in.
const Namespace = "operator-namespace"

// Origin says what an object is made from.
type Origin int

// The origins.
const (
	// Shipped is a manifest.
	Shipped Origin = iota
	FromDeployment
	FromPermissions
	// FromWebhook is a webhook configuration, or the Service or Secret of a webhook or an APIService.
	FromWebhook
)

// Object is something that is sent to the API server.
type Object struct {
	// Value is the object in its Go type. Of a type that is not built in, it holds only the metadata.
	Value kube.Object
	// GVK is the type that it is sent as.
	GVK    schema.GroupVersionKind
	Origin Origin
	// Source is the manifest, or the CSV that the object is rendered from.
	Source *manifest.Object
	// Mismatches are where a shipped object does not fit its type.
	Mismatches []manifest.Mismatch
	// Workload is set if the object runs pods.
	Workload *Workload

	// places maps fields of a rendered object to fields of the CSV. Later ones take precedence.
	places []place
}

type place struct {
	field, written finding.Path
	// whole marks a field with no structure in the CSV: everything below it comes from one value.
	whole bool
}

// Name returns the object's name, or the prefix that it is generated from.
func (o *Object) Name() string {
	if name := o.Value.GetName(); name != "" {
		return name
	}
	return o.Value.GetGenerateName()
}

// String names the object in a message.
func (o *Object) String() string {
	// The name may be empty, or the prefix of a generated one.
	return strings.TrimRight(o.GVK.Kind+" "+o.Name(), "- ")
}

// Written returns the field of the source that a field of the object comes from.
func (o *Object) Written(field finding.Path) finding.Path {
	for _, place := range slices.Backward(o.places) {
		if rest, below := field.CutPrefix(place.field); below && place.whole {
			return place.written
		} else if below {
			return place.written.Join(rest)
		}
	}
	return field
}

// At returns the place in the user's file that a field of the object comes from.
func (o *Object) At(field finding.Path) finding.Location {
	at := o.Source.At(o.Written(field))
	if o.Origin != Shipped {
		at.Object, at.Namespace = o.GVK.Kind+"/"+o.Name(), ""
	}
	return at
}

// Fields returns the whole object as maps and slices, which the caller may change.
func (o *Object) Fields() (map[string]any, error) {
	if o.Origin != Shipped {
		return runtime.DefaultUnstructuredConverter.ToUnstructured(o.Value)
	}
	fields, _ := o.Source.Value().(map[string]any)
	if metadata, isMap := fields["metadata"].(map[string]any); isMap && o.Value.GetNamespace() != "" {
		metadata["namespace"] = o.Value.GetNamespace()
	}
	return fields, nil
}
