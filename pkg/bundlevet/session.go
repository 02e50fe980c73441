package bundlevet

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/cache"
	"github.com/bundlevet/bundlevet/pkg/config"
	"github.com/bundlevet/bundlevet/pkg/engine"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/policy"
	"github.com/bundlevet/bundlevet/pkg/source"
	"github.com/bundlevet/bundlevet/pkg/suppress"
	"github.com/bundlevet/bundlevet/validators/kubelinter"
)

// configFiles names the files that apply to an input. Inputs with the same ones share a session.
type configFiles struct{ own, kubeLinter string }

// session is one configuration, ready to use.
type session struct {
	settings  *config.Merged
	selection *config.Selection
	engine    *engine.Engine
	opener    *source.Opener
	// results is nil if results are not cached. key identifies what they depend on, besides their inputs.
	results *cache.Cache
	key     cache.Key

	linter       *kubelinter.Config
	linterObject *manifest.Object
}

// sessionFor returns the session for inputs in a folder.
func (v *Validator) sessionFor(ctx context.Context, folder string) (*session, error) {
	var files configFiles
	if v.options.FindConfig {
		var ownErr, linterErr error
		files.own, ownErr = config.Find(folder, config.FileNames)
		files.kubeLinter, linterErr = config.Find(folder, config.KubeLinterFileNames)
		if err := cmp.Or(ownErr, linterErr); err != nil {
			return nil, source.Usagef("%w", err)
		}
	}
	made := v.sessions.Get(files, func() outcome[*session] {
		s := &session{}
		if err := s.configure(files, v.options.Settings); err != nil {
			return outcome[*session]{err: source.Usagef("%w", err)}
		}
		return outcome[*session]{s, s.prepare(ctx, v)}
	})
	return made.value, made.err
}

// configure reads the files, and merges them with the other layers.
func (s *session) configure(files configFiles, layers config.Layers) (err error) {
	if s.settings, err = layers.Merge(); err != nil {
		return err
	}
	if name := cmp.Or(s.settings.File, files.own); name != "" {
		object, err := config.ReadDocument(name)
		switch {
		case err != nil:
			return err
		case object == nil:
		case s.settings.File != "" && kubelinter.IsConfig(object):
			files.kubeLinter = name
		default:
			fromFile, err := config.FromDocument(object, s.settings.File != "")
			if err != nil {
				return err
			}
			if s.settings, err = slices.Concat(config.Layers{fromFile}, layers).Merge(); err != nil {
				return err
			}
		}
	}
	s.linter = &kubelinter.Config{}
	if name := cmp.Or(s.settings.KubeLinterConfig, files.kubeLinter); name != "" {
		if s.linterObject, err = config.ReadDocument(name); err == nil && s.linterObject != nil {
			s.linter, err = kubelinter.ReadConfig(s.linterObject)
		}
	}
	return err
}

// prepare gathers the rules, and opens the cache.
func (s *session) prepare(ctx context.Context, v *Validator) error {
	s.opener = &source.Opener{Offline: config.IsSet(s.settings.Offline), Stdin: v.options.Stdin}
	if v.options.Cache && !config.IsSet(s.settings.NoCache) {
		s.opener.Cache = cache.Open(s.settings.CacheDir, cache.DefaultLimit)
	}
	for i := range v.options.Rules {
		if err := v.options.Rules[i].Validate(); err != nil {
			return source.Usagef("%w", err)
		}
	}
	policies, err := policy.Load(ctx, s.opener, s.settings.Policy, v.abort)
	if err != nil {
		return err
	}
	available := slices.Concat(Rules(), v.options.Rules, s.linter.Rules, policies.Rules)
	for _, programs := range s.settings.External {
		for _, program := range filepath.SplitList(programs) {
			external, err := policy.External(program, s.settings.ExternalTimeout)
			if err != nil {
				return err
			}
			available = append(available, external)
		}
	}
	if s.selection, err = s.settings.Select(available, s.linter.On); err != nil {
		return source.Usagef("%w", err)
	}
	s.engine = engine.New(s.selection.Rules, engine.Settings{Release: s.settings.Release, OLM: olm.Version(s.settings.OLM), Profiles: s.settings.Profiles})
	s.key = s.settingsKey(policies.Digest)
	// What another program or a caller's own rule says can change without our knowing.
	if s.opener.Cache != nil && len(s.settings.External) == 0 && len(v.options.Rules) == 0 {
		if build, err := cache.Build(); err == nil {
			s.results, s.key = s.opener.Cache, cache.KeyOf(s.key, build)
		}
	}
	return nil
}

// settingsKey identifies the settings that findings depend on. Suppressions come after the cache.
func (s *session) settingsKey(policies cache.Key) cache.Key {
	var linterConfig []byte
	if s.linterObject != nil {
		linterConfig = s.linterObject.JSON
	}
	// operator-sdk's categories validator reads this file, and says so itself if it cannot.
	var categories []byte
	if name := os.Getenv("OPERATOR_BUNDLE_CATEGORIES"); name != "" {
		categories, _ = config.ReadBytes(name, bundle.BundleLimits.FileBytes)
		categories = append(categories, name...)
	}
	return cache.KeyOf(strings.Join(s.ruleIDs(), " "), s.selection.Options, s.engine.Settings, policies, string(linterConfig), string(categories))
}

func (s *session) ruleIDs() []string {
	var ids []string
	for i := range s.selection.Rules {
		ids = append(ids, s.selection.Rules[i].ID)
	}
	return ids
}

// filter applies the suppressions, then the baseline. It returns the filter, for its unused entries.
func (s *session) filter(results []*finding.Result, partial bool, applies func(id string) bool) (*suppress.Filter, error) {
	running := slices.DeleteFunc(s.ruleIDs(), func(id string) bool { return !s.engine.Enabled(id) || !applies(id) })
	filter := suppress.NewFilter(s.settings, s.selection.Severities, running)
	for _, glob := range s.linter.IgnorePaths {
		filter.IgnorePath(kubelinter.Family, filepath.Dir(s.linterObject.File), glob)
	}
	finished := true
	for _, result := range results {
		filter.Apply(result)
		finished = finished && len(result.Failures) == 0
	}
	update := config.IsSet(s.settings.UpdateBaseline)
	if s.settings.Baseline == "" {
		if update {
			return nil, source.Usagef("--update-baseline needs a file: give --baseline, or set baseline in %s", config.FileName)
		}
		return filter, nil
	}
	baseline, err := suppress.ReadBaseline(s.settings.Baseline, update)
	if err != nil {
		return nil, source.Usagef("%w", err)
	}
	// A run that did not finish would drop the findings that it did not get to.
	if update && finished {
		baseline.Update(results, partial)
		if err := baseline.Write(s.settings.Baseline); err != nil {
			return nil, err
		}
	}
	baseline.Apply(results)
	return filter, nil
}

// Fails reports whether a result has a finding at or above a --fail-on setting.
func Fails(result *finding.Result, failOn string) bool {
	return slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Severity.Reaches(failOn) })
}
