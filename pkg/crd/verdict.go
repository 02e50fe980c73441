package crd

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// Part says which part of a CRD an error is in.
type Part int

// The parts of a CRD.
const (
	// Header is everything outside the schemas: names, versions, conversion, columns.
	Header Part = iota
	// Structure is a schema, less its CEL rules.
	Structure
	// Rule is a CEL rule that is wrong in itself.
	Rule
	// Cost is a CEL rule that is too expensive.
	Cost
	// SDKOnly is what only operator-sdk refuses: it holds v1beta1 to the rules of v1.
	SDKOnly
)

// Errors returns the API server's errors in one part of the CRD, with fields as the file has them.
func (d *Definition) Errors(part Part) field.ErrorList {
	var errs field.ErrorList
	for _, err := range d.errors() {
		if d.partOf(err) == part {
			errs = append(errs, err)
		}
	}
	return errs
}

// SchemaAccepted reports whether the API server accepts the schemas, so that resources can be held to them.
func (d *Definition) SchemaAccepted() bool {
	return d.unconvertible == nil && len(d.Errors(Structure)) == 0 && len(d.Errors(Rule)) == 0
}

func (d *Definition) partOf(err *field.Error) Part {
	switch {
	case d.Beta && (err.Field == "spec.preserveUnknownFields" || strings.Contains(err.Field, "api-approved.kubernetes.io")):
		return SDKOnly
	case !strings.Contains(err.Field, "openAPIV3Schema"):
		return Header
	case strings.Contains(err.Detail, "estimated") && strings.Contains(err.Detail, "cost"):
		return Cost
	case strings.Contains(err.Field, ".x-kubernetes-validations"):
		return Rule
	default:
		return Structure
	}
}

func (d *Definition) validate() field.ErrorList {
	if d.unconvertible != nil {
		return field.ErrorList{field.Invalid(field.NewPath("spec"), field.OmitValueType{}, d.unconvertible.Error())}
	}
	sent := d.stored
	if d.Beta {
		sent = withoutSchemas(sent)
	} else if len(d.sets) > 0 {
		novel := novelty{included: map[*fieldSet]bool{}, roots: map[*fieldSet]*Schema{}}
		if len(validateDefinition(novel.of(d))) == 0 {
			novel.accept()
			return nil
		}
	}
	errs := validateDefinition(sent)
	errs = slices.DeleteFunc(errs, func(err *field.Error) bool {
		// The status, and v1's spec.version, are derived from spec.versions, whose own error names the cause.
		derived := strings.HasPrefix(err.Field, "status") || !d.Beta && err.Field == "spec.version"
		return derived || d.Beta && strings.Contains(err.Field, "openAPIV3Schema")
	})
	for _, err := range errs {
		err.Field = string(d.writtenPath(finding.Path(err.Field)))
	}
	return errs
}

// validateDefinition works around a crash of the API server's, on selectable fields in a schema that is
// not structural. The errors that it would have given for the schema are the cause.
func validateDefinition(sent *apiextensions.CustomResourceDefinition) (errs field.ErrorList) {
	crash := parallel.Guard(func() { errs = validation.ValidateCustomResourceDefinition(context.Background(), sent) })
	if crash == nil {
		return errs
	}
	sent = sent.DeepCopy()
	sent.Spec.SelectableFields = nil
	for i := range sent.Spec.Versions {
		sent.Spec.Versions[i].SelectableFields = nil
	}
	if errs = validation.ValidateCustomResourceDefinition(context.Background(), sent); len(errs) == 0 {
		panic(crash)
	}
	return errs
}

// withoutSchemas leaves out what v1beta1 was lenient about. The linked code only has the rules of v1.
func withoutSchemas(definition *apiextensions.CustomResourceDefinition) *apiextensions.CustomResourceDefinition {
	bare := *definition
	bare.Spec.Validation, bare.Spec.Versions = nil, slices.Clone(bare.Spec.Versions)
	for i := range bare.Spec.Versions {
		bare.Spec.Versions[i].Schema = nil
	}
	return &bare
}

// movedInV1 maps fields of the internal form to v1, which has them in each version or under other names.
var movedInV1 = [][2]finding.Path{
	{"spec.validation", "spec.versions[0].schema"},
	{"spec.subresources", "spec.versions[0].subresources"},
	{"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns"},
	{"spec.selectableFields", "spec.versions[0].selectableFields"},
	{"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig"},
	{"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions"},
}

func (d *Definition) writtenPath(path finding.Path) finding.Path {
	for _, moved := range movedInV1 {
		if rest, below := path.CutPrefix(moved[0]); below && !d.Beta {
			return moved[1].Join(rest)
		}
	}
	return path
}
