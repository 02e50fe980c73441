package fix

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/bundlevet/bundlevet/pkg/atomicfile"
	"github.com/bundlevet/bundlevet/pkg/bundle"
)

// Write saves the changes below a folder. Each file is replaced whole or not at all, and keeps its mode
// and its encoding.
func (p *Plan) Write(folder string) error {
	encoded := make([][]byte, len(p.Changes))
	var mode fs.FileMode = 0o644
	// Everything is checked before anything is written.
	for i, change := range p.Changes {
		name := filepath.Join(folder, change.Name)
		if change.Before == nil {
			if _, err := os.Lstat(name); err == nil {
				return fmt.Errorf("%s already exists", name)
			}
			encoded[i] = change.After
			continue
		}
		info, err := os.Stat(name)
		if err != nil {
			return err
		}
		// A moved document may be a Secret, so a new file is no more readable than any that it may come from.
		mode &= info.Mode().Perm()
		if encoded[i], err = encodeLike(name, change); err != nil {
			return err
		}
	}
	for i, change := range p.Changes {
		if err := atomicfile.WriteLike(filepath.Join(folder, change.Name), encoded[i], mode); err != nil {
			return err
		}
	}
	return nil
}

// encodeLike returns the new text as the file on disk is encoded, provided that it has not changed since it was read.
func encodeLike(name string, change Change) ([]byte, error) {
	onDisk, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	for _, candidate := range []encoding.Encoding{
		encoding.Nop, textunicode.UTF8BOM, textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM), textunicode.UTF16(textunicode.BigEndian, textunicode.UseBOM),
	} {
		if before, err := candidate.NewEncoder().Bytes(change.Before); err == nil && bytes.Equal(before, onDisk) {
			return candidate.NewEncoder().Bytes(change.After)
		}
	}
	return nil, fmt.Errorf("%s has changed since it was read", name)
}

// Diff returns a change as a unified diff. Of a file that may hold a Secret it only says that it would change.
func (c Change) Diff(folder string) string {
	name := path.Join(filepath.ToSlash(folder), c.Name)
	if bundle.HoldsSecret(c.Before) || bundle.HoldsSecret(c.After) {
		return fmt.Sprintf("%s would change; the lines are not shown, since it holds a Secret\n", name)
	}
	from := "a/" + strings.TrimPrefix(name, "/")
	to := "b/" + from[len("a/"):]
	if c.Before == nil {
		from = "/dev/null"
	}
	return udiff.Unified(from, to, string(c.Before), string(c.After))
}
