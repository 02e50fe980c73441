package manifest

import (
	"bytes"
	"encoding/json"
	"reflect"

	kubejson "sigs.k8s.io/json"
)

// Case says how a decoder matches keys to fields.
type Case bool

const (
	// ExactCase is how the API server reads an object.
	ExactCase Case = false
	// AnyCase is how OLM and opm do, through Go's own decoder.
	AnyCase Case = true
)

// Decoded is a resource in a Go type, with everything that did not fit that type.
type Decoded[T any] struct {
	// Value holds what did fit, so that the rest of a faulty object can still be checked.
	Value      *T
	Mismatches []Mismatch
}

type decodeKey[T any] struct{ keys Case }

// Decode reads a resource into T, once. The value is shared, and must not be changed.
func Decode[T any](resource *Resource, keys Case) Decoded[T] {
	return Derive(resource, decodeKey[T]{keys}, func() Decoded[T] {
		value := new(T)
		return Decoded[T]{Value: value, Mismatches: DecodeInto(resource, value, keys)}
	})
}

// DecodeInto reads a resource into the zero value that target points to.
func DecodeInto(resource *Resource, target any, keys Case) []Mismatch {
	clean, err := decode(resource.JSON, target)
	if clean {
		return nil
	}
	// The decoder stops at the first bad value and names no list index, so the slow path finds them all.
	fitter := fitter{keys: keys, resource: resource}
	fitted := fitter.fit(resource.Value(), reflect.TypeOf(target), "")
	if err != nil || fitter.renamed {
		reflect.ValueOf(target).Elem().SetZero()
		repaired, _ := json.Marshal(fitted)
		if err := kubejson.UnmarshalCaseSensitivePreserveInts(repaired, target); err != nil {
			fitter.note(Mismatch{Kind: BadValue, Want: err.Error()})
		}
	}
	return fitter.mismatches
}

// DecodeCleanly reads compact JSON into target, and reports whether DecodeInto would find nothing amiss.
func DecodeCleanly(value []byte, target any) bool {
	clean, _ := decode(value, target)
	return clean
}

func decode(value []byte, target any) (clean bool, err error) {
	unknown, err := kubejson.UnmarshalStrict(value, target, kubejson.DisallowUnknownFields)
	return err == nil && len(unknown) == 0 && !hasTellingNull(value), err
}

// generatedNulls are written by code generators in nearly every manifest, and mean nothing.
var generatedNulls = []string{`"creationTimestamp":`, `"conditions":`, `"storedVersions":`}

func hasTellingNull(value []byte) bool {
next:
	for from := 0; ; {
		at := bytes.Index(value[from:], []byte("null"))
		if at < 0 {
			return false
		}
		before := value[:from+at]
		from += at + len("null")
		if len(before) == 0 || !bytes.ContainsAny(before[len(before)-1:], ":,[") {
			continue
		}
		for _, key := range generatedNulls {
			if bytes.HasSuffix(before, []byte(key)) {
				continue next
			}
		}
		return true
	}
}
