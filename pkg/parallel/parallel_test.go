package parallel_test

import (
	"slices"
	"testing"

	"github.com/bundlevet/bundlevet/pkg/parallel"
)

func TestPanicsReachTheCaller(t *testing.T) {
	done := make([]bool, 100)
	err := parallel.Guard(func() {
		parallel.For(4, len(done), func(i int) {
			if done[i] = true; i == 50 {
				panic("broken")
			}
		})
	})
	if err == nil || err.Error() != "panic: broken" || slices.Contains(done, false) {
		t.Errorf("got %v, with %v done", err, done)
	}
}

func TestRecentForgetsTheLeastRecentlyUsed(t *testing.T) {
	recent, computed := parallel.Recent[rune, rune]{Budget: 2}, ""
	for _, key := range "abacab" {
		recent.Get(key, 1, func() rune {
			computed += string(key)
			return key
		})
	}
	if computed != "abcb" {
		t.Errorf("computed %s", computed)
	}
}
