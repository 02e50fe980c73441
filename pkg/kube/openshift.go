package kube

import (
	"errors"
	"fmt"
	"strings"
)

// OpenShift is an OpenShift 4 minor release: 20 is 4.20. OpenShift 5.0 is the same release as 4.23.
// The zero value means that none is given.
type OpenShift int

const (
	openShift5 OpenShift = 23
	// kubernetesAhead is how far Kubernetes' minor number is ahead of OpenShift's, from 4.3 on.
	kubernetesAhead = 13
)

// ParseOpenShift reads 4.20, with or without a leading v and a patch part.
func ParseOpenShift(text string) (OpenShift, error) {
	switch major, minor, ok := majorMinor(text); {
	case ok && major == 4:
		return OpenShift(max(minor, 1)), nil
	case ok && major == 5:
		return openShift5 + OpenShift(minor), nil
	default:
		return 0, fmt.Errorf("%q is not an OpenShift version such as 4.20", text)
	}
}

func (o OpenShift) String() string { return fmt.Sprintf("4.%d", int(o)) }

// Kubernetes returns the Kubernetes release that this OpenShift release holds.
func (o OpenShift) Kubernetes() Version {
	if o < 3 {
		return Version(o) + kubernetesAhead - 1
	}
	return Version(o) + kubernetesAhead
}

// OpenShift returns the newest OpenShift release whose Kubernetes is not past v.
func (v Version) OpenShift() OpenShift { return OpenShift(v - kubernetesAhead) }

// OpenShiftRange is the value of com.redhat.openshift.versions. To is 0 for an open range.
type OpenShiftRange struct {
	From, To OpenShift
	// IsList marks the old comma form, which means its lowest member and everything later.
	IsList bool
}

// ParseOpenShiftRange reads v4.12 (that and later), =v4.12 (only that), v4.12-v4.15, or a comma list.
func ParseOpenShiftRange(text string) (OpenShiftRange, error) {
	if only, exact := strings.CutPrefix(strings.TrimSpace(text), "="); exact {
		release, err := ParseOpenShift(only)
		if strings.ContainsAny(only, "-,") {
			err = errors.New("= cannot be combined with a range or a list")
		}
		return OpenShiftRange{From: release, To: release}, err
	}
	if first, last, isRange := strings.Cut(text, "-"); isRange {
		from, fromErr := ParseOpenShift(first)
		to, err := ParseOpenShift(last)
		if fromErr != nil {
			err = fromErr
		} else if err == nil && to < from {
			err = fmt.Errorf("the range ends at %s, before it starts", to)
		}
		return OpenShiftRange{From: from, To: to}, err
	}
	selected := OpenShiftRange{IsList: strings.Contains(text, ",")}
	for member := range strings.SplitSeq(text, ",") {
		release, err := ParseOpenShift(member)
		if err != nil {
			return OpenShiftRange{}, err
		}
		if selected.From == 0 || release < selected.From {
			selected.From = release
		}
	}
	return selected, nil
}

// Includes reports whether the range selects a release.
func (r OpenShiftRange) Includes(release OpenShift) bool {
	return release >= r.From && (r.To == 0 || release <= r.To)
}
