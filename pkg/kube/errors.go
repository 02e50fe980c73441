package kube

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// internalPaths undoes the places where validation names a field of the internal type, not of the manifest.
var internalPaths = strings.NewReplacer(
	"template.labels", "template.metadata.labels",
	"template.annotations", "template.metadata.annotations",
	"securityContext.hostNetwork", "hostNetwork",
	"securityContext.hostPID", "hostPID",
	"securityContext.hostIPC", "hostIPC",
	"securityContext.shareProcessNamespace", "shareProcessNamespace",
	"spec.clusterIPs[0]", "spec.clusterIP",
)

// FieldOf returns the manifest field that an error is about.
func FieldOf(err *field.Error) finding.Path {
	if err.Field == "<nil>" {
		return ""
	}
	return finding.Path(internalPaths.Replace(strings.TrimPrefix(err.Field, ".")))
}

var jsonTypes = []string{`"string"`, `"integer"`, `"number"`, `"boolean"`, `"object"`, `"array"`, `"null"`}

// Describe words an error as the API server does, less the field, regular expressions and long values.
func Describe(err *field.Error) string {
	const maxValue = 120
	short := *err
	short.Detail, _, _ = strings.Cut(err.Detail, " (e.g. '")
	short.Detail, _, _ = strings.Cut(short.Detail, " (regex used")
	if _, rest, found := strings.Cut(short.Detail, " in body "); found {
		short.Detail = rest
	}
	short.Detail = strings.TrimSuffix(short.Detail, " in ")
	// A schema's type error gives the type found in place of the value.
	if wanted, found, isMistyped := strings.Cut(short.Detail, ": "); isMistyped && strings.HasPrefix(wanted, "must be of type ") && slices.Contains(jsonTypes, found) {
		return wanted + ", not " + strings.Trim(found, `"`)
	}
	if port, isPort := err.BadValue.(core.ServicePort); isPort {
		short.BadValue = fmt.Sprintf("%d/%s", port.Port, port.Protocol)
	}
	value := reflect.Indirect(reflect.ValueOf(err.BadValue))
	if !value.IsValid() {
		short.BadValue = field.OmitValueType{}
	} else if encoded, _ := json.Marshal(err.BadValue); len(encoded) > maxValue {
		short.BadValue = field.OmitValueType{}
		if value.Kind() == reflect.String {
			short.BadValue = fmt.Sprintf("%.*s...", maxValue, value)
		}
	}
	return short.ErrorBody()
}

// Enforces reports whether a release has the check behind an error. The API server of 1.34 does not hold
// a CRD's defaults to the range of their format, though the libraries of 1.33 and 1.35 do.
func Enforces(release Version, err *field.Error) bool {
	return release != 34 || !strings.Contains(err.Field, ".default") || !strings.Contains(err.Detail, "value must be of type integer with format")
}

// BadText returns the offending value if it is a string.
func BadText(err *field.Error) (string, bool) {
	value := reflect.ValueOf(err.BadValue)
	return value.String(), value.Kind() == reflect.String
}
