package policy

import (
	"cmp"
	"slices"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	kuberuntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// request is the creation of one object, as admission sees it.
type request struct {
	// owner is the object that findings are reported in, and within is where it holds what is created.
	owner  *olm.Object
	within finding.Path

	gvk       schema.GroupVersionKind
	resource  schema.GroupVersionResource
	header    metav1.Object
	namespace *corev1.Namespace
	// object is built on demand, since most policies match few objects.
	object func() (kuberuntime.Object, error)
}

type requestsKey struct{ version olm.Version }

// requestsOf returns a request for each object, and one for the pods of each workload.
func requestsOf(p *rule.Pass, in *olm.Installation) []*request {
	return bundle.Derive(p.Bundle, requestsKey{p.OLM()}, func() []*request {
		var requests []*request
		for _, object := range subjects(p, in) {
			made := newRequest(in, object, object.GVK, object.Value)
			if definition := p.Bundle.DefinitionOf(object.Source); definition != nil && object.Origin == olm.Shipped {
				made.resource.Resource = definition.Spec.Names.Plural
				if definition.Spec.Scope == apiextensions.ClusterScoped {
					made.namespace = nil
				}
			}
			made.object = sync.OnceValues(func() (kuberuntime.Object, error) { return asAdmitted(p.Bundle, object, made.namespace) })
			requests = append(requests, made)
			if workload := object.Workload; workload != nil && workload.TemplateField != "" && workload.Borrows == "" {
				pod := kube.PodOf(workload.Template)
				pod.Name, pod.Namespace = kube.GeneratedName(workload.Name()+"-"), workload.Value.GetNamespace()
				ofPod := newRequest(in, object, pod.GroupVersionKind(), pod)
				ofPod.within = workload.TemplateField
				ofPod.object = sync.OnceValues(func() (kuberuntime.Object, error) { return defaulted(pod, ofPod.namespace) })
				requests = append(requests, ofPod)
			}
		}
		return requests
	})
}

func newRequest(in *olm.Installation, owner *olm.Object, gvk schema.GroupVersionKind, header metav1.Object) *request {
	made := &request{owner: owner, gvk: gvk, resource: kube.ResourceOf(gvk), header: header}
	if kube.ClusterScoped(gvk.Kind) {
		return made
	}
	name := cmp.Or(header.GetNamespace(), metav1.NamespaceDefault)
	made.namespace = &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if given := in.Find("Namespace", "", name); given != nil {
		made.namespace.Labels, made.namespace.Annotations = given.Value.GetLabels(), given.Value.GetAnnotations()
	}
	made.namespace.Labels = labels.Merge(made.namespace.Labels, labels.Set{corev1.LabelMetadataName: name})
	return made
}

// asAdmitted returns an object with the defaults that it has when it reaches validating admission.
func asAdmitted(b *bundle.Bundle, object *olm.Object, namespace *corev1.Namespace) (kuberuntime.Object, error) {
	if kube.HasValidator(object.Value) {
		return defaulted(object.Value, namespace)
	}
	fields, err := object.Fields()
	if stored := b.Admit(object.Source).Stored; stored != nil && object.Origin == olm.Shipped {
		fields = stored
	}
	return inNamespace(fields, namespace), err
}

func defaulted(object kube.Object, namespace *corev1.Namespace) (kuberuntime.Object, error) {
	fields, err := kuberuntime.DefaultUnstructuredConverter.ToUnstructured(kube.Defaulted(object))
	return inNamespace(fields, namespace), err
}

func inNamespace(fields map[string]any, namespace *corev1.Namespace) kuberuntime.Object {
	object := &unstructured.Unstructured{Object: fields}
	if namespace != nil {
		object.SetNamespace(namespace.Name)
	}
	return object
}

func (r *request) attributes(object kuberuntime.Object) admission.Attributes {
	namespace := ""
	if r.namespace != nil {
		namespace = r.namespace.Name
	}
	return admission.NewAttributesRecord(object, nil, r.gvk, namespace, r.header.GetName(), r.resource, "", admission.Create,
		&metav1.CreateOptions{}, false, &user.DefaultInfo{Name: "bundlevet", Groups: []string{user.AllAuthenticated}})
}

// matches reports whether a policy's constraints, or a binding's, cover the request. None cover everything.
func (r *request) matches(constraints *admissionv1.MatchResources) bool {
	if constraints == nil {
		return true
	}
	selects := func(selector *metav1.LabelSelector, set map[string]string) bool {
		// The policy was validated, so its selectors parse.
		parsed, _ := metav1.LabelSelectorAsSelector(selector)
		return selector == nil || parsed.Matches(labels.Set(set))
	}
	covers := func(named admissionv1.NamedRuleWithOperations) bool {
		matcher := rules.Matcher{Rule: named.RuleWithOperations, Attr: r.attributes(nil)}
		return matcher.Matches() && (len(named.ResourceNames) == 0 || slices.Contains(named.ResourceNames, r.header.GetName()))
	}
	if slices.ContainsFunc(constraints.ExcludeResourceRules, covers) || len(constraints.ResourceRules) > 0 && !slices.ContainsFunc(constraints.ResourceRules, covers) {
		return false
	}
	if r.gvk.Kind == "Namespace" && !selects(constraints.NamespaceSelector, labels.Merge(r.header.GetLabels(), labels.Set{corev1.LabelMetadataName: r.header.GetName()})) {
		return false
	}
	return selects(constraints.ObjectSelector, r.header.GetLabels()) && (r.namespace == nil || selects(constraints.NamespaceSelector, r.namespace.Labels))
}
