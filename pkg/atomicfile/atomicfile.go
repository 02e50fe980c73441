// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"
)

// writing is held for reading by each write in progress.
var writing sync.RWMutex

// Write replaces a file, keeping its mode and any link to it. A pipe or device is written to directly.
func Write(name string, data []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(name, data, 0o644)
	}
	return WriteLike(name, data, 0o644)
}

// WriteLike is Write for a regular file, which gets the given mode if it is new.
func WriteLike(name string, data []byte, mode fs.FileMode) error {
	writing.RLock()
	defer writing.RUnlock()
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if err := renameio.WriteFile(name, data, mode, renameio.WithTempDir(filepath.Dir(name))); err != nil {
		return fmt.Errorf("writing %s: %w", name, err)
	}
	return nil
}

// Stop waits for the writes in progress and blocks all later ones, so that the process can exit at once
// without leaving a temporary file.
func Stop() { writing.Lock() }
