package kube_test

import (
	"testing"

	"github.com/bundlevet/bundlevet/pkg/kube"
)

func TestOpenShiftReleases(t *testing.T) {
	for text, want := range map[string]string{"4.1": "1.13", "4.2": "1.14", "4.3": "1.16", "v4.20": "1.33", "4.23": "1.36", "5.0": "1.36"} {
		if release, err := kube.ParseOpenShift(text); err != nil || release.Kubernetes().String() != want {
			t.Errorf("%s: got %v, %v", text, release.Kubernetes(), err)
		}
	}
}

func FuzzVersions(f *testing.F) {
	for _, seed := range []string{"1.34", "v1.30.2-gke.1", "4.20", "=v4.12", "v4.12-v4.15", "v4.5,v4.6", "1.99999999999999999999", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if release, err := kube.ParseVersion(text); err == nil {
			if again, err := kube.ParseVersion(release.String()); err != nil || again != release || release < 0 {
				t.Errorf("%q is %v, which is %v, %v", text, release, again, err)
			}
		}
		if release, err := kube.ParseOpenShift(text); err == nil && release.Kubernetes() <= 0 {
			t.Errorf("%q has Kubernetes %v", text, release.Kubernetes())
		}
		if selected, err := kube.ParseOpenShiftRange(text); err == nil && selected.To != 0 && selected.To < selected.From {
			t.Errorf("%q is the empty range %v", text, selected)
		}
	})
}
