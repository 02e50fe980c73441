// Package manifest turns YAML and JSON files into objects as Kubernetes reads them, and finds the
// line and column of any field in them.
package manifest

import (
	"bytes"
	"crypto/sha256"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bundlevet/bundlevet/pkg/finding"
)

// Digest identifies content.
type Digest = [sha256.Size]byte

// File is a parsed file. Files with the same bytes may share their documents.
type File struct {
	Name      string
	Data      []byte
	Documents []*Document
}

// Parse reads every document of a file. What cannot be read is recorded as a document's Problem.
func Parse(name string, data []byte) *File {
	file := &File{Name: name, Data: data}
	for document := range split(data) {
		document.parse()
		file.Documents = append(file.Documents, document)
	}
	return file
}

// Text decodes a file by its byte order mark, as kubectl does. OLM does not, so bundles are read as they are.
func Text(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// At returns the location of the file as a whole.
func (f *File) At() finding.Location { return finding.Location{File: f.Name, Line: 1, Column: 1} }

// Objects returns the values of the file's readable documents, leaving out empty ones.
func (f *File) Objects() []*Object {
	var objects []*Object
	for _, document := range f.Documents {
		if object := document.Object(f.Name); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// Broken reports whether some document could not be read.
func (f *File) Broken() bool {
	for _, document := range f.Documents {
		if document.Problem != nil {
			return true
		}
	}
	return false
}

// Problem says why a document cannot be read.
type Problem struct {
	Line, Column int
	Message      string
	Remedy       string
	// PastLimit marks a document that may be well-formed, but is beyond what bundlevet reads.
	PastLimit bool
}

// At returns the problem's location in the named file.
func (p *Problem) At(file string) finding.Location {
	return finding.Location{File: file, Line: p.Line, Column: max(p.Column, 1)}
}

// Document is one YAML document, or one JSON value, of a file.
type Document struct {
	// Index is the document's place in its file, and Line its first line there.
	Index, Line int
	Source      []byte
	// Problem is nil if the document could be read.
	Problem *Problem

	isJSON bool
	// column is where the document starts in its first line, from 0. Only JSON values share lines.
	column int
	// repeatsKeys is a cheap hint that DuplicateKeys has something to find.
	repeatsKeys bool
	// inPassages is set if the document could be parsed passage by passage.
	inPassages bool
	root       *Resource

	mutex  sync.Mutex
	layout *layout
}

// Object returns the document's value as part of the named file, or nil if it has none.
func (d *Document) Object(file string) *Object {
	if d.root == nil {
		return nil
	}
	return &Object{File: file, Resource: d.root}
}

// Empty reports whether the document holds nothing but comments and blank lines.
func (d *Document) Empty() bool { return d.Problem == nil && d.root == nil }

// IsJSON reports whether the document was read as JSON.
func (d *Document) IsJSON() bool { return d.isJSON }

// lineBreaks counts the line ends in text: LF, CRLF and a lone CR.
func lineBreaks(text []byte) int {
	count := bytes.Count(text, []byte("\n"))
	if returns := bytes.Count(text, []byte("\r")); returns > 0 {
		count += returns - bytes.Count(text, []byte("\r\n"))
	}
	return count
}
