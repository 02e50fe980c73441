package upgrade

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kuberuntime "k8s.io/apimachinery/pkg/runtime"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "upgrade/immutable-field",
		Impact:  finding.Upgrade,
		Summary: "A shipped object keeps its name and changes an immutable field.",
		Why:     "The API server refuses the update: a binding's roleRef, a Secret's type, a PriorityClass's value, a Service made headless, or the data of an immutable ConfigMap.",
		Remedy:  "Restore the old value, or give the object a new name.",
		Check: rule.OnUpgrade(func(p *rule.Pass, up *rule.Upgrade) {
			eachKept(p, up, func(old rule.Old[kube.Object], object *olm.Object) {
				if object.GVK.Kind == "Deployment" || reflect.DeepEqual(old.Value, object.Value) {
					return
				}
				for _, err := range kube.Update(object.Value, old.Value, p.Target.Release) {
					changed := kube.FieldOf(err)
					if changed == "spec" {
						changed = firstChanged(old.Value, object.Value, err.Detail)
					}
					was, now := valueAt(old.Value, changed), valueAt(object.Value, changed)
					if object.Source.IsSecret() && changed != "type" {
						was, now = "its old value", "a new one"
					}
					p.ReportUpgradef(old.From, old.At.Child(changed), "was "+was, object.At(changed),
						"%s of %s changes from %s to %s, which the API server refuses: %s", changed, object, was, now, err.Detail)
				}
			})
		}),
	})
}

// firstChanged narrows a refusal of the whole spec, which lists the fields that may change, to one that may not.
func firstChanged(old, updated kube.Object, refusal string) finding.Path {
	before, _ := fieldsOf(old)["spec"].(map[string]any)
	after, _ := fieldsOf(updated)["spec"].(map[string]any)
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(after)), slices.Sorted(maps.Keys(before))) {
		if !reflect.DeepEqual(before[key], after[key]) && !strings.Contains(refusal, key) {
			return finding.Path("spec").Key(key)
		}
	}
	return "spec"
}

func fieldsOf(object kube.Object) map[string]any {
	// A built-in type always converts, and a failure would only make the message vaguer.
	fields, _ := kuberuntime.DefaultUnstructuredConverter.ToUnstructured(kube.Defaulted(object))
	return fields
}

func valueAt(object kube.Object, path finding.Path) string {
	value, found, _ := unstructured.NestedFieldNoCopy(fieldsOf(object), path.Steps()...)
	if !found {
		return "unset"
	}
	return show(value)
}
