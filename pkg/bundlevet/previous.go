package bundlevet

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/engine"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// previous is the input that others upgrade from.
type previous struct {
	*source.Input
	key     cache.Key
	upgrade func() *rule.Upgrade
}

// openPrevious reads the input that the settings name as previous. It is nil if they name none.
func openPrevious(ctx context.Context, s *session, pool *manifest.Pool, jobs int) outcome[*previous] {
	if s.settings.Previous == "" {
		return outcome[*previous]{}
	}
	input, err := s.opener.Find(s.settings.Previous)
	if err != nil {
		return outcome[*previous]{err: fmt.Errorf("--previous: %w", err)}
	}
	contents, err := input.Read(ctx)
	if err != nil {
		return outcome[*previous]{err: fmt.Errorf("--previous: %w", err)}
	}
	// With no CSV there is nothing to compare, which must not look like a sound upgrade.
	if input.Form != bundle.Plain && contents.ParseHeader().CSV == nil {
		return outcome[*previous]{err: source.Usagef("--previous: %s has no readable CSV; run `bundlevet check` on it to see why", input.Path)}
	}
	folder := cmp.Or(input.Root, input.Path)
	return outcome[*previous]{value: &previous{Input: input, key: cache.KeyOf(contents.Digest(), input.Path, folder), upgrade: sync.OnceValue(func() *rule.Upgrade {
		old := contents.Parse(bundle.ParseOptions{Jobs: jobs, Pool: pool})
		from := &rule.Predecessor{
			Name: input.Path, Path: folder, Via: finding.ViaReplaces, Footprint: olm.FootprintOf(old, s.engine.OLM),
			Locate: func(at *finding.Location) { engine.Locate(old, at) },
		}
		if old.CSV != nil {
			from.Name = old.CSV.Name
		}
		upgrade := &rule.Upgrade{From: []*rule.Predecessor{from}, Nearest: old}
		if old.Incomplete() || old.CSV == nil && len(old.Objects) == 0 {
			upgrade.Gaps = []string{"the previous input could not be read whole"}
		}
		return upgrade
	})}}
}
