// Package kube gives the API server's verdict on built-in objects, by calling Kubernetes' own defaulting
// and validation. It is the only package that imports k8s.io/kubernetes.
package kube

import (
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// Version is a Kubernetes minor release: 34 is 1.34. The zero value means that none is given.
type Version int

// Newest is the release that the linked Kubernetes libraries come from.
const Newest Version = 35

// ParseVersion reads 1.34, with or without a leading v and a patch part.
func ParseVersion(text string) (Version, error) {
	major, minor, ok := majorMinor(text)
	if !ok || major != 1 || minor == 0 {
		return 0, fmt.Errorf("%q is not a Kubernetes version such as 1.34", text)
	}
	return Version(minor), nil
}

func (v Version) String() string { return "1." + strconv.Itoa(int(v)) }

// Library returns the version in the form that Kubernetes' libraries take.
func (v Version) Library() *version.Version { return version.MajorMinor(1, uint(v)) }

func majorMinor(text string) (major, minor int, ok bool) {
	const largest = 1000
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() > largest || parsed.Minor() > largest {
		return 0, 0, false
	}
	// The library lets any text follow the numbers.
	if rest := strings.TrimLeft(strings.TrimSpace(text), "v0123456789."); rest != "" && (len(parsed.Components()) < 3 || rest[0] != '-' && rest[0] != '+') {
		return 0, 0, false
	}
	return int(parsed.Major()), int(parsed.Minor()), true
}
