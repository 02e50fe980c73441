// Package sdk holds what operator-sdk refuses although OLM would install it. Where its validators are
// sound they are called, and their findings are given a place.
package sdk

import (
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	sdkerrors "github.com/operator-framework/api/pkg/validation/errors"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"

	"github.com/bundlevet/bundlevet/pkg/rule"
)

var rules rule.Set

// Rules returns the family's rules.
func Rules() []rule.Rule { return rules.Rules() }

// ask runs one of operator-framework/api's validators on a bundle that holds just a CSV, and returns
// its errors and then its warnings. Some of them change the CSV, so each gets its own.
func ask(validator interfaces.Validator, csv v1alpha1.ClusterServiceVersion) []sdkerrors.Error {
	return askAbout(validator, &manifests.Bundle{Name: csv.Name, CSV: &csv})
}

func askAbout(validator interfaces.Validator, about *manifests.Bundle) []sdkerrors.Error {
	var answers []sdkerrors.Error
	for _, result := range validator.Validate(about, about.CSV) {
		answers = slices.Concat(answers, result.Errors, result.Warnings)
	}
	return answers
}

// saying returns the details of the answers that contain a phrase, less the CSV's name that leads some.
func saying(answers []sdkerrors.Error, phrase string) []string {
	var details []string
	for _, answer := range answers {
		if !strings.Contains(answer.Detail, phrase) {
			continue
		}
		detail := answer.Detail
		if _, rest, led := strings.Cut(detail, ") "); led && strings.HasPrefix(detail, "(") {
			detail = rest
		}
		details = append(details, detail)
	}
	return details
}
