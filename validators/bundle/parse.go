package bundle

import (
	"bytes"
	"path"
	"slices"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "bundle/parse",
		Impact:  finding.Install,
		Summary: "A file is not valid YAML or JSON, as Kubernetes reads them.",
		Why:     "OLM v0 and opm drop such a file without a word, and OLM v1 and kubectl refuse it. operator-sdk stops before it runs any plugin, so use `bundlevet check` to see these.",
		Remedy:  "Correct the syntax at this line.",
		Check:   rule.OnInput(checkParse),
	})
}

func checkParse(p *rule.Pass, b *bundle.Bundle) {
	for _, file := range slices.Concat(b.Manifests, readMetadata(b)) {
		for _, document := range file.Documents {
			if problem := document.Problem; problem != nil && !problem.PastLimit {
				found := p.Reportf(problem.At(file.Name), "%s", problem.Message).Helpf("%s", problem.Remedy)
				if !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(file.Name)) && !bytes.Contains(file.Data, []byte("apiVersion")) && b.Form != bundle.Plain {
					found.As(dropped(p, false)).Helpf("Move the file out of %s/, if it is not a manifest.", path.Dir(file.Name))
				}
			}
		}
	}
}
