// Package cache keeps results and images on disk, by content. An entry is whole or absent, however many
// runs share the folder and however they end. The cache is only an aid, so its own errors are not reported.
package cache

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// DefaultLimit is the size at which the least recently used entries are removed.
const DefaultLimit = 1 << 30

// Key identifies an entry.
type Key = [sha256.Size]byte

// KeyOf returns the key for a list of inputs, each of which prints as all that matters of it.
func KeyOf(parts ...any) Key {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%q\n", fmt.Sprint(part))
	}
	return Key(hash.Sum(nil))
}

// Cache is a folder of entries. A nil Cache holds nothing.
type Cache struct {
	folder string
	limit  int64
}

// Open returns the cache in a folder, or in the user's cache folder if that is "". It is nil if there is none.
func Open(folder string, limit int64) *Cache {
	if folder == "" {
		home, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		folder = filepath.Join(home, "bundlevet")
	}
	// Trimming deletes files, so it is given a folder that can hold nothing else.
	return &Cache{folder: filepath.Join(folder, "bundlevet-entries"), limit: limit}
}

func (c *Cache) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(c.folder, name[:1], name)
}

// Read hands an entry's bytes to consume, and reports whether the entry was there, whole, and consumed.
func (c *Cache) Read(key Key, consume func(io.Reader) error) bool {
	if c == nil {
		return false
	}
	file, err := os.Open(c.path(key))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	// An entry ends in the checksum of its key and its bytes.
	length := info.Size() - sha256.Size
	var stored Key
	hash := sha256.New()
	hash.Write(key[:])
	if _, err := file.ReadAt(stored[:], length); err != nil {
		return false
	}
	if _, err := io.Copy(hash, io.NewSectionReader(file, 0, length)); err != nil || Key(hash.Sum(nil)) != stored {
		return false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > time.Hour {
		_ = os.Chtimes(file.Name(), now, now)
	}
	return consume(io.NewSectionReader(file, 0, length)) == nil
}

// Write stores what produce writes, unless that fails.
func (c *Cache) Write(key Key, produce func(io.Writer) error) {
	if c == nil || os.MkdirAll(filepath.Dir(c.path(key)), 0o700) != nil {
		return
	}
	// The checksum makes a sync needless: an entry that a crash has cut short is not believed.
	file, err := os.CreateTemp(filepath.Dir(c.path(key)), "partial-")
	if err != nil {
		return
	}
	hash := sha256.New()
	hash.Write(key[:])
	buffered := bufio.NewWriter(file)
	err = produce(io.MultiWriter(buffered, hash))
	_, _ = buffered.Write(hash.Sum(nil))
	err = errors.Join(err, buffered.Flush())
	size, _ := file.Seek(0, io.SeekCurrent)
	if errors.Join(err, file.Close()) != nil || os.Rename(file.Name(), c.path(key)) != nil {
		_ = os.Remove(file.Name())
		return
	}
	c.account(size)
}

// Remember returns the value stored under a key. Failing that it computes one, and stores it if told to keep it.
func Remember[T any](c *Cache, key Key, compute func() (value T, keep bool)) T {
	var stored T
	if c.Read(key, func(entry io.Reader) error { return json.NewDecoder(entry).Decode(&stored) }) {
		return stored
	}
	value, keep := compute()
	if keep {
		c.Write(key, func(entry io.Writer) error { return json.NewEncoder(entry).Encode(value) })
	}
	return value
}

// Build identifies the running program, so that one build never reads another's results.
var Build = sync.OnceValues(func() (Key, error) {
	// The linker puts a hash of the whole program in its first pages.
	const head = 64 << 10
	name, err := os.Executable()
	if err != nil {
		return Key{}, err
	}
	file, err := os.Open(name)
	if err != nil {
		return Key{}, err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.CopyN(hash, file, head)
	size, _ := file.Seek(0, io.SeekEnd)
	return KeyOf(hash.Sum(nil), size), err
})
