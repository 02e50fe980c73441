package cache

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	blockSize = 4096
	// The cache is measured each time that this share of its limit has been written, and cut to the rest.
	slackShare = 8
)

// account adds to a ledger that grows by a byte for each block written, which spares most runs a walk of the folder.
func (c *Cache) account(size int64) {
	ledger, err := os.OpenFile(filepath.Join(c.folder, "ledger"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return
	}
	defer func() { _ = ledger.Close() }()
	_, _ = ledger.Write(make([]byte, blocks(size)))
	if written, err := ledger.Seek(0, io.SeekCurrent); err == nil && written*blockSize >= c.limit/slackShare {
		_ = ledger.Truncate(0)
		c.trim()
	}
}

func blocks(size int64) int64 { return size/blockSize + 1 }

// trim removes the least recently used entries, and with them what killed runs left behind.
func (c *Cache) trim() {
	type entry struct {
		path string
		fs.FileInfo
	}
	var entries []entry
	// The pattern is well-formed, and nothing else makes Glob fail.
	paths, _ := fs.Glob(os.DirFS(c.folder), "?/*")
	for _, name := range paths {
		name = filepath.Join(c.folder, name)
		if info, err := os.Lstat(name); err == nil {
			entries = append(entries, entry{name, info})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return b.ModTime().Compare(a.ModTime()) })
	room := c.limit - c.limit/slackShare
	for _, each := range entries {
		if size := blocks(each.Size()) * blockSize; size <= room {
			room -= size
		} else {
			_ = os.Remove(each.path)
		}
	}
}
