package kubelinter

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"golang.stackrox.io/kube-linter/pkg/objectkinds"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
)

// adjust returns the object and neighbours to hand to a check, so that it behaves as later releases do
// and avoids its known traps. It returns no object where the check should not run.
func (l *linter) adjust(v *view, object *olm.Object, subject kube.Object) (kube.Object, neighbours) {
	var narrow func([]kube.Object) []kube.Object
	purpose := ""
	switch l.spec.Template {
	case "pdb-min-available":
		return budgetWithItsWorkloads(v, subject)
	case "dangling-service":
		// With ignoredLabels, the check deletes keys from the selector that it is given.
		subject = subject.DeepCopyObject().(kube.Object)
	case "update-configuration":
		// An unset strategy is a rolling one.
		subject = kube.Defaulted(subject)
	case "anti-affinity":
		if object.Workload != nil && len(object.Workload.Pod().TopologySpreadConstraints) > 0 {
			return nil, nil
		}
	case "non-isolated-pod":
		purpose, narrow = l.spec.Template, func(objects []kube.Object) []kube.Object {
			return slices.DeleteFunc(objects, func(other kube.Object) bool { return other.GetObjectKind().GroupVersionKind().Kind != "NetworkPolicy" })
		}
	case "access-to-resources":
		purpose, narrow = l.spec.Name, l.rolesWithin(subject.GetNamespace())
		// The check follows a RoleBinding only to a Role, so it is shown ClusterRoles as Roles too.
		if binding, isBinding := subject.(*rbacv1.RoleBinding); isBinding && binding.RoleRef.Kind == "ClusterRole" {
			binding = binding.DeepCopy()
			binding.RoleRef.Kind, binding.RoleRef.Name = "Role", clusterRolePrefix+binding.RoleRef.Name
			subject = binding
		}
	}
	return subject, v.around(subject.GetNamespace(), purpose, narrow)
}

// budgetWithItsWorkloads works around a panic on a budget without a selector, a match against each
// workload's selector rather than its pods' labels, and autoscalers being ignored.
func budgetWithItsWorkloads(v *view, subject kube.Object) (kube.Object, neighbours) {
	budget, isBudget := subject.(*policyv1.PodDisruptionBudget)
	if !isBudget || budget.Spec.Selector == nil {
		return nil, nil
	}
	var selected []kube.Object
	for _, workload := range v.widest.Selected(budget, budget.Spec.Selector) {
		if workload.Scalable {
			selected = append(selected, asDeployment(workload, new(v.fewest()[workload.Identity()])))
		}
	}
	return budget, neighboursOf(selected)
}

const clusterRolePrefix = "ClusterRole "

// rolesWithin keeps the roles. The check ignores API groups, so for the built-in ones, which mean
// Kubernetes' own pods and Secrets, rules for other groups are left out.
func (l *linter) rolesWithin(namespace string) func([]kube.Object) []kube.Object {
	relevant := func(rules []rbacv1.PolicyRule) []rbacv1.PolicyRule {
		_, isBuiltIn := guides[l.spec.Name]
		return slices.DeleteFunc(slices.Clone(rules), func(policy rbacv1.PolicyRule) bool {
			return isBuiltIn && !slices.ContainsFunc(policy.APIGroups, kube.OwnsGroup)
		})
	}
	return func(objects []kube.Object) []kube.Object {
		var roles []kube.Object
		for _, object := range objects {
			switch role := object.(type) {
			case *rbacv1.Role:
				roles = append(roles, &rbacv1.Role{TypeMeta: role.TypeMeta, ObjectMeta: role.ObjectMeta, Rules: relevant(role.Rules)})
			case *rbacv1.ClusterRole:
				roles = append(roles,
					&rbacv1.ClusterRole{TypeMeta: role.TypeMeta, ObjectMeta: role.ObjectMeta, Rules: relevant(role.Rules), AggregationRule: role.AggregationRule},
					&rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Name: clusterRolePrefix + role.Name, Namespace: namespace}, Rules: relevant(role.Rules)})
			}
		}
		return roles
	}
}

// laterMessages returns what later releases of the check report as well.
func (l *linter) laterMessages(object *olm.Object) []string {
	if l.spec.Template != "run-as-non-root" || object.Workload == nil {
		return nil
	}
	var messages []string
	for container := range object.Workload.Containers() {
		var group *int64
		if pod := object.Workload.Pod().SecurityContext; pod != nil {
			group = pod.RunAsGroup
		}
		if container.SecurityContext != nil {
			group = cmp.Or(container.SecurityContext.RunAsGroup, group)
		}
		if group != nil && *group == 0 {
			messages = append(messages, fmt.Sprintf("container %q has runAsGroup set to 0", container.Name))
		}
	}
	return messages
}

// registerNewerKinds adds the scopes that a present-day configuration may name.
var registerNewerKinds = sync.OnceFunc(func() {
	register := func(name string, kinds ...string) {
		if !slices.Contains(objectkinds.AllObjectKinds(), name) {
			objectkinds.RegisterObjectKind(name, objectkinds.MatcherFunc(func(gvk schema.GroupVersionKind) bool { return slices.Contains(kinds, gvk.Kind) }))
		}
	}
	register("JobLike", "Job", "CronJob")
	for _, kind := range []string{
		"CronJob", "DaemonSet", "Deployment", "DeploymentConfig", "Job", "PersistentVolumeClaim", "Pod", "ReplicaSet",
		"ReplicationController", "ScaledObject", "SecurityContextConstraints", "ServiceMonitor", "StatefulSet",
	} {
		register(kind, kind)
	}
})
