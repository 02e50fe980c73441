package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bundlevet/bundlevet/pkg/bundlevet"
	"github.com/bundlevet/bundlevet/pkg/ruledoc"
)

const introduction = `# Rules

<!-- Generated from the rules and their tests by "make generate". -->

"bundlevet rules" lists the rules, and "bundlevet explain RULE" prints an entry of this page.
A rule has a usual impact; one finding may have another, when the same fault does less or more harm.

| Impact | Meaning | Severity |
|---|---|---|
| install | The API server or OLM refuses it, never finishes, or silently drops part of it. | error |
| upgrade | The same, coming from the bundle that this one replaces. | error |
| publish | It installs, but operator-sdk, opm, a chosen profile or a policy refuses it. | error |
| advice | Bad practice, or a failure that depends on the cluster. | warning |

`

func reference(examples map[string]ruledoc.Example) string {
	var index, entries strings.Builder
	family := ""
	for _, each := range bundlevet.Rules() {
		doc, example := ruledoc.Of(each), examples[each.ID]
		if own, _, _ := strings.Cut(doc.ID, "/"); own != family {
			family = own
			fmt.Fprintf(&index, " [%s](#%[1]s)", family)
			fmt.Fprintf(&entries, "\n## %s\n", family)
		}
		fmt.Fprintf(&entries, "\n### %s\n\n%s %s\n\nRemedy: %s\n\nImpact: %s. Runs: %s.\n", doc.ID, asText(doc.Summary), asText(doc.Why), asText(doc.Remedy), doc.Impact, doc.Runs)
		for _, option := range doc.Options {
			fmt.Fprintf(&entries, "\nOption `%s` (default `%s`): %s\n", option.Name, option.Default, option.Description)
		}
		fmt.Fprintf(&entries, "\n```text\n%s\n```\n", strings.TrimSpace(example.Bad+"\n=> "+example.Reported))
	}
	return regexp.MustCompile(`"(\w[^"]+)"`).ReplaceAllString(introduction, "`$1`") + "Families:" + index.String() + "\n" + entries.String()
}

// asText keeps a placeholder such as <version> from being read as a tag, outside code.
func asText(sentence string) string {
	parts := strings.Split(sentence, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ReplaceAll(parts[i], "<", "&lt;")
	}
	return strings.Join(parts, "`")
}
