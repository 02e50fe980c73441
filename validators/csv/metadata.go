package csv

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/metadata",
		Impact:  finding.Install,
		Summary: "The CSV's apiVersion, name, labels or annotations are invalid.",
		Why:     "The API server refuses such a CSV. OLM v0 also puts the name in a label, which limits it to 63 characters, and both generations copy the annotations to the operator's pods.",
		Remedy:  "Change the field as the message says.",
		Check:   rule.OnDescription(checkMetadata),
	})
}

func checkMetadata(p *rule.Pass, csv *bundle.CSV) {
	p.RefusedManifest("the CSV", csv.Object, olm.ValidateAnnotations(csv.Annotations))
	if csv.APIVersion != v1alpha1.ClusterServiceVersionAPIVersion {
		found := p.Reportf(csv.At("apiVersion"), "the CSV's apiVersion is %q", csv.APIVersion).Helpf("Set it to %s.", v1alpha1.ClusterServiceVersionAPIVersion)
		// OLM sends any apiVersion as its own, but insists that there is one.
		if found.As(finding.Advice); csv.APIVersion == "" {
			found.As(ignoredByV1(p))
		}
	}
	metadata := csv.Decoded.ObjectMeta
	metadata.Namespace, metadata.Annotations, metadata.ManagedFields = olm.Namespace, nil, nil
	errs := apivalidation.ValidateObjectMeta(&metadata, true, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	if len(metadata.Name) > validation.LabelValueMaxLength {
		p.Reportf(csv.At("metadata.name"), "the CSV's name has %d characters, but OLM v0 uses it as a label value, which may have %d",
			len(metadata.Name), validation.LabelValueMaxLength).As(ignoredByV1(p)).Helpf("Shorten the name.")
		errs = slices.DeleteFunc(errs, func(err *field.Error) bool { return err.Field == "metadata.name" })
	}
	for _, found := range p.RefusedManifest("the CSV", csv.Object, errs) {
		found.As(ignoredByV1(p))
	}
}
