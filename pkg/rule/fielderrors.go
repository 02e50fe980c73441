package rule

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
)

// Refused reports the API server's errors in a shipped or rendered object, one for each field of the user's file.
func (p *Pass) Refused(object *olm.Object, errs field.ErrorList) []*finding.Finding {
	return p.refused(object.String(), object.Source, object.At, errs)
}

// RefusedManifest does the same for an object whose fields are where the errors say. what names it.
func (p *Pass) RefusedManifest(what string, object *manifest.Object, errs field.ErrorList) []*finding.Finding {
	return p.refused(what, object, object.At, errs)
}

func (p *Pass) refused(what string, source *manifest.Object, locate func(finding.Path) finding.Location, errs field.ErrorList) []*finding.Finding {
	// Validators range over maps, so their order is not stable.
	errs = slices.SortedStableFunc(slices.Values(errs), func(a, b *field.Error) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Detail, b.Detail))
	})
	var findings []*finding.Finding
	reported := map[finding.Path]bool{}
	for _, err := range errs {
		if !kube.Enforces(p.Target.Release, err) {
			continue
		}
		path := kube.FieldOf(err)
		at := locate(path)
		if text, isText := kube.BadText(err); isText {
			written, _ := at.Field.CutPrefix(source.Root)
			at.Field = source.Root.Join(source.Pinpoint(written, text))
		}
		// Each broken CEL rule of a field is a fault of its own; other errors there restate the first.
		if reported[at.Field] && !isBrokenRule(err, source, at) {
			continue
		}
		reported[at.Field] = true
		found := p.Reportf(at, "the API server refuses %s: %s", what, describe(path, err, source))
		if remedy := remedyFor(err, path); remedy != "" {
			found.Help = remedy
		}
		if err.Type == field.ErrorTypeDuplicate || strings.Contains(err.Detail, "must be unique") {
			RemoveIfRepeated(found, source)
		}
		findings = append(findings, found)
	}
	return findings
}

// RemoveIfRepeated attaches a fix to a finding in a list item that only repeats an earlier one.
func RemoveIfRepeated(found *finding.Finding, source *manifest.Object) {
	written, _ := found.Field.CutPrefix(source.Root)
	if item, repeated := source.RepeatedItem(written); repeated {
		found.WithFix(finding.Fix{Action: finding.Remove, Field: source.Root.Join(item)}).Help = "Remove this entry, which repeats an earlier one."
	}
}

// isBrokenRule reports whether an error may come from a CEL rule of a custom resource.
func isBrokenRule(err *field.Error, source *manifest.Object, at finding.Location) bool {
	written, _ := at.Field.CutPrefix(source.Root)
	_, builtIn := kube.LifecycleOf(source.GroupVersionKind())
	return !builtIn && source.Kind != "ClusterServiceVersion" && err.Type == field.ErrorTypeInvalid && !written.Within("metadata")
}

func describe(path finding.Path, err *field.Error, source *manifest.Object) string {
	if source.IsSecret() && err.Type == field.ErrorTypeInvalid && (path.Within("data") || path.Within("stringData")) {
		if text, _ := kube.BadText(err); text != path.Last() {
			return string(path) + ": the value is not valid for the Secret's type"
		}
	}
	if path == "" {
		return kube.Describe(err)
	}
	return shorten(path) + ": " + kube.Describe(err)
}

// shorten keeps the end of a long field, which says enough beside the line.
func shorten(path finding.Path) string {
	text := string(path)
	for _, lead := range []string{".template.spec.", ".openAPIV3Schema."} {
		if _, rest, found := strings.Cut(text, lead); found {
			text = rest
		}
	}
	return text
}

// remedyFor returns advice that follows from the kind of error alone, or "".
func remedyFor(err *field.Error, path finding.Path) string {
	name := path.Last()
	switch {
	case err.Type == field.ErrorTypeRequired && err.Detail == "" && name != "":
		return "Set " + name + "."
	case err.Type == field.ErrorTypeNotSupported:
		return "Use one of the supported values."
	case err.Type == field.ErrorTypeDuplicate:
		return "Remove or rename one of the two entries."
	case err.Type == field.ErrorTypeNotFound && strings.Contains(string(path), "volumeMounts"):
		return "Add a volume of that name to the pod's volumes, or remove the mount."
	case strings.Contains(err.Detail, "`selector` does not match"):
		return "Give the pod template every label that spec.selector asks for."
	default:
		return ""
	}
}
