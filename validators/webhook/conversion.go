package webhook

import (
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/crd"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "webhook/conversion",
		Impact:  finding.Install,
		Summary: "OLM cannot set up a conversion webhook.",
		Why:     "The operator must support AllNamespaces and no other mode. The webhook must list CRDs that the CSV owns and that prune unknown fields, with a path and review versions that the API server accepts.",
		Remedy:  "List the CSV's own CRDs under conversionCRDs, and support only AllNamespaces.",
		Check:   rule.OnCSV(checkConversions),
	})
}

func checkConversions(p *rule.Pass, csv *bundle.CSV) {
	modesChecked := false
	for _, webhook := range definitionsOf(csv) {
		converts := webhook.Type == v1alpha1.ConversionWebhook
		if !modesChecked && (converts || len(webhook.ConversionCRDs) > 0) {
			modesChecked = converts
			checkSingleton(p, csv, converts)
		}
		if converts {
			checkConversion(p, csv, webhook)
		}
	}
}

func checkSingleton(p *rule.Pass, csv *bundle.CSV, converts bool) {
	others := slices.DeleteFunc(csv.Modes(), func(mode v1alpha1.InstallModeType) bool { return mode == v1alpha1.InstallModeTypeAllNamespaces })
	if len(others) == 0 {
		return
	}
	found := p.Reportf(csv.ModeAt(others[0]), "an operator with a conversion webhook may support only AllNamespaces, but this one supports %s", words.List(others)).
		Helpf("Set supported to false for %s.", words.List(others))
	// OLM ignores conversionCRDs on an admission webhook; operator-sdk does not.
	if !converts {
		found.As(finding.Publish)
	}
}

func checkConversion(p *rule.Pass, csv *bundle.CSV, webhook definition) {
	if len(webhook.ConversionCRDs) == 0 {
		found := p.Reportf(webhook.at.Key("conversionCRDs"), "conversion webhook %s lists no CRD", webhook.GenerateName)
		if p.OLM() == olm.V1 {
			found.As(finding.Advice)
		}
		return
	}
	for i, name := range webhook.ConversionCRDs {
		at := webhook.at.Key("conversionCRDs").Index(i)
		switch converted := p.Bundle.CRD(name); {
		case !csv.Owns(name):
			p.Reportf(at, "conversion webhook %s lists CRD %s, which the CSV does not own", webhook.GenerateName, name)
		case converted != nil && converted.Beta && converted.PreservesUnknownFields():
			// The API server itself refuses this of a v1 CRD.
			p.Reportf(converted.At("spec.preserveUnknownFields"), "CRD %s preserves unknown fields, so it cannot have a conversion webhook", name).
				Helpf("Set spec.preserveUnknownFields to false.")
		}
	}
	for _, err := range crd.ValidateConversion(webhook.WebhookPath, webhook.AdmissionReviewVersions) {
		key := "admissionReviewVersions"
		if strings.Contains(err.Field, "path") {
			key = "webhookPath"
		}
		p.Reportf(webhook.at.Key(key), "the API server refuses the conversion that OLM writes into the CRD: %s: %s", key, kube.Describe(err)).
			Helpf("Give a webhookPath that starts with /, and list v1 under admissionReviewVersions.")
	}
}
