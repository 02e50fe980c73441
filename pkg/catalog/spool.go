package catalog

import (
	"fmt"
	"os"
	"sync/atomic"
)

// spool keeps the bulk of a file-based catalog in a temporary file, so that memory does not grow with it.
type spool struct {
	file *os.File
	size atomic.Int64
}

type extent struct {
	offset int64
	length int
}

func newSpool() (*spool, error) {
	file, err := os.CreateTemp("", "bundlevet-catalog-")
	if err != nil {
		return nil, fmt.Errorf("creating a temporary file: %w", err)
	}
	// Without a name, the file goes away however the process ends.
	return &spool{file: file}, os.Remove(file.Name())
}

func (s *spool) put(data []byte) (extent, error) {
	offset := s.size.Add(int64(len(data))) - int64(len(data))
	_, err := s.file.WriteAt(data, offset)
	return extent{offset, len(data)}, err
}

func (s *spool) get(at extent) ([]byte, error) {
	data := make([]byte, at.length)
	_, err := s.file.ReadAt(data, at.offset)
	return data, err
}

func (s *spool) close() error {
	if s == nil {
		return nil
	}
	return s.file.Close()
}
