package manifest

import "bytes"

// Abridged returns the resource with each long description cut to a dash. Descriptions are most of a
// CRD's bytes, and the API server only asks whether there is one. Those in defaults and enums are
// data, and stay.
func (r *Resource) Abridged() *Resource {
	const worthCutting = 8
	value := r.JSON
	short := make([]byte, 0, len(value)/3)
	copied, depth, dataDepth := 0, 0, 0
	for i := 0; i < len(value); i++ {
		switch value[i] {
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth <= dataDepth {
				dataDepth = 0
			}
		case '"':
			end := i + quotedLength(value[i:])
			key, rest := string(value[i+1:end-1]), value[end:]
			switch {
			case dataDepth > 0 || len(rest) < 2 || rest[0] != ':':
			case key == "description" && rest[1] == '"':
				if length := quotedLength(rest[1:]); length > worthCutting {
					short = append(append(short, value[copied:end]...), `:"-"`...)
					end += 1 + length
					copied = end
				}
			case (key == "default" || key == "enum" || key == "metadata" && depth == 1) && bytes.ContainsAny(rest[1:2], "{["):
				dataDepth = depth
			}
			i = end - 1
		}
	}
	return &Resource{
		JSON: append(short, value[copied:]...), Document: r.Document, Root: r.Root,
		APIVersion: r.APIVersion, Kind: r.Kind, Name: r.Name, Namespace: r.Namespace,
	}
}
