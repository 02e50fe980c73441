package manifest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// fitter walks a value beside a Go type, noting each mismatch and mending or dropping the value.
type fitter struct {
	keys       Case
	resource   *Resource
	mismatches []Mismatch
	renamed    bool
}

func (f *fitter) note(mismatch Mismatch) { f.mismatches = append(f.mismatches, mismatch) }

var unmarshalerType = reflect.TypeFor[json.Unmarshaler]()

func (f *fitter) fit(value any, goType reflect.Type, path Path) any {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	custom := reflect.PointerTo(goType).Implements(unmarshalerType)
	if _, isMap := value.(map[string]any); custom && isMap && goType.Kind() == reflect.Struct {
		// A CRD's items and additionalProperties wrap a schema, whose faults deserve their own places.
		if wrapped, wraps := goType.FieldByName("Schema"); wraps {
			return f.fit(value, wrapped.Type, path)
		}
	}
	switch kind := goType.Kind(); {
	case value == nil:
		if !custom && (kind == reflect.Slice || kind == reflect.Map || kind == reflect.Struct) {
			f.note(Mismatch{Kind: NullCollection, Field: path, Want: describeType(goType)})
		}
		return nil
	case custom:
		return f.fitCustom(value, goType, path)
	case kind == reflect.Interface:
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		if goType.Kind() == reflect.Struct {
			return f.fitStruct(value, goType, path)
		}
		if goType.Kind() == reflect.Map {
			for _, key := range slices.Sorted(maps.Keys(value)) {
				// An entry that does not fit must not come out as a zero, which other rules would judge.
				if fitted := f.fit(value[key], goType.Elem(), path.Key(key)); fitted != nil || value[key] == nil {
					value[key] = fitted
				} else {
					delete(value, key)
				}
			}
			return value
		}
	case []any:
		if goType.Kind() == reflect.Slice {
			return f.fitList(value, goType, path)
		}
	default:
		return f.fitScalar(value, goType, path)
	}
	return f.wrongType(value, goType, path)
}

func (f *fitter) fitList(list []any, goType reflect.Type, path Path) any {
	for i, item := range list {
		if item == nil {
			f.note(Mismatch{Kind: NullItem, Field: path.Index(i)})
			continue
		}
		list[i] = f.fit(item, goType.Elem(), path.Index(i))
	}
	return list
}

func (f *fitter) fitStruct(value map[string]any, goType reflect.Type, path Path) any {
	fields := fieldsOf(goType)
	for _, key := range slices.Sorted(maps.Keys(value)) {
		entry, name := value[key], key
		if fields.types[key] == nil {
			delete(value, key)
			likely := words.Closest(key, fields.names)
			if f.keys == ExactCase || !strings.EqualFold(likely, key) {
				f.note(Mismatch{Kind: UnknownKey, Field: path.Key(key), Want: likely})
				continue
			}
			f.note(Mismatch{Kind: WrongCase, Field: path.Key(key), Want: likely})
			name, f.renamed = likely, true
			if _, written := value[name]; written && name > key {
				continue
			}
		}
		value[name] = f.fit(entry, fields.types[name], path.Key(name))
	}
	return value
}

func (f *fitter) fitScalar(value any, goType reflect.Type, path Path) any {
	text, isText := value.(string)
	isBytes := goType.Kind() == reflect.Slice && goType.Elem().Kind() == reflect.Uint8
	switch {
	case isText && isBytes:
		if _, err := base64.StdEncoding.DecodeString(text); err != nil {
			f.note(Mismatch{Kind: BadValue, Field: path, Want: "it is not base64"})
			return nil
		}
		return value
	case goType.Kind() == reflect.String && !isText:
		return f.notAString(value, path)
	case scalarFits(value, goType):
		return value
	default:
		return f.wrongType(value, goType, path)
	}
}

func scalarFits(value any, goType reflect.Type) bool {
	zero := reflect.Zero(goType)
	switch value := value.(type) {
	case string:
		return goType.Kind() == reflect.String
	case bool:
		return goType.Kind() == reflect.Bool
	case int64:
		return zero.CanFloat() || zero.CanInt() && !zero.OverflowInt(value) || zero.CanUint() && value >= 0 && !zero.OverflowUint(uint64(value))
	default:
		return zero.CanFloat()
	}
}

// fitCustom lets a type with its own decoder, such as a quantity or a version, judge the value.
func (f *fitter) fitCustom(value any, goType reflect.Type, path Path) any {
	try := func(value any) error {
		encoded, _ := json.Marshal(value)
		return json.Unmarshal(encoded, reflect.New(goType).Interface())
	}
	err := try(value)
	if err == nil {
		return value
	}
	switch value.(type) {
	case bool, int64, float64:
		if try(f.resource.Typed(path)) == nil && goType.Name() != "IntOrString" {
			return f.notAString(value, path)
		}
	}
	reason := strings.TrimPrefix(err.Error(), "json: ")
	if goType.Name() == "Quantity" {
		reason = "it is not a quantity, such as 500m, 128Mi or 1G"
	}
	f.note(Mismatch{Kind: BadValue, Field: path, Want: reason})
	return nil
}

// notAString keeps the scalar as its author typed it, which is what they meant.
func (f *fitter) notAString(value any, path Path) any {
	f.note(Mismatch{Kind: NotAString, Field: path, Got: fmt.Sprint(value)})
	return f.resource.Typed(path)
}

func (f *fitter) wrongType(value any, goType reflect.Type, path Path) any {
	got := describeType(reflect.TypeOf(value))
	switch value.(type) {
	case int64, float64:
		got = "a number"
		if zero := reflect.Zero(goType); (zero.CanInt() || zero.CanUint()) && !f.resource.IsSecret() {
			got = f.resource.Typed(path)
		}
	}
	f.note(Mismatch{Kind: WrongType, Field: path, Want: describeType(goType), Got: got})
	return nil
}

func describeType(goType reflect.Type) string {
	switch goType.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	case reflect.Struct, reflect.Map:
		return "a map"
	case reflect.Slice:
		if goType.Elem().Kind() == reflect.Uint8 {
			return "a base64 string"
		}
		return "a list"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Int32:
		return fmt.Sprintf("a whole number up to %d", math.MaxInt32)
	default:
		return "a whole number"
	}
}

type structFields struct {
	names []string
	types map[string]reflect.Type
}

var knownStructs parallel.Memo[reflect.Type, structFields]

// fieldsOf returns a struct's fields by their JSON names, those of embedded structs included.
func fieldsOf(goType reflect.Type) structFields {
	return knownStructs.Get(goType, func() structFields {
		types := map[string]reflect.Type{}
		for field := range goType.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			switch {
			case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
				maps.Copy(types, fieldsOf(field.Type).types)
			case name == "-" || !field.IsExported():
			case name == "":
				types[field.Name] = field.Type
			default:
				types[name] = field.Type
			}
		}
		return structFields{names: slices.Sorted(maps.Keys(types)), types: types}
	})
}
