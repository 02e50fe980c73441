package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	kuberuntime "k8s.io/apimachinery/pkg/runtime"
	admissioncel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

const (
	policyKind  = "ValidatingAdmissionPolicy"
	bindingKind = policyKind + "Binding"
)

// admissionPolicy is a ValidatingAdmissionPolicy, compiled, with what binds it.
type admissionPolicy struct {
	*admissionv1.ValidatingAdmissionPolicy
	validator validating.Validator
	bindings  []binding
}

type binding struct {
	admissionv1.ValidatingAdmissionPolicyBindingSpec
	// params holds one nil entry for a policy that takes none.
	params []kuberuntime.Object
}

// decodeAdmitted reads one of the two kinds, refusing what the API server would, and fills in its defaults.
func decodeAdmitted[T kube.Object](object *manifest.Object, into T) (T, error) {
	if err := object.DecodeStrictly(into); err != nil {
		return into, err
	}
	errs := kube.Create(into, kube.Newest)
	if len(errs) == 0 {
		return kube.Defaulted(into).(T), nil
	}
	complaint := kube.Describe(errs[0])
	if strings.Contains(errs[0].Detail, "compilation failed") {
		complaint = "the expression does not compile: " + crd.Diagnosis(errs[0].Detail)
	}
	return into, object.Errorf(kube.FieldOf(errs[0]), "%s %s: %s: %s", object.Kind, object.Name, errs[0].Field, complaint)
}

func admissionRules(documents []*manifest.Object) ([]rule.Rule, error) {
	policies := map[string]*admissionPolicy{}
	for _, object := range documents {
		if object.Kind != policyKind {
			// Any other kind may be a parameter, so a slip here would silently drop a policy.
			if meant := words.Closest(object.Kind, []string{policyKind, bindingKind}); object.Kind != bindingKind && (meant != "" || object.Kind == "") {
				return nil, object.Errorf("kind", "the kind is %q, not %s", object.Kind, cmp.Or(meant, "that of a policy, a binding or a parameter"))
			}
			continue
		}
		written, err := decodeAdmitted(object, &admissionv1.ValidatingAdmissionPolicy{})
		if err != nil {
			return nil, err
		}
		if policies[written.Name] != nil {
			return nil, object.Errorf("metadata.name", "there is already a policy named %s", written.Name)
		}
		policies[written.Name] = &admissionPolicy{ValidatingAdmissionPolicy: written}
	}
	if err := bind(policies, documents); err != nil {
		return nil, err
	}
	var rules []rule.Rule
	for _, name := range slices.Sorted(maps.Keys(policies)) {
		each := policies[name]
		if err := each.compile(); err != nil {
			return nil, err
		}
		rules = append(rules, rule.Rule{
			ID: Family + "/" + name, Impact: finding.Publish, Foreign: true, Check: rule.OnInstallation(each.check),
			Summary: "The ValidatingAdmissionPolicy " + name + " denies an object.", Remedy: "Change the object to satisfy the policy.",
		})
	}
	return rules, nil
}

// bind gives each policy its bindings. One with none applies to all that it matches, and denies.
func bind(policies map[string]*admissionPolicy, documents []*manifest.Object) error {
	for _, object := range documents {
		if object.Kind != bindingKind {
			continue
		}
		written, err := decodeAdmitted(object, &admissionv1.ValidatingAdmissionPolicyBinding{})
		if err != nil {
			return err
		}
		bound := policies[written.Spec.PolicyName]
		if bound == nil {
			return object.Errorf("spec.policyName", "there is no policy named %s", written.Spec.PolicyName)
		}
		params := findParams(bound.Spec.ParamKind, written.Spec.ParamRef, documents)
		if len(params) == 0 && *written.Spec.ParamRef.ParameterNotFoundAction != admissionv1.AllowAction {
			return object.Errorf("spec.paramRef", "the %s that this names is not among the policy files", bound.Spec.ParamKind.Kind)
		}
		bound.bindings = append(bound.bindings, binding{written.Spec, params})
	}
	for _, each := range policies {
		if len(each.bindings) == 0 {
			each.bindings = []binding{{params: []kuberuntime.Object{nil}}}
			each.bindings[0].ValidationActions = []admissionv1.ValidationAction{admissionv1.Deny}
		}
	}
	return nil
}

func findParams(kind *admissionv1.ParamKind, wanted *admissionv1.ParamRef, documents []*manifest.Object) []kuberuntime.Object {
	if kind == nil || wanted == nil {
		return []kuberuntime.Object{nil}
	}
	// The binding was validated, so its selector parses.
	selector, _ := metav1.LabelSelectorAsSelector(wanted.Selector)
	var params []kuberuntime.Object
	for _, object := range documents {
		fields, _ := object.Value().(map[string]any)
		candidate := &unstructured.Unstructured{Object: fields}
		inNamespace := wanted.Namespace == "" || object.Namespace == "" || wanted.Namespace == object.Namespace
		if object.APIVersion == kind.APIVersion && object.Kind == kind.Kind && inNamespace && (object.Name == wanted.Name || selector.Matches(labels.Set(candidate.GetLabels()))) {
			params = append(params, candidate)
		}
	}
	return params
}

// compile builds the validator as the API server's admission plugin does.
func (a *admissionPolicy) compile() error {
	compiler, err := admissioncel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	if err != nil {
		return err
	}
	declared := admissioncel.OptionalVariableDeclarations{HasParams: a.Spec.ParamKind != nil, HasAuthorizer: true}
	for _, variable := range a.Spec.Variables {
		compiler.CompileAndStoreVariable(&validating.Variable{Name: variable.Name, Expression: variable.Expression}, declared, environment.StoredExpressions)
	}
	var conditions, validations []admissioncel.ExpressionAccessor
	for i := range a.Spec.MatchConditions {
		conditions = append(conditions, (*matchconditions.MatchCondition)(&a.Spec.MatchConditions[i]))
	}
	messages := make([]admissioncel.ExpressionAccessor, len(a.Spec.Validations))
	for i, each := range a.Spec.Validations {
		validations = append(validations, &validating.ValidationCondition{Expression: each.Expression, Message: each.Message, Reason: each.Reason})
		if each.MessageExpression != "" {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: each.MessageExpression}
		}
	}
	condition := func(expressions []admissioncel.ExpressionAccessor) admissioncel.ConditionEvaluator {
		return compiler.CompileCondition(expressions, declared, environment.StoredExpressions)
	}
	// Errors must reach us whatever the policy says to do with them, so that none passes silently.
	fail := new(admissionv1.Fail)
	var matcher matchconditions.Matcher
	if len(conditions) > 0 {
		matcher = matchconditions.NewMatcher(condition(conditions), fail, "policy", "validate", a.Name)
	}
	a.validator = validating.NewValidator(condition(validations), matcher, condition(nil), condition(messages), fail)
	return nil
}
