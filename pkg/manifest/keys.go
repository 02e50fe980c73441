package manifest

import (
	"bytes"
	"slices"

	"go.yaml.in/yaml/v3"
)

// DuplicateKey is a key that a map has twice. Kubernetes keeps the later value.
type DuplicateKey struct {
	Field Path
	// Line and Column are those of the earlier key, whose value is lost.
	Line, Column int
	// Identical marks two equal values, of which one can go.
	Identical bool
}

// DuplicateKeys returns the document's repeated keys. Overriding a merged key is no repeat.
func (d *Document) DuplicateKeys() []DuplicateKey {
	if !d.repeatsKeys || d.Problem != nil {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	var duplicates []DuplicateKey
	seen := map[Path]entry{}
	// A repeated key's two values have the same paths below them, which are not repeats themselves.
	lostBefore := map[Path]*yaml.Node{}
	walkNodes(d.lay().whole(), "", func(parent Path, key, value *yaml.Node) {
		if key == nil || key.Tag == "!!merge" {
			return
		}
		field := parent.Key(keyText(key))
		if earlier, repeated := seen[field]; repeated && !precedesRepeat(earlier.key, parent, lostBefore) {
			duplicates = append(duplicates, DuplicateKey{
				Field: field, Line: d.Line + earlier.key.Line - 1, Column: earlier.key.Column,
				Identical: sameNodes(earlier.value, value),
			})
			lostBefore[field] = key
		}
		seen[field] = entry{key, value}
	})
	return duplicates
}

func precedesRepeat(key *yaml.Node, parent Path, repeats map[Path]*yaml.Node) bool {
	for ancestor := range parent.Ancestors() {
		if repeat := repeats[ancestor]; repeat != nil && (key.Line < repeat.Line || key.Line == repeat.Line && key.Column < repeat.Column) {
			return true
		}
	}
	return false
}

func sameNodes(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && a.Tag == b.Tag && a.Anchor == "" &&
		slices.EqualFunc(a.Content, b.Content, sameNodes)
}

// CoercedKey is an unquoted key that YAML turns into other text, as it turns on into "true".
type CoercedKey struct {
	Field       Path
	Typed, Read string
}

// CoercedKeys returns the document's keys that Kubernetes does not read as they are written.
func (d *Document) CoercedKeys() []CoercedKey {
	if d.root == nil || d.isJSON || !mayHaveCoercedKey(d.root.JSON) {
		return nil
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	var coerced []CoercedKey
	walkNodes(d.lay().whole(), "", func(parent Path, key, _ *yaml.Node) {
		if key == nil || key.Kind != yaml.ScalarNode {
			return
		}
		if read := keyText(key); read != key.Value {
			coerced = append(coerced, CoercedKey{Field: parent.Key(read), Typed: key.Value, Read: read})
		}
	})
	return coerced
}

// mayHaveCoercedKey looks in compact JSON for a key that is a boolean or ends like a number.
func mayHaveCoercedKey(value []byte) bool {
	for {
		end := bytes.Index(value, []byte(`":`))
		if end < 0 {
			return false
		}
		key := value[bytes.LastIndexByte(value[:end], '"')+1 : end]
		if string(key) == "true" || string(key) == "false" || len(key) > 0 && key[0] <= '9' && len(bytes.Trim(key, "0123456789.+-e")) == 0 {
			return true
		}
		value = value[end+2:]
	}
}
