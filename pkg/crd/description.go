package crd

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/manifest"
)

type descriptionKey struct{ version string }

// Description returns the first paragraph of what a version's schema says of the kind, on one line.
func (c *CRD) Description(version string) string {
	if root := c.Schema(version); root == nil || root.Description == "" {
		return ""
	}
	return manifest.Derive(c.Resource, descriptionKey{version}, func() string {
		// The definition has lost its descriptions, and decoding all of it again for one would be slow.
		type described struct{ OpenAPIV3Schema struct{ Description string } }
		var written struct {
			Spec struct {
				Validation described
				Versions   []struct{ Schema described }
			}
		}
		if json.Unmarshal(c.JSON, &written) != nil {
			return ""
		}
		text := written.Spec.Validation.OpenAPIV3Schema.Description
		if _, index := c.Version(version); index >= 0 && index < len(written.Spec.Versions) {
			text = cmp.Or(written.Spec.Versions[index].Schema.OpenAPIV3Schema.Description, text)
		}
		paragraph, _, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
		return strings.Join(strings.Fields(paragraph), " ")
	})
}
