package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

// Selection is the rules that run, configured.
type Selection struct {
	Rules []rule.Rule
	// Severities holds the overrides, by rule ID.
	Severities map[string]finding.Severity
	// Options holds what each rule was configured with, by rule ID.
	Options map[string]json.RawMessage
}

// Select chooses among the available rules. preset overrules their defaults, and the layers overrule that.
// Within a layer a rule's ID beats its family, and disable beats enable.
func (m *Merged) Select(available []rule.Rule, preset map[string]bool) (*Selection, error) {
	on := map[string]bool{}
	known := map[string][]string{}
	for i := range available {
		id := available[i].ID
		if known[id] != nil {
			return nil, fmt.Errorf("two rules have the ID %s", id)
		}
		on[id] = available[i].OnByDefault(m.Profiles)
		for _, selector := range []string{id, finding.Family(id), finding.Family(id) + "/*", "*"} {
			known[selector] = append(known[selector], id)
		}
	}
	maps.Copy(on, preset)
	selection := &Selection{Severities: map[string]finding.Severity{}, Options: map[string]json.RawMessage{}}
	optionsFrom := map[string]*Config{}
	for _, layer := range m.Layers {
		if err := layer.checkSelectors(known); err != nil {
			return nil, err
		}
		for _, selector := range widestFirst(slices.Concat(layer.Enable, layer.Disable), known) {
			for _, id := range known[selector] {
				on[id] = !slices.Contains(layer.Disable, selector)
			}
		}
		for _, selector := range widestFirst(slices.Sorted(maps.Keys(layer.Rules)), known) {
			for _, id := range known[selector] {
				selection.Severities[id] = cmp.Or(finding.Severity(layer.Rules[selector].Severity), selection.Severities[id])
				if options := layer.Rules[selector].Options; len(options) > 0 {
					selection.Options[id], optionsFrom[id] = options, layer
				}
			}
		}
	}
	for i := range available {
		id := available[i].ID
		configured, err := available[i].Configure(selection.Options[id])
		if err != nil {
			return nil, optionsFrom[id].Errorf(finding.Path("rules").Key(id).Key("options"), "%s: %s", id, explainOptions(&available[i], err))
		}
		if on[id] {
			selection.Rules = append(selection.Rules, configured)
		}
	}
	if len(selection.Rules) == 0 {
		return nil, errors.New("every rule is disabled, so there is nothing to check")
	}
	return selection, nil
}

func widestFirst(selectors []string, known map[string][]string) []string {
	return slices.SortedStableFunc(slices.Values(selectors), func(a, b string) int { return cmp.Compare(len(known[b]), len(known[a])) })
}

func explainOptions(configured *rule.Rule, err error) string {
	message := strings.TrimPrefix(err.Error(), "json: ")
	if configured.Options == nil {
		return message
	}
	var names []string
	for _, option := range configured.Options.List() {
		names = append(names, option.Name)
	}
	return message + "; its options are " + words.List(names)
}

func (c *Config) checkSelectors(known map[string][]string) error {
	named := map[finding.Path]string{}
	for list, selectors := range map[finding.Path]List{"enable": c.Enable, "disable": c.Disable} {
		for i, selector := range selectors {
			named[list.Index(i)] = selector
		}
	}
	for selector := range c.Rules {
		named[finding.Path("rules").Key(selector)] = selector
	}
	for i, suppression := range c.Suppress {
		named[finding.Path("suppress").Index(i).Key("rule")] = suppression.Rule
	}
	for _, at := range slices.Sorted(maps.Keys(named)) {
		// Policies and external validators often come from another layer, which not every run has.
		if selector := named[at]; known[selector] == nil && (at.Within("enable") || !isAbsentFamily(selector, known)) {
			return c.Errorf(at, "%s", UnknownRule(selector, slices.Collect(maps.Keys(known))))
		}
	}
	return nil
}

func isAbsentFamily(selector string, known map[string][]string) bool {
	family := finding.Family(selector)
	return known[family] == nil && (family == "policy" || family == "external")
}

// UnknownRule words the error for a selector that names no rule, with the one that was likely meant.
func UnknownRule(selector string, known []string) string {
	slices.Sort(known)
	hint := words.Hint(selector, known)
	if index := slices.IndexFunc(known, func(id string) bool { return path.Base(id) == path.Base(selector) }); index >= 0 && path.Base(selector) != "*" {
		hint = fmt.Sprintf("; did you mean %q?", known[index])
	}
	return fmt.Sprintf("there is no rule or family %q%s", selector, cmp.Or(hint, "; `bundlevet rules` lists them"))
}
