// Package fix mends the faults that have one right answer. It changes only the bytes concerned, and keeps
// an edit only if the file then parses to exactly the value that was intended.
package fix

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// maxRounds bounds the rounds of fixing and checking again. One fix can reveal the next, as quoting 1.30
// reveals that it lacks a third part.
const maxRounds = 20

// Change is a file before and after its fixes. Before is nil for a new file.
type Change struct {
	Name          string
	Before, After []byte
}

// Plan is the fixes for one input.
type Plan struct {
	// Changes lists new files first, so that a document that moves is never in neither.
	Changes []Change
	// Fixed are the findings that are mended, and Left those whose fix could not be made safely.
	Fixed, Left []finding.Finding
}

// Make works out an input's fixes in memory. check returns the findings in some contents.
func Make(contents *bundle.Contents, unsafe bool, check func(*bundle.Contents) ([]finding.Finding, error)) (*Plan, error) {
	original := map[string][]byte{}
	for _, file := range contents.Files {
		original[file.Name] = file.Data
	}
	plan := &Plan{}
	for range maxRounds {
		findings, err := check(contents)
		if err != nil {
			return nil, err
		}
		byFile := map[string][]finding.Finding{}
		plan.Left = slices.DeleteFunc(findings, func(found finding.Finding) bool { return found.Fix == nil || found.Fix.Unsafe && !unsafe })
		for _, found := range plan.Left {
			byFile[found.File] = append(byFile[found.File], found)
		}
		before := len(plan.Fixed)
		for _, file := range slices.Clone(contents.Files) {
			if len(byFile[file.Name]) > 0 {
				plan.Fixed = append(plan.Fixed, fixFile(contents, manifest.Parse(file.Name, file.Data), byFile[file.Name])...)
			}
		}
		if len(plan.Fixed) == before {
			break
		}
	}
	for _, file := range contents.Files {
		if before, existed := original[file.Name]; !existed || !bytes.Equal(before, file.Data) {
			plan.Changes = append(plan.Changes, Change{file.Name, before, file.Data})
		}
	}
	slices.SortFunc(plan.Changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(min(len(a.Before), 1), min(len(b.Before), 1)), cmp.Compare(a.Name, b.Name))
	})
	return plan, nil
}

// fixFile applies what it can of one file's fixes, and returns the findings that it has mended.
func fixFile(contents *bundle.Contents, file *manifest.File, findings []finding.Finding) []finding.Finding {
	editor := newEditor(file)
	var edits []edit
	var moves []finding.Finding
	for _, found := range findings {
		if found.Fix.Action == finding.MoveDocument {
			moves = append(moves, found)
		} else if made, possible := editor.plan(found); possible {
			edits = append(edits, made)
		}
	}
	data, applied := applyVerified(file, edits)
	if len(applied) == 0 {
		// Moving documents shifts every offset, so it has a round to itself.
		return moveDocuments(contents, editor, moves)
	}
	contents.Set(file.Name, data)
	fixed := make([]finding.Finding, len(applied))
	for i := range applied {
		fixed[i] = applied[i].Finding
	}
	return fixed
}
