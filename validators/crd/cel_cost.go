package crd

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "crd/cel-cost",
		Impact:  finding.Install,
		Summary: "The estimated cost of CEL rules is over the API server's budget.",
		Why:     "The estimate assumes the largest request for every list, map and string that has no bound, and multiplies a rule's cost by how often it may run. It varies a little between releases; this is the estimator of Kubernetes 1.35.",
		Remedy:  "Bound the lists, maps and strings that the rule reads or lies within, or simplify the rule.",
		Check:   rule.OnCRD(checkCost),
	})
}

func checkCost(p *rule.Pass, definition *crd.CRD) {
	var overOwnBudget, contributors, totals field.ErrorList
	for _, err := range definition.Errors(crd.Cost) {
		switch {
		case strings.HasPrefix(err.Detail, "contributed"):
			contributors = append(contributors, err)
		case strings.Contains(err.Detail, "total"):
			totals = append(totals, err)
		default:
			overOwnBudget = append(overOwnBudget, err)
		}
	}
	for _, err := range overOwnBudget {
		expense, _ := definition.ExpenseOf(kube.FieldOf(err))
		found := p.Reportf(definition.At(kube.FieldOf(err)), "the API server refuses CRD %s: the expression's estimated cost is %s times the budget (Kubernetes %s's estimator)",
			definition.Name, factor(expense.Cost/expense.Budget), kube.Newest)
		adviseBounds(found, definition, expense)
	}
	for _, total := range totals {
		inSchema := func(err *field.Error) bool { return kube.FieldOf(err).Within(kube.FieldOf(total)) }
		if slices.ContainsFunc(overOwnBudget, inSchema) {
			continue
		}
		// The API server lists the dearest rule first.
		dearest := total
		if index := slices.IndexFunc(contributors, inSchema); index >= 0 {
			dearest = contributors[index]
		}
		_, excess, _ := strings.Cut(total.Detail, "by factor of ")
		excess, _, _ = strings.Cut(excess, " (")
		if factor, err := strconv.ParseFloat(strings.TrimSuffix(excess, "x"), 64); err == nil {
			excess = fmt.Sprintf("%.3gx", math.Ceil(factor*100)/100)
		}
		found := p.Reportf(definition.At(kube.FieldOf(dearest)), "the API server refuses CRD %s: its rules together cost %s the budget for a schema, and this is among the dearest (Kubernetes %s's estimator)",
			definition.Name, excess, kube.Newest)
		expense, _ := definition.ExpenseOf(kube.FieldOf(dearest))
		adviseBounds(found, definition, expense)
	}
}

func factor(ratio float64) string {
	if ratio < 10 {
		return strconv.FormatFloat(math.Ceil(ratio*100)/100, 'f', -1, 64)
	}
	return strconv.FormatFloat(ratio, 'f', 0, 64)
}

func adviseBounds(found *finding.Finding, definition *crd.CRD, expense crd.Expense) {
	const mostPlaces = 3
	var bounds []string
	for i, unbounded := range expense.Unbounded {
		bounds = append(bounds, fmt.Sprintf("%s on %s", unbounded.Keyword, unbounded.Field()))
		if i < mostPlaces {
			found.See(definition.At(unbounded.Path()), "has no "+unbounded.Keyword)
		}
	}
	if len(bounds) == 0 {
		found.Helpf("Lower maxItems, maxProperties or maxLength on what the rule reads or lies within, or simplify the rule.")
		return
	}
	found.Message += "; it needs " + words.List(bounds)
	found.Helpf("Add those bounds, as low as your users can live with (+kubebuilder:validation:MaxItems and the like).")
}
