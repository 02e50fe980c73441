package bundle

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/bundlevet/bundlevet/pkg/kube"
)

// MaxOpenShiftProperty is the property that holds back a cluster's upgrade.
const MaxOpenShiftProperty = "olm.maxOpenShiftVersion"

// MinKubeVersion returns the release that the CSV's minKubeVersion means, or 0.
func (b *Bundle) MinKubeVersion() kube.Version {
	if b.CSV == nil {
		return 0
	}
	release, _ := kube.ParseVersion(b.CSV.Spec.MinKubeVersion)
	return release
}

// OpenShiftRange returns the catalogs that the bundle asks to be in, if it names them well.
func (b *Bundle) OpenShiftRange() (kube.OpenShiftRange, bool) {
	selected, err := kube.ParseOpenShiftRange(b.Annotations[OpenShiftVersionsKey])
	return selected, err == nil
}

// ParseMaxOpenShift reads an olm.maxOpenShiftVersion as OLM does.
func ParseMaxOpenShift(text string) (semver.Version, error) {
	if strings.TrimSpace(text) == "" || text == "null" {
		return semver.Version{}, errors.New("it is empty")
	}
	version, err := semver.ParseTolerant(text)
	switch {
	case err != nil:
		return version, fmt.Errorf("%q is not a version", text)
	case version.Patch != 0 || len(version.Pre) > 0:
		return version, fmt.Errorf("%q has more than a major and a minor part", text)
	default:
		return version, nil
	}
}

// MaxOpenShift returns the bundle's olm.maxOpenShiftVersion, or 0.
func (b *Bundle) MaxOpenShift() kube.OpenShift {
	for _, property := range b.Properties {
		if property.Type == MaxOpenShiftProperty {
			release, _ := kube.ParseOpenShift(property.Text())
			// Unquoted, 4.20 is read as 4.2, which predates the property. That is reported, and is no claim.
			if first, _ := kube.ParseOpenShift("4.6"); release < first && !bytes.HasPrefix(property.Value, []byte(`"`)) {
				return 0
			}
			return release
		}
	}
	return 0
}

// NewestClaimed returns the newest OpenShift that the bundle claims to support, or 0 if it sets no bound.
func (b *Bundle) NewestClaimed() kube.OpenShift {
	selected, _ := b.OpenShiftRange()
	if limit := b.MaxOpenShift(); limit != 0 && (selected.To == 0 || limit < selected.To) {
		return limit
	}
	return selected.To
}
