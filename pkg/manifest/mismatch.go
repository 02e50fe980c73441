package manifest

import (
	"fmt"
)

// MismatchKind says how a value fails to fit its Go type.
type MismatchKind int

// The kinds of mismatch. The first three make a decoder fail; it passes over the others.
const (
	// NotAString is a number or boolean where text belongs.
	NotAString MismatchKind = iota
	// WrongType is any other value of the wrong shape.
	WrongType
	// BadValue is text that its type refuses, such as a quantity or base64.
	BadValue
	UnknownKey
	// WrongCase is a key that matches a field only when case is ignored.
	WrongCase
	NullItem
	// NullCollection is null where a list or map belongs.
	NullCollection
)

// Mismatch is a place where a value does not fit its Go type.
type Mismatch struct {
	Kind  MismatchKind
	Field Path
	// Want is the expected type, the likely key, or the reason that a value is refused.
	Want string
	// Got is the type found, or the scalar as YAML read it.
	Got string
}

// Fatal reports whether a decoder fails on the mismatch.
func (m Mismatch) Fatal() bool { return m.Kind <= BadValue }

// Explain words a mismatch in one of the resource's fields.
func (r *Resource) Explain(m Mismatch) string {
	name := m.Field.Last()
	if len(name) > 0 && name[0] <= '9' {
		name = "this item"
	}
	switch m.Kind {
	case NotAString:
		if r.IsSecret() {
			return name + " must be a string, but is a number or a boolean"
		}
		return fmt.Sprintf("%s must be a string, but unquoted %s is read as %s", name, r.Typed(m.Field), describeScalar(m.Got))
	case WrongType:
		return fmt.Sprintf("%s must be %s, not %s", name, m.Want, m.Got)
	case BadValue:
		if r.IsSecret() {
			return fmt.Sprintf("the value of %s is refused: %s", name, m.Want)
		}
		return fmt.Sprintf("%s cannot be %s: %s", name, r.Describe(r.Typed(m.Field)), m.Want)
	case UnknownKey:
		if m.Want != "" {
			return fmt.Sprintf("unknown field %q; did you mean %q?", m.Field.Last(), m.Want)
		}
		return fmt.Sprintf("unknown field %q", m.Field.Last())
	case WrongCase:
		return fmt.Sprintf("field %q should be spelt %q", name, m.Want)
	case NullItem:
		return "this list item is null"
	default:
		return fmt.Sprintf("%s is null, where %s belongs", name, m.Want)
	}
}

func describeScalar(read string) string {
	if read == "true" || read == "false" {
		return "the boolean " + read
	}
	return "the number " + read
}
