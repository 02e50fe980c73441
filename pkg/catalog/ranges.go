package catalog

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/blang/semver/v4"

	"github.com/bundlevet/bundlevet/pkg/parallel"
)

// ParseRange reads a skip range or a dependency's range with the parser that OLM and opm use.
func ParseRange(text string) (semver.Range, error) {
	var (
		covers semver.Range
		err    error
	)
	// The library indexes past the end of some malformed ranges, and builds a nil function from others.
	if parallel.Guard(func() {
		if covers, err = semver.ParseRange(text); err == nil {
			for alternative := range strings.SplitSeq(text, "||") {
				if strings.TrimSpace(alternative) == "" {
					err = errors.New("an alternative is empty")
				}
			}
			covers(semver.Version{})
		}
	}) != nil {
		return nil, errors.New("it is malformed")
	}
	return covers, err
}

var rangeSlips = sync.OnceValue(func() (slips struct{ prefix, short *regexp.Regexp }) {
	slips.prefix = regexp.MustCompile(`(^|[\s<>=!|,])[vV](\d)`)
	slips.short = regexp.MustCompile(`(^|[\s<>=!])(\d+\.\d+)(\s|$)`)
	return slips
})

// MendRange returns the range that a malformed one most likely means, or "". It is certain if the only
// slip is a v before a version.
func MendRange(text string) (mended string, certain bool) {
	bare := rangeSlips().prefix.ReplaceAllString(text, "$1$2")
	if _, err := ParseRange(bare); err == nil {
		return bare, true
	}
	mended = strings.Join(strings.Fields(strings.ReplaceAll(bare, ",", " ")), " ")
	mended = rangeSlips().short.ReplaceAllString(mended, "$1$2.0$3")
	if _, err := ParseRange(mended); err == nil {
		return mended, false
	}
	return "", false
}
