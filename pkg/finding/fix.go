package finding

// Action is the kind of edit that a Fix makes.
type Action string

// The actions.
const (
	// SetString sets the field to Fix.Value, adding the key if it is absent.
	SetString Action = "set"
	// Quote turns the scalar, as it is typed, into a string.
	Quote Action = "quote"
	// QuoteKey does the same to the field's key.
	QuoteKey Action = "quote-key"
	// Remove deletes the key or list item.
	Remove Action = "remove"
	// RemoveDuplicateKey deletes the earlier of two equal entries of a map.
	RemoveDuplicateKey Action = "remove-duplicate-key"
	// MoveDocument moves the YAML document to a new file beside its own, named after Fix.Value.
	MoveDocument Action = "move-document"
)

// Fix is an edit that mends a finding.
type Fix struct {
	Action Action `json:"action"`
	// Field is the field to edit, when that is not the finding's own.
	Field Path   `json:"field,omitempty"`
	Value string `json:"value,omitempty"`
	// Unsafe marks an edit that changes how the operator behaves.
	Unsafe bool `json:"unsafe,omitempty"`
}
