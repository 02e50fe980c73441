package cache_test

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/bundlevet/bundlevet/hack/fixture"
	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/parallel"
)

func entries(t *testing.T, folder string) []string {
	names, err := filepath.Glob(filepath.Join(folder, "*", "?", "*"))
	fixture.Must(t, err)
	return names
}

func TestDamagedEntriesAreRecomputed(t *testing.T) {
	folder, computed := t.TempDir(), 0
	remember := func() string {
		return cache.Remember(cache.Open(folder, cache.DefaultLimit), cache.KeyOf("key"), func() (string, bool) {
			computed++
			return "value", true
		})
	}
	remember()
	name := entries(t, folder)[0]
	whole := fixture.Read(t, name)
	for want, stored := range []string{whole, "", whole[:len(whole)-1], strings.Replace(whole, "value", "other", 1)} {
		fixture.Write(t, name, stored)
		if got := remember(); got != "value" || computed != want+1 {
			t.Errorf("with %q stored, got %q after %d computations", stored, got, computed)
		}
	}
}

func TestSizeIsBoundedUnderConcurrentUse(t *testing.T) {
	const limit, entryBytes = 1 << 20, 8 << 10
	folder := t.TempDir()
	parallel.For(8, 2000, func(i int) {
		want := strings.Repeat(strconv.Itoa(i/2%10), entryBytes)
		if got := cache.Remember(cache.Open(folder, limit), cache.KeyOf(i/2), func() (string, bool) { return want, true }); got != want {
			t.Errorf("entry %d is wrong", i/2)
		}
	})
	if held := len(entries(t, folder)) * entryBytes; held == 0 || held > 2*limit {
		t.Errorf("the cache holds %d bytes", held)
	}
}
