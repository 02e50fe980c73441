package kubelinter

import (
	"slices"
	"sync"

	"golang.stackrox.io/kube-linter/pkg/lintcontext"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// view is an installation as kube-linter should see it.
type view struct {
	widest *olm.Installation
	// objects holds what is linted for each object. It lacks those that no check should see.
	objects map[*olm.Object]kube.Object
	// byNamespace holds the objects of a namespace together with those that have none.
	byNamespace parallel.Memo[neighbourhood, neighbours]
	all         []kube.Object
	fewest      func() map[string]int32
}

type neighbourhood struct{ namespace, purpose string }

type viewKey struct{ version olm.Version }

func viewOf(p *rule.Pass) *view {
	in := p.Installation()
	return bundle.Derive(p.Bundle, viewKey{p.OLM()}, func() *view {
		v := &view{widest: in.Widest(), objects: map[*olm.Object]kube.Object{}}
		v.fewest = sync.OnceValue(v.widest.FewestReplicas)
		for _, object := range in.Objects {
			// The workload that owns it is linted instead.
			if object.Workload == nil || object.Workload.Borrows == "" && metav1.GetControllerOfNoCopy(object.Value) == nil {
				v.objects[object] = lintable(object)
			}
		}
		for _, object := range v.widest.Objects {
			v.all = append(v.all, lintable(object))
		}
		if p.Bundle.Form != bundle.Plain {
			v.all = append(v.all, &corev1.ServiceAccount{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: rbacv1.ServiceAccountKind},
				ObjectMeta: metav1.ObjectMeta{Name: olm.DefaultAccount, Namespace: olm.Namespace},
			})
		}
		return v
	})
}

// lintable presents an Argo Rollout, which kube-linter does not know, as a Deployment.
func lintable(object *olm.Object) kube.Object {
	if object.GVK.GroupKind() != olm.RolloutKind {
		return object.Value
	}
	return asDeployment(object.Workload, object.Workload.Replicas)
}

// asDeployment returns a Deployment with the workload's pods, selected by all their labels.
func asDeployment(workload *olm.Workload, replicas *int32) *appsv1.Deployment {
	source := workload.Value
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Name: source.GetName(), Namespace: source.GetNamespace(), Labels: source.GetLabels(), Annotations: source.GetAnnotations()},
		Spec: appsv1.DeploymentSpec{
			Replicas: replicas, Template: *workload.Template, Selector: &metav1.LabelSelector{MatchLabels: workload.Template.Labels},
		},
	}
}

// around returns what a check may compare an object with. Checks search the whole list for each object,
// so it is cut down to the namespace, then by narrow, once for each purpose.
func (v *view) around(namespace, purpose string, narrow func([]kube.Object) []kube.Object) neighbours {
	return v.byNamespace.Get(neighbourhood{namespace, purpose}, func() neighbours {
		near := slices.DeleteFunc(slices.Clone(v.all), func(object kube.Object) bool {
			return namespace != "" && object.GetNamespace() != namespace && object.GetNamespace() != ""
		})
		if narrow != nil {
			near = narrow(near)
		}
		return neighboursOf(near)
	})
}

// neighbours is a lintcontext.LintContext.
type neighbours []lintcontext.Object

func neighboursOf(objects []kube.Object) neighbours {
	context := make(neighbours, len(objects))
	for i, object := range objects {
		context[i] = lintObject(object)
	}
	return context
}

func (n neighbours) Objects() []lintcontext.Object               { return n }
func (n neighbours) InvalidObjects() []lintcontext.InvalidObject { return nil }

func lintObject(object kube.Object) lintcontext.Object { return lintcontext.Object{K8sObject: object} }
