package olm

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/kube"
)

// DefaultAccount is the ServiceAccount that every namespace has.
const DefaultAccount = "default"

type renderKey struct{ version Version }

// Render returns what a generation of OLM creates from a bundle, or what kubectl sends for plain manifests.
func Render(b *bundle.Bundle, version Version) *Installation {
	return bundle.Derive(b, renderKey{version}, func() *Installation {
		r := renderer{
			Installation: &Installation{byName: map[objectKey]*Object{}, anyNamespace: map[objectKey]*Object{}, pods: podIndex{}},
			bundle:       b, csv: b.CSV, version: version,
		}
		if b.Context != nil {
			r.Context = Render(b.Context, version)
		}
		for _, object := range b.Objects {
			r.ship(object)
		}
		if b.CSV != nil {
			r.deployments()
			r.permissions()
			r.webhooks()
		}
		return r.Installation
	})
}

type renderer struct {
	*Installation
	bundle  *bundle.Bundle
	csv     *bundle.CSV
	version Version
}

func (r *renderer) emit(value kube.Object, gvk schema.GroupVersionKind, origin Origin, places ...place) {
	value.GetObjectKind().SetGroupVersionKind(gvk)
	if !kube.ClusterScoped(gvk.Kind) {
		value.SetNamespace(Namespace)
	}
	r.add(&Object{Value: value, GVK: gvk, Origin: origin, Source: r.csv.Object, places: places})
}

func (r *renderer) permissions() {
	var accounts []string
	entries := map[string]int{}
	for _, grant := range r.csv.Grants() {
		account := grant.ServiceAccountName
		if account == "" && r.version == V1 {
			account = DefaultAccount
		}
		named := place{"", grant.Field.Key("serviceAccountName"), true}
		if account != DefaultAccount && !slices.Contains(accounts, account) {
			accounts = append(accounts, account)
			r.emit(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: account}},
				corev1.SchemeGroupVersion.WithKind("ServiceAccount"), FromPermissions, named)
		}
		// OLM's own names end in a hash. These stay the same from release to release, for baselines.
		entries[account]++
		meta := metav1.ObjectMeta{Name: account + "-olm-" + strconv.Itoa(entries[account])}
		subjects := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: account, Namespace: Namespace}}
		rules := place{"rules", grant.Field.Key("rules"), false}
		rbacKind := rbacv1.SchemeGroupVersion.WithKind
		// OLM v1 installs for all namespaces, which turns every Role into a ClusterRole.
		if grant.ClusterWide || r.version == V1 {
			role := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: meta.Name}
			r.emit(&rbacv1.ClusterRole{ObjectMeta: meta, Rules: grant.Rules}, rbacKind(role.Kind), FromPermissions, named, rules)
			r.emit(&rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: role, Subjects: subjects}, rbacKind("ClusterRoleBinding"), FromPermissions, named)
			continue
		}
		role := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: meta.Name}
		r.emit(&rbacv1.Role{ObjectMeta: meta, Rules: grant.Rules}, rbacKind(role.Kind), FromPermissions, named, rules)
		r.emit(&rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: role, Subjects: subjects}, rbacKind("RoleBinding"), FromPermissions, named)
	}
}
