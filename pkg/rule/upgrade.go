package rule

import (
	"fmt"
	"iter"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
)

// Upgrade is everything that upgrades to the input being checked.
type Upgrade struct {
	// From starts with the nearest predecessor: the one replaced, or else the newest.
	From []*Predecessor
	// Nearest is the whole of From[0]. Rules that compare in depth use it alone: if each step of a
	// package's history is sound, so is a jump over several.
	Nearest *bundle.Bundle
	// Gaps says which predecessors could not be read, and why.
	Gaps []string
}

// Predecessor is a bundle that upgrades to the one being checked.
type Predecessor struct {
	// Path is the folder or image that its files are relative to.
	Name, Path string
	// Via is the kind of edge.
	Via string
	*olm.Footprint
	// Locate fills in the line of a location in the predecessor.
	Locate func(*finding.Location)
}

// Old is a remnant, with every predecessor that leaves one like it.
type Old[T any] struct {
	olm.Remnant[T]
	From []*Predecessor
}

// Remnants yields each distinct remnant of one kind, so that a skip range over hundreds of versions
// costs only as much as those versions differ.
func Remnants[T any](upgrade *Upgrade, pick func(*olm.Footprint) []olm.Remnant[T]) iter.Seq[Old[T]] {
	return func(yield func(Old[T]) bool) {
		var distinct []Old[T]
		known := map[manifest.Digest]int{}
		for _, from := range upgrade.From {
			for _, remnant := range pick(from.Footprint) {
				index, seen := known[remnant.Key]
				if !seen {
					index, known[remnant.Key] = len(distinct), len(distinct)
					distinct = append(distinct, Old[T]{Remnant: remnant})
				}
				if holders := distinct[index].From; len(holders) == 0 || holders[len(holders)-1] != from {
					distinct[index].From = append(holders, from)
				}
			}
		}
		for _, old := range distinct {
			if !yield(old) {
				return
			}
		}
	}
}

// ReportUpgradef reports a fault of the upgrade from some predecessors. was is the old value's place in the
// first of them, and oldValue words it.
func (p *Pass) ReportUpgradef(from []*Predecessor, was finding.Location, oldValue string, at finding.Location, format string, args ...any) *finding.Finding {
	source := from[0].Name
	if len(from) > 1 {
		source = fmt.Sprintf("%s and %d more", source, len(from)-1)
	}
	found := p.Reportf(at, "upgrading from %s: %s", source, fmt.Sprintf(format, args...)).SeeIn(from[0].Path, was, oldValue)
	for i, predecessor := range from {
		if i == 0 || predecessor.Via != finding.ViaSkipRange {
			found.From = append(found.From, predecessor.Name)
		}
	}
	return found
}
