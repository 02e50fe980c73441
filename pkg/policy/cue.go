package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	cueerrors "cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/load"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// cuePolicy is a CUE package, or one file.
type cuePolicy struct {
	// building is held while the instance is used, since CUE resolves its syntax tree in place.
	building sync.Mutex
	instance *build.Instance
	// readsSchemas is set if the policy may look at a CRD's versions, which are slow to hand to CUE.
	readsSchemas bool
	abort        func(error)
	runaway      atomic.Bool
}

// cueRoot is where the files are laid out for CUE's loader, which works on absolute paths.
const cueRoot = "/bundlevet-policy"

// cueRules returns a rule for each folder of CUE files, other than those that the rest import.
func cueRules(from *origin, abort func(error)) ([]rule.Rule, error) {
	overlay, byFolder := map[string]load.Source{}, map[string][]string{}
	readsSchemas := false
	for _, file := range from.files {
		if path.Ext(file.Name) != ".cue" {
			continue
		}
		overlay[path.Join(cueRoot, file.Name)] = load.FromBytes(file.Data)
		readsSchemas = readsSchemas || bytes.Contains(file.Data, []byte("versions"))
		if !slices.Contains(strings.Split(file.Name, "/"), "cue.mod") {
			byFolder[path.Dir(file.Name)] = append(byFolder[path.Dir(file.Name)], file.Name)
		}
	}
	var rules []rule.Rule
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		policy := &cuePolicy{readsSchemas: readsSchemas, abort: abort}
		policy.instance = load.Instances(byFolder[folder], &load.Config{Dir: cueRoot, Overlay: overlay, Registry: noRegistry{}})[0]
		if err := policy.compile(); err != nil {
			return nil, errors.New(strings.TrimSpace(strings.ReplaceAll(cueerrors.Details(err, nil), cueRoot, from.folder)))
		}
		absolute, _ := filepath.Abs(path.Join(from.name, folder))
		name := strings.TrimSuffix(filepath.Base(absolute), ".cue")
		rules = append(rules, rule.Rule{
			ID: Family + "/" + name, Impact: finding.Publish, Foreign: true, Check: rule.OnInstallation(policy.check),
			Summary: "An object does not unify with the CUE policy " + name + ".", Remedy: "Change the object to satisfy the policy.",
		})
	}
	return rules, nil
}

func (c *cuePolicy) build() cue.Value {
	c.building.Lock()
	defer c.building.Unlock()
	// A context keeps all that it has seen, and is not safe for concurrent use, so each run has its own.
	return cuecontext.New().BuildInstance(c.instance)
}

func (c *cuePolicy) compile() error {
	if c.instance.Err != nil {
		return c.instance.Err
	}
	_, err := bounded(func() (none struct{}, err error) { return none, c.build().Validate() })
	return err
}

// placed is an object at one of its two places in the policy.
type placed struct {
	*olm.Object
	path cue.Path
}

// violation is a fault in the object at owner, or in none if that is nil.
type violation struct {
	owner   *olm.Object
	field   finding.Path
	message string
}

func (c *cuePolicy) check(p *rule.Pass, in *olm.Installation) {
	objects := subjects(p, in)
	if len(objects) == 0 {
		return
	}
	var (
		violations []violation
		err        = errRunaway
	)
	if !c.runaway.Load() {
		violations, err = bounded(func() ([]violation, error) { return c.unify(objects) })
	}
	if errors.Is(err, errRunaway) && !c.runaway.Swap(true) {
		c.abort(fmt.Errorf("the CUE policy %s: %w", path.Base(c.instance.BuildFiles[0].Filename), err))
	}
	if err != nil {
		p.Failf("%v", err)
	}
	for _, each := range violations {
		switch {
		case each.owner == nil:
			p.Reportf(objects[len(objects)-1].At("metadata.name"), "the policy refuses these objects together: %s", each.message)
		case each.owner.Source.IsSecret() && (each.field == "" || each.field.Within("data") || each.field.Within("stringData") || each.field.Within("metadata.annotations")):
			p.Reportf(each.owner.At(each.field), "the policy refuses %s at %s", each.owner, cmp.Or(each.field, "its top"))
		default:
			p.Reportf(each.owner.At(each.field), "the policy refuses %s: %s", each.owner, strings.TrimPrefix(string(each.field)+": "+each.message, ": "))
		}
	}
}

// unify places the objects in the policy together, so that it can relate them. Those of one kind and name
// would clash, and take turns.
func (c *cuePolicy) unify(objects []*olm.Object) ([]violation, error) {
	var rounds [][]*olm.Object
	turns := map[string]int{}
	for _, object := range objects {
		key := strings.ToLower(object.GVK.Kind) + "/" + object.Name()
		if turns[key] == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[turns[key]] = append(rounds[turns[key]], object)
		turns[key]++
	}
	policy := c.build()
	var violations []violation
	for _, round := range rounds {
		data, places, err := c.layOut(round, policy)
		if err != nil {
			return nil, err
		}
		unified := policy.Unify(cuecontext.New().Encode(data))
		for _, place := range places {
			violations = append(violations, violationsIn(unified.LookupPath(place.path).Validate(cue.Concrete(true), cue.All()), place)...)
		}
		if len(violations) == 0 {
			violations = violationsIn(unified.Validate(), placed{})
		}
	}
	return violations, nil
}

func (c *cuePolicy) layOut(objects []*olm.Object, policy cue.Value) (map[string]any, []placed, error) {
	// The tree by namespace doubles the work, so it is left out of a policy that has no such field.
	byNamespace := policy.LookupPath(cue.MakePath(cue.Str("namespace").Optional())).Exists()
	data := map[string]any{}
	var places []placed
	for _, object := range objects {
		fields, err := object.Fields()
		if err != nil {
			return nil, nil, err
		}
		if object.GVK.Kind == crd.Kind && !c.readsSchemas {
			unstructured.RemoveNestedField(fields, "spec", "versions")
		}
		kind := strings.ToLower(object.GVK.Kind)
		paths := [][]string{{"kind", kind, object.Name()}}
		if byNamespace && !kube.ClusterScoped(object.GVK.Kind) {
			paths = append(paths, []string{"namespace", cmp.Or(object.Value.GetNamespace(), metav1.NamespaceDefault), kind, object.Name()})
		}
		for _, steps := range paths {
			selectors := make([]cue.Selector, len(steps))
			for i, step := range steps {
				selectors[i] = cue.Str(step)
			}
			places = append(places, placed{object, cue.MakePath(selectors...)})
			if err := unstructured.SetNestedField(data, fields, steps...); err != nil {
				return nil, nil, err
			}
		}
	}
	return data, places, nil
}

func violationsIn(err error, place placed) []violation {
	var violations []violation
	depth := len(place.path.Selectors())
	for _, each := range cueerrors.Errors(err) {
		var at finding.Path
		steps := each.Path()
		for _, step := range steps[min(depth, len(steps)):] {
			if index, err := strconv.Atoi(step); err == nil {
				at = at.Index(index)
			} else if key, err := strconv.Unquote(step); err == nil {
				at = at.Key(key)
			} else {
				at = at.Key(step)
			}
		}
		format, args := each.Msg()
		message := strings.TrimSuffix(fmt.Sprintf(format, args...), ":")
		if place.Object == nil {
			message = string(at) + ": " + message
		}
		// A disjunction gives a summary, then one error for each alternative.
		if last := len(violations) - 1; last >= 0 && violations[last].field == at {
			violations[last].message += "; " + message
			continue
		}
		violations = append(violations, violation{place.Object, at, message})
	}
	return violations
}
