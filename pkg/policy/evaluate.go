package policy

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	kuberuntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/authorization/authorizer"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func (a *admissionPolicy) check(p *rule.Pass, in *olm.Installation) {
	if !slices.ContainsFunc(a.Spec.MatchConstraints.ResourceRules, func(named admissionv1.NamedRuleWithOperations) bool {
		return slices.Contains(named.Operations, admissionv1.Create) || slices.Contains(named.Operations, admissionv1.OperationAll)
	}) {
		p.Skipf("the policy does not apply to creating an object")
	}
	for _, asked := range requestsOf(p, in) {
		for _, bound := range a.bindings {
			if !asked.matches(withoutNamespaceSelector(a.Spec.MatchConstraints)) || !asked.matches(withoutNamespaceSelector(bound.MatchResources)) {
				continue
			}
			if !asked.matches(a.Spec.MatchConstraints) || !asked.matches(bound.MatchResources) {
				// A selector is judged by a Namespace among the inputs. Without one it cannot be, and is taken to match.
				if asked.namespace == nil || in.Find("Namespace", "", asked.namespace.Name) != nil || asked.excludedByName(a.Spec.MatchConstraints, bound.MatchResources) {
					continue
				}
			}
			for _, params := range bound.params {
				if !a.evaluate(p, asked, bound, params) {
					return
				}
			}
		}
	}
}

func withoutNamespaceSelector(constraints *admissionv1.MatchResources) *admissionv1.MatchResources {
	if constraints == nil {
		return nil
	}
	wider := *constraints
	wider.NamespaceSelector = nil
	return &wider
}

// excludedByName reports whether a selector rules out the request's namespace by the one label that is
// known without a cluster. A bundle's namespace is not known, so it is never ruled out.
func (r *request) excludedByName(all ...*admissionv1.MatchResources) bool {
	return r.namespace.Name != olm.Namespace && slices.ContainsFunc(all, func(constraints *admissionv1.MatchResources) bool {
		if constraints == nil || constraints.NamespaceSelector == nil {
			return false
		}
		// The policy was validated, so its selector parses.
		selector, _ := metav1.LabelSelectorAsSelector(constraints.NamespaceSelector)
		requirements, _ := selector.Requirements()
		return slices.ContainsFunc(requirements, func(each labels.Requirement) bool {
			return each.Key() == corev1.LabelMetadataName && !each.Matches(labels.Set(r.namespace.Labels))
		})
	})
}

// evaluate reports the policy's denials of one request, and whether it is safe to go on.
func (a *admissionPolicy) evaluate(p *rule.Pass, asked *request, bound binding, params kuberuntime.Object) bool {
	object, err := asked.object()
	if err != nil {
		p.Failf("encoding %s: %v", asked.owner, err)
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	needsCluster := false
	noCluster := authorizer.AuthorizerFunc(func(context.Context, authorizer.Attributes) (authorizer.Decision, string, error) {
		needsCluster = true
		return authorizer.DecisionNoOpinion, "", nil
	})
	attributes := &admission.VersionedAttributes{Attributes: asked.attributes(object), VersionedObject: object, VersionedKind: asked.gvk}
	decisions := a.validator.Validate(ctx, asked.resource, attributes, params, asked.namespace, celconfig.RuntimeCELCostBudget, noCluster).Decisions
	for i, decision := range decisions {
		broken := decision.Evaluation == validating.EvalError
		switch {
		case decision.Action != validating.ActionDeny:
		case ctx.Err() != nil || broken && (strings.Contains(decision.Message, "cost budget") || strings.Contains(decision.Message, "cost limit")):
			p.Failf("the policy runs too long on %s: it is past the API server's cost limit, or past %s", asked.owner, Timeout)
			return false
		case needsCluster:
			p.Skipf("the policy asks a cluster's authorizer about %s", asked.owner)
		case broken && *a.Spec.FailurePolicy == admissionv1.Ignore:
			p.Skipf("the policy cannot be evaluated on %s, and its failurePolicy is Ignore", asked.owner)
		case len(a.Spec.Validations) > 0:
			found := a.report(p, asked, a.Spec.Validations[i], decision)
			if !slices.Contains(bound.ValidationActions, admissionv1.Deny) {
				found.As(finding.Advice)
			}
		}
	}
	return true
}

func (a *admissionPolicy) report(p *rule.Pass, asked *request, failed admissionv1.Validation, decision validating.PolicyDecision) *finding.Finding {
	message := decision.Message
	// A message expression, or an error, could spell out a value in a form that redaction would miss.
	if asked.owner.Source.IsSecret() {
		message = cmp.Or(failed.Message, "failed expression: "+failed.Expression)
	}
	what := asked.owner.String()
	if asked.within != "" {
		what = "the pods of " + what
	}
	at := asked.owner.At(asked.within.Join(cmp.Or(fieldIn(failed.Expression, a.Spec.Variables), "metadata.name")))
	return p.Reportf(at, "the policy denies %s: %s", what, strings.Join(strings.Fields(message), " "))
}

var celReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(object|variables)((?:\.\??\w+)+)(\()?`) })

// fieldIn guesses what an expression is about: the longest field of the object that it, or a variable that it uses, reads.
func fieldIn(expression string, variables []admissionv1.Variable) finding.Path {
	var longest finding.Path
	for _, match := range celReference().FindAllStringSubmatch(expression, -1) {
		read := finding.Path(strings.ReplaceAll(match[2], "?", "")[1:])
		if match[3] != "" {
			read = read.Parent()
		}
		if match[1] == "variables" {
			name, _, _ := strings.Cut(match[2][1:], ".")
			rest, _ := read.CutPrefix(finding.Path(name))
			// A variable can use only earlier ones, so this ends.
			index := slices.IndexFunc(variables, func(variable admissionv1.Variable) bool { return variable.Name == name })
			if index < 0 {
				continue
			}
			read = fieldIn(variables[index].Expression, variables[:index]).Join(rest)
		}
		if len(read) > len(longest) {
			longest = read
		}
	}
	return longest
}
