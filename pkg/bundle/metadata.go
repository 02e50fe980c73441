package bundle

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// Keys of metadata/annotations.yaml.
const (
	MediaTypeKey         = "operators.operatorframework.io.bundle.mediatype.v1"
	ManifestsKey         = "operators.operatorframework.io.bundle.manifests.v1"
	MetadataKey          = "operators.operatorframework.io.bundle.metadata.v1"
	PackageKey           = "operators.operatorframework.io.bundle.package.v1"
	ChannelsKey          = "operators.operatorframework.io.bundle.channels.v1"
	DefaultChannelKey    = "operators.operatorframework.io.bundle.channel.default.v1"
	OpenShiftVersionsKey = "com.redhat.openshift.versions"
)

// PropertiesAnnotation is the CSV annotation that holds properties as JSON.
const PropertiesAnnotation = "olm.properties"

// Metadata is what a bundle says about itself outside its objects.
type Metadata struct {
	// AnnotationsObject is the document in metadata/annotations.yaml, or nil.
	AnnotationsObject *manifest.Object
	// Annotations holds each scalar as it is typed, which is what its author meant.
	Annotations map[string]string
	// Dependencies come from the first metadata file that has any, whatever its name, as opm reads them.
	Dependencies []Property
	// Properties come from the CSV's annotation, then likewise from a metadata file.
	Properties []Property
	// PropertiesErr is set if the annotation is not a JSON list.
	PropertiesErr error
}

// Property is a dependency or a property.
type Property struct {
	Type  string
	Value json.RawMessage
	// Entry is the list item that holds the type and value.
	Entry *manifest.Object
}

func readMetadata(b *Bundle) Metadata {
	metadata := Metadata{Annotations: map[string]string{}}
	if b.CSV != nil {
		if text, present := b.CSV.Annotations[PropertiesAnnotation]; present {
			var entries []*manifest.Object
			entries, metadata.PropertiesErr = b.CSV.Embedded(b.CSV.Annotation(PropertiesAnnotation).Field, text)
			metadata.Properties = Properties(entries)
		}
	}
	var fromFile []Property
	for _, file := range b.MetadataFiles {
		objects := file.Objects()
		if len(objects) == 0 {
			continue
		}
		if file.Name == AnnotationsFile {
			metadata.readAnnotations(objects[0])
		}
		if len(metadata.Dependencies) == 0 {
			metadata.Dependencies = Properties(objects[0].Items("dependencies"))
		}
		if len(fromFile) == 0 {
			fromFile = Properties(objects[0].Items("properties"))
		}
	}
	metadata.Properties = append(metadata.Properties, fromFile...)
	return metadata
}

func (m *Metadata) readAnnotations(object *manifest.Object) {
	m.AnnotationsObject = object
	annotations, _ := object.Lookup("annotations").(map[string]any)
	for key, value := range annotations {
		text, isText := value.(string)
		if !isText && value != nil {
			text = object.Typed(finding.Path("annotations").Key(key))
		}
		m.Annotations[key] = text
	}
}

// Properties reads list items that each have a type and a value.
func Properties(entries []*manifest.Object) []Property {
	properties := make([]Property, len(entries))
	for i, entry := range entries {
		var read struct {
			Type  string
			Value json.RawMessage
		}
		// An item of another shape keeps an empty type, which the rules report.
		_ = json.Unmarshal(entry.JSON, &read)
		properties[i] = Property{Type: read.Type, Value: read.Value, Entry: entry}
	}
	return properties
}

// Text returns a value that is a string, or a number as OLM reads one.
func (p Property) Text() string { return strings.Trim(string(p.Value), `"`) }

// AnnotationAt returns the location of a key of metadata/annotations.yaml.
func (m *Metadata) AnnotationAt(key string) finding.Location {
	if m.AnnotationsObject == nil {
		return finding.Location{File: AnnotationsFile}
	}
	return m.AnnotationsObject.At("annotations").Key(key)
}

// Package returns the name of the bundle's package.
func (m *Metadata) Package() string { return m.Annotations[PackageKey] }

// Channels returns the bundle's channels. Like opm, it trims no space.
func (m *Metadata) Channels() []string {
	if m.Annotations[ChannelsKey] == "" {
		return nil
	}
	return strings.Split(m.Annotations[ChannelsKey], ",")
}

// CoercedAnnotation returns what opm makes of an unquoted annotation, if that is not what is typed.
func (m *Metadata) CoercedAnnotation(key string) (read string, coerced bool) {
	switch value := m.AnnotationsObject.Lookup(finding.Path("annotations").Key(key)).(type) {
	case bool, int64, float64:
		read = fmt.Sprint(value)
		return read, read != m.Annotations[key]
	default:
		return "", false
	}
}
