package finding

import (
	"iter"
	"strconv"
	"strings"
)

// Path names a field as Kubernetes does: spec.containers[0].name, metadata.labels[example.com/tier].
// It may go on past a string that holds JSON: metadata.annotations.alm-examples[0].spec.
type Path string

// Key returns the path of a key in the map at p.
func (p Path) Key(key string) Path {
	switch {
	case key == "" || strings.ContainsAny(key, `[]"`):
		return p + Path("["+strconv.Quote(key)+"]")
	case strings.ContainsAny(key, "./ "):
		return p + Path("["+key+"]")
	default:
		return p.Join(Path(key))
	}
}

// Index returns the path of an item in the list at p.
func (p Path) Index(index int) Path { return p + Path("["+strconv.Itoa(index)+"]") }

// Join returns the path of rest, taken from p.
func (p Path) Join(rest Path) Path {
	if p == "" || rest == "" || rest[0] == '[' {
		return p + rest
	}
	return p + "." + rest
}

// CutPrefix returns what follows prefix, and whether p is prefix or lies below it.
func (p Path) CutPrefix(prefix Path) (Path, bool) {
	rest, found := strings.CutPrefix(string(p), string(prefix))
	switch {
	case !found:
		return p, false
	case rest == "" || prefix == "" || rest[0] == '[':
		return Path(rest), true
	case rest[0] == '.':
		return Path(rest[1:]), true
	default:
		return p, false
	}
}

// Within reports whether p is ancestor or lies below it.
func (p Path) Within(ancestor Path) bool {
	_, within := p.CutPrefix(ancestor)
	return within
}

// Steps splits the path into keys and indexes. Only the data can tell an index from a numeric key.
func (p Path) Steps() []string {
	var steps []string
	for rest := string(p); rest != ""; {
		var step string
		step, rest = cutStep(rest)
		steps = append(steps, step)
		rest = strings.TrimPrefix(rest, ".")
	}
	return steps
}

// Parent returns the path without its final key or index.
func (p Path) Parent() Path {
	end := 0
	for rest := string(p); rest != ""; {
		end = len(p) - len(rest)
		_, rest = cutStep(strings.TrimPrefix(rest, "."))
	}
	return p[:end]
}

// Last returns the final key or index.
func (p Path) Last() string {
	steps := p.Steps()
	if len(steps) == 0 {
		return ""
	}
	return steps[len(steps)-1]
}

func cutStep(path string) (step, rest string) {
	inner, bracketed := strings.CutPrefix(path, "[")
	if !bracketed {
		if end := strings.IndexAny(path, ".["); end >= 0 {
			return path[:end], path[end:]
		}
		return path, ""
	}
	if quoted, err := strconv.QuotedPrefix(inner); err == nil && quoted[0] == '"' {
		if key, err := strconv.Unquote(quoted); err == nil {
			return key, strings.TrimPrefix(inner[len(quoted):], "]")
		}
	}
	step, rest, _ = strings.Cut(inner, "]")
	return step, rest
}

// Ancestors yields p, then each path above it, down to the first step.
func (p Path) Ancestors() iter.Seq[Path] {
	return func(yield func(Path) bool) {
		for end := len(p); end > 0; end = strings.LastIndexAny(string(p[:end]), ".[") {
			if !yield(p[:end]) {
				return
			}
		}
	}
}
