package catalog_test

import (
	"testing"

	"github.com/blang/semver/v4"

	"github.com/bundlevet/bundlevet/pkg/catalog"
)

func TestMendRange(t *testing.T) {
	for text, want := range map[string]string{">=v1.0.0 <v1.2.0": ">=1.0.0 <1.2.0", "<v2.0.0-v1": "<2.0.0-v1"} {
		if got, certain := catalog.MendRange(text); got != want || !certain {
			t.Errorf("%q: got %q, %v", text, got, certain)
		}
	}
}

func FuzzRanges(f *testing.F) {
	for _, seed := range []string{">=1.0.0 <1.2.0", ">=v1.0 || 2.x", "!1.0.0-rc.1", "||", "1.0.0 || || 2.0.0", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if covers, err := catalog.ParseRange(text); err == nil {
			// The library returns, for some texts, a function that crashes.
			covers(semver.MustParse("1.1.0"))
			covers(semver.MustParse("999.0.0"))
		}
		if mended, certain := catalog.MendRange(text); certain {
			if _, err := catalog.ParseRange(mended); err != nil {
				t.Errorf("%q is mended to %q: %v", text, mended, err)
			}
		}
	})
}
