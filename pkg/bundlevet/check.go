package bundlevet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/engine"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/parallel"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/source"
)

// task is one input being checked.
type task struct {
	*source.Input
	session  *session
	contents *bundle.Contents
	err      error
	result   finding.Result
}

// batch is the inputs of one call.
type batch struct {
	tasks []*task
	pool  *manifest.Pool
	// jobsEach is how many goroutines one input may use.
	jobsEach int

	// plain holds the plain manifests, which are each other's context along with the CRDs of the settings.
	plain       []*task
	crds        []*bundle.Contents
	definitions []*bundle.Bundle
	parsed      func() map[*task]*bundle.Bundle
	together    cache.Key

	previous parallel.Memo[*session, outcome[*previous]]
}

// CheckInputs checks inputs that are already found.
func (v *Validator) CheckInputs(ctx context.Context, inputs ...*source.Input) (*Outcome, error) {
	const poolBytes = 24 << 20
	if len(inputs) == 0 {
		return nil, source.Usagef("there is nothing to check")
	}
	ctx, done := v.watch(ctx)
	defer done()
	b := &batch{pool: manifest.NewPool(poolBytes)}
	for _, input := range inputs {
		found, err := v.sessionFor(ctx, cmp.Or(input.Folder(), "."))
		if err != nil {
			return nil, err
		}
		b.tasks = append(b.tasks, &task{Input: input, session: found})
	}
	jobs := b.tasks[0].session.settings.Jobs
	b.jobsEach = max(1, jobs/len(inputs))
	if err := b.readPlain(ctx, jobs); err != nil {
		return nil, err
	}
	parallel.For(jobs, len(b.tasks), func(i int) {
		each := b.tasks[i]
		if crash := parallel.Guard(func() { each.err = cmp.Or(each.err, ctx.Err(), b.check(ctx, each)) }); crash != nil {
			each.err = fmt.Errorf("bundlevet crashed: %w", crash)
		}
	})
	if err := cmp.Or(context.Cause(v.aborted), ctx.Err()); err != nil {
		return nil, err
	}
	return b.conclude()
}

func (b *batch) readPlain(ctx context.Context, jobs int) error {
	for _, each := range b.tasks {
		if each.Form != bundle.Plain {
			continue
		}
		if each.contents, each.err = each.Read(ctx); each.err == nil {
			b.plain, b.together = append(b.plain, each), cache.KeyOf(b.together, each.contents.Digest())
		}
	}
	if len(b.plain) == 0 {
		return nil
	}
	for _, name := range b.plain[0].session.settings.CRDs {
		contents, err := source.ReadManifests(name)
		if err != nil {
			return source.Usagef("--crds: %w", err)
		}
		b.crds, b.together = append(b.crds, contents), cache.KeyOf(b.together, "crds", contents.Digest())
	}
	b.parsed = sync.OnceValue(func() map[*task]*bundle.Bundle { return b.parsePlain(jobs) })
	return b.checkCRDSources(jobs)
}

// checkCRDSources refuses a --crds that supplies nothing, or is partly unreadable: resources would silently go unchecked.
func (b *batch) checkCRDSources(jobs int) error {
	for i, contents := range b.crds {
		name, parsed := b.plain[0].session.settings.CRDs[i], contents.Parse(bundle.ParseOptions{Jobs: jobs, Pool: b.pool})
		for _, file := range parsed.Manifests {
			for _, document := range file.Documents {
				if document.Problem != nil {
					return source.Usagef("--crds %s: %s:%d: %s", name, file.Name, document.Problem.Line, document.Problem.Message)
				}
			}
		}
		if len(parsed.Unread) > 0 {
			return source.Usagef("--crds %s: %s: %s", name, parsed.Unread[0].Name, parsed.Unread[0].Reason)
		}
		if len(parsed.CRDs) == 0 {
			return source.Usagef("--crds %s holds no CustomResourceDefinition", name)
		}
		b.definitions = append(b.definitions, &bundle.Bundle{CRDs: parsed.CRDs})
	}
	return nil
}

func (b *batch) parsePlain(jobs int) map[*task]*bundle.Bundle {
	inputs := make([]*bundle.Bundle, len(b.plain))
	parallel.For(jobs, len(inputs), func(i int) { inputs[i] = engine.Parse(b.plain[i].contents, b.pool, b.jobsEach) })
	parsed := map[*task]*bundle.Bundle{}
	var together *bundle.Bundle
	if len(inputs)+len(b.definitions) > 1 {
		together = bundle.Join(slices.Concat(inputs, b.definitions)...)
	}
	for i, each := range b.plain {
		inputs[i].Context, parsed[each] = together, inputs[i]
	}
	return parsed
}

func (b *batch) check(ctx context.Context, t *task) (err error) {
	s := t.session
	if t.err != nil || ctx.Err() != nil {
		return nil //nolint:nilerr // The task and the context each report their own.
	}
	if inPackage(t) {
		return checkInPackage(ctx, t)
	}
	contents, key := t.contents, cache.KeyOf(s.key, "input", b.together)
	if t.Form != bundle.Plain {
		if contents, err = t.Read(ctx); err != nil {
			return err
		}
		key = cache.KeyOf(s.key, "input")
	}
	before := b.previous.Get(s, func() outcome[*previous] { return openPrevious(ctx, s, b.pool, b.jobsEach) })
	if before.err != nil {
		return before.err
	}
	if before.value != nil {
		if key = cache.KeyOf(key, before.value.key); (before.value.Form == bundle.Plain) != (t.Form == bundle.Plain) {
			return source.Usagef("--previous and %s must both be bundles, or both be plain manifests", t.Path)
		}
	}
	t.result = cache.Remember(s.results, cache.KeyOf(key, contents.Digest()), func() (finding.Result, bool) {
		subject := rule.Subject{Folder: t.Folder()}
		parallel.For(b.jobsEach, 2, func(part int) {
			switch {
			case part == 0 && t.Form == bundle.Plain:
				subject.Bundle = b.parsed()[t]
			case part == 0:
				subject.Bundle = engine.Parse(contents, b.pool, b.jobsEach)
			case before.value != nil:
				subject.Upgrade = before.value.upgrade()
			}
		})
		result := s.engine.Check(subject, b.jobsEach)
		return result, len(result.Failures) == 0
	})
	return nil
}

// conclude filters the results, session by session.
func (b *batch) conclude() (*Outcome, error) {
	var sessions []*session
	bySession := map[*session][]*finding.Result{}
	for _, each := range b.tasks {
		if source.IsUsage(each.err) {
			return nil, each.err
		}
		result := &each.result
		if each.err != nil {
			*result = finding.Result{Kind: finding.KindBundle, Failures: []finding.Failure{{Message: each.err.Error()}}}
		}
		result.Path, result.Root = each.Path, each.Root
		for i := range result.Findings {
			if !each.OnDisk {
				result.Findings[i].Fix = nil
			}
		}
		if bySession[each.session] == nil {
			sessions = append(sessions, each.session)
		}
		bySession[each.session] = append(bySession[each.session], result)
	}
	checked := &Outcome{Settings: sessions[0].settings}
	for _, s := range sessions {
		results := bySession[s]
		filter, err := s.filter(results, false, s.appliesToInputs)
		if err != nil {
			return nil, err
		}
		results[0].Findings = append(results[0].Findings, filter.Unused(results[0].Folder(), false)...)
		for _, result := range results {
			result.Tidy()
			checked.Failed = checked.Failed || Fails(result, s.settings.FailOn)
		}
		checked.Rules = append(checked.Rules, s.selection.Rules...)
	}
	var results []finding.Result
	for _, each := range b.tasks {
		results = append(results, each.result)
	}
	checked.Report = finding.NewReport(results)
	return checked, nil
}

// appliesToInputs reports whether a rule runs on a bundle alone, as opposed to a catalog's package.
func (s *session) appliesToInputs(id string) bool {
	return slices.ContainsFunc(s.selection.Rules, func(r rule.Rule) bool { return r.ID == id && r.Check.Scope() == rule.InputScope })
}
