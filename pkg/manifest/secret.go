package manifest

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

// secretKind matches the kind of a Secret in YAML, in JSON, and in JSON that is embedded in either.
var secretKind = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)kind[\\"']*\s*:[\s\\"']*Secret(List)?\b`)
})

// NamesSecretKind reports whether text, which need not parse, gives some object the kind Secret.
func NamesSecretKind(text []byte) bool {
	// The expression is slow on a large file, so it is only tried around each mention.
	const reach = 48
	for from := 0; ; {
		at := bytes.Index(text[from:], []byte("Secret"))
		if at < 0 {
			return false
		}
		at += from
		from = at + len("Secret")
		before := text[max(at-reach, 0):at]
		if bytes.Contains(before, []byte("ind")) && secretKind().Match(text[at-len(before):min(from+reach, len(text))]) {
			return true
		}
	}
}

// IsSecret reports whether the resource is a Secret, or has a Secret's fields and no kind.
func (r *Resource) IsSecret() bool {
	return strings.EqualFold(r.Kind, "Secret") ||
		r.Kind == "" && (hasKey(r.JSON, "data") || hasKey(r.JSON, "stringData"))
}

// mayHoldSecret errs on the safe side for a document that could not be parsed.
func (d *Document) mayHoldSecret() bool {
	return NamesSecretKind(d.Source) || bytes.Contains(d.Source, []byte("stringData")) ||
		bytes.HasPrefix(d.Source, []byte("data:")) || bytes.Contains(d.Source, []byte("\ndata:")) && !bytes.Contains(d.Source, []byte("ConfigMap"))
}

// showsSecret reports whether a line of the document may hold a Secret's value. The caller holds the mutex.
func (d *Document) showsSecret(line int) bool {
	if d.root == nil {
		return false
	}
	if d.root.IsSecret() {
		return true
	}
	l := d.lay()
	if l.secretLines == nil {
		l.secretLines = map[int]bool{}
		if strings.HasSuffix(d.root.Kind, "List") || NamesSecretKind(d.Source) {
			l.markSecrets(l.whole(), l.lines.count(), d.root.Kind == "SecretList")
		}
	}
	return l.secretLines[line] || l.root == nil
}

// markSecrets marks the lines of each Secret at or below node, which ends at or before line last.
func (l *layout) markSecrets(node *yaml.Node, last int, isSecret bool) {
	if node == nil {
		return
	}
	switch node.Kind {
	case yaml.MappingNode:
		entries := l.entriesOf(node)
		kind, hasKind := entries["kind"]
		_, hasData := entries["data"]
		_, hasStringData := entries["stringData"]
		isSecret = isSecret || hasKind && resolve(kind.value).Value == "Secret" && (hasData || hasStringData)
	case yaml.ScalarNode:
		isSecret = isSecret || NamesSecretKind([]byte(node.Value))
	case yaml.AliasNode:
		if isSecret {
			l.secretLines[node.Alias.Line] = true
		}
	}
	for line := node.Line; isSecret && line <= last; line++ {
		l.secretLines[line] = true
	}
	for i, child := range node.Content {
		end := last
		if i+1 < len(node.Content) {
			end = node.Content[i+1].Line
		}
		l.markSecrets(child, end, isSecret)
	}
}

// SecretValues returns a Secret's values in each form that a message might quote.
func (r *Resource) SecretValues() []string {
	if !r.IsSecret() {
		return nil
	}
	var values []string
	for _, field := range []Path{"data", "stringData"} {
		entries, isMap := r.Lookup(field).(map[string]any)
		if !isMap {
			entries = map[string]any{"": r.Lookup(field)}
		}
		for _, value := range entries {
			if value == nil {
				continue
			}
			text := fmt.Sprint(value)
			values = append(values, text, base64.StdEncoding.EncodeToString([]byte(text)))
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && field == "data" {
				values = append(values, string(decoded))
			}
		}
	}
	return values
}
