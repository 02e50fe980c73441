package kube

import (
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// validator is one built-in type's way through the API server. It may change the objects that it is given.
//
// The API server's own strategies would do this, but importing them links etcd's client, whose start-up
// every run would pay for. So the tables call what the strategies call; `make conformance` compares them.
type validator struct {
	goType       reflect.Type
	fillDefaults func(Object)
	create       func(Object) field.ErrorList
	// update is nil for a type with no immutable field.
	update func(object, old Object) field.ErrorList
}

var validators = sync.OnceValue(func() map[reflect.Type]validator {
	byType := map[reflect.Type]validator{}
	for _, table := range [][]validator{workloadValidators(), coreValidators(), groupValidators()} {
		for _, entry := range table {
			byType[entry.goType] = entry
		}
	}
	return byType
})

// validate joins a versioned type's defaults and conversion with its internal type's validation.
func validate[Versioned, Internal any](
	defaults func(*Versioned),
	convert func(*Versioned, *Internal, conversion.Scope) error,
	create func(*Internal) field.ErrorList,
	update func(object, old *Internal) field.ErrorList,
) validator {
	fillDefaults := func(object Object) {
		if defaults != nil {
			defaults(any(object).(*Versioned))
		}
	}
	receive := func(object Object) (*Internal, error) {
		fillDefaults(object)
		internal := new(Internal)
		return internal, convert(any(object).(*Versioned), internal, nil)
	}
	entry := validator{goType: reflect.TypeFor[*Versioned](), fillDefaults: fillDefaults}
	entry.create = func(object Object) field.ErrorList {
		internal, err := receive(object)
		if err != nil {
			return field.ErrorList{field.Invalid(field.NewPath("spec"), field.OmitValueType{}, err.Error())}
		}
		return create(internal)
	}
	if update != nil {
		entry.update = func(object, old Object) field.ErrorList {
			internal, err := receive(object)
			stored, storedErr := receive(old)
			if err != nil || storedErr != nil {
				return nil
			}
			return update(internal, stored)
		}
	}
	return entry
}
