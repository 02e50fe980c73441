package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	"github.com/operator-framework/api/pkg/constraints"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/bundlevet/bundlevet/pkg/crd"
)

// maxConstraintBytes is what OLM allows an olm.constraint.
const maxConstraintBytes = 128 << 10

// RangeFault says why text is not a range of versions, or returns "".
func RangeFault(text string) string {
	if _, err := ParseRange(text); err == nil {
		return ""
	}
	fault := fmt.Sprintf("%q is not a range of versions", text)
	if mended, _ := MendRange(text); mended != "" {
		fault += fmt.Sprintf("; did you mean %q?", mended)
	}
	return fault
}

// PropertyFault says why OLM's resolver cannot use a property, or returns "".
func PropertyFault(kind string, value json.RawMessage) string {
	switch kind {
	case property.TypePackageRequired:
		var required property.PackageRequired
		if json.Unmarshal(value, &required) != nil || required.PackageName == "" {
			return kind + " needs a packageName and a versionRange, both strings"
		}
		return RangeFault(required.VersionRange)
	case property.TypeGVK, property.TypeGVKRequired:
		var api property.GVK
		if json.Unmarshal(value, &api) != nil || api.Version == "" || api.Kind == "" {
			return kind + " needs a group, a version and a kind, all strings"
		}
	case constraints.OLMConstraintType:
		if len(value) > maxConstraintBytes {
			return fmt.Sprintf("the olm.constraint is larger than OLM's limit of %d KiB", maxConstraintBytes>>10)
		}
		constraint, err := constraints.Parse(value)
		if err != nil {
			return "the olm.constraint is malformed: " + strings.TrimPrefix(err.Error(), "json: ")
		}
		return constraintFault(constraint)
	}
	return ""
}

var constraintEnvironment = sync.OnceValue(constraints.NewCelEnvironment)

func constraintFault(constraint constraints.Constraint) string {
	compound := cmp.Or(constraint.All, constraint.Any, constraint.Not)
	switch {
	case constraint.GVK != nil:
	case constraint.Package != nil:
		return RangeFault(constraint.Package.VersionRange)
	case compound != nil:
		for _, part := range compound.Constraints {
			if fault := constraintFault(part); fault != "" {
				return fault
			}
		}
	case constraint.Cel != nil:
		if _, err := constraintEnvironment().Validate(constraint.Cel.Rule); err != nil {
			return "the olm.constraint's CEL rule does not compile: " + crd.Diagnosis(err.Error())
		}
	default:
		return "the olm.constraint is empty: it needs one of cel, package, gvk, all, any and not"
	}
	return ""
}
