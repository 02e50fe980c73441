package csv

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "csv/node-affinity",
		Impact:  finding.Advice,
		Summary: "A node selector or a required node affinity asks for labels that ordinary nodes lack.",
		Why:     "Such a term is usually left over from the author's own cluster. On other clusters the operator's pod stays Pending.",
		Remedy:  "Remove the term, or make it a preferred one. Administrators can place the operator through their Subscription's config.",
		Options: rule.WithOptions(affinityOptions{AllowedLabels: []string{}}, func(options affinityOptions) rule.Check {
			return rule.OnWorkload(options.check)
		}),
	})
}

type affinityOptions struct {
	AllowedLabels []string `json:"allowedLabels" description:"Node labels that your users' clusters are known to have."`
}

var (
	// anyValueLabels are on ordinary nodes with whatever value a workload may fairly ask for.
	anyValueLabels = []string{
		corev1.LabelArchStable, corev1.LabelOSStable, "beta.kubernetes.io/arch", "beta.kubernetes.io/os",
		"node-role.kubernetes.io/worker", "node.openshift.io/os_id",
	}
	// localValueLabels are on ordinary nodes too, but with values that belong to one cluster.
	localValueLabels = []string{corev1.LabelHostname, corev1.LabelTopologyZone, corev1.LabelTopologyRegion, corev1.LabelInstanceTypeStable}
)

func (o affinityOptions) metByOrdinaryNode(requirement corev1.NodeSelectorRequirement) bool {
	switch {
	case slices.Contains(anyValueLabels, requirement.Key), slices.Contains(o.AllowedLabels, requirement.Key):
		return true
	case requirement.Operator == corev1.NodeSelectorOpExists:
		return slices.Contains(localValueLabels, requirement.Key)
	case requirement.Operator == corev1.NodeSelectorOpDoesNotExist:
		return requirement.Key != corev1.LabelHostname
	default:
		return requirement.Operator == corev1.NodeSelectorOpNotIn
	}
}

func (o affinityOptions) check(p *rule.Pass, workload *olm.Workload) {
	if workload.Origin != olm.FromDeployment {
		return
	}
	selector := workload.Pod().NodeSelector
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		if o.metByOrdinaryNode(corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn}) {
			continue
		}
		at := workload.PodAt("nodeSelector").Key(key)
		at.OnKey = true
		fix := finding.Fix{Action: finding.Remove, Unsafe: true}
		if len(selector) == 1 {
			fix.Field = workload.PodAt("nodeSelector").Field
		}
		p.Reportf(at, "%s needs a node labelled %s=%s, and stays Pending on a cluster without one", workload, key, selector[key]).WithFix(fix)
	}
	if affinity := workload.Pod().Affinity; affinity != nil && affinity.NodeAffinity != nil && affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		o.checkTerms(p, workload, affinity)
	}
}

const requiredAffinity finding.Path = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"

// checkTerms reports an affinity none of whose alternatives an ordinary node meets, at the first obstacle.
func (o affinityOptions) checkTerms(p *rule.Pass, workload *olm.Workload, affinity *corev1.Affinity) {
	terms := affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	var obstacles []finding.Path
	var keys []string
	allUnmet := true
	for i, term := range terms {
		before := len(obstacles)
		for j, requirement := range slices.Concat(term.MatchExpressions, term.MatchFields) {
			written := finding.Path("matchExpressions").Index(j)
			if j >= len(term.MatchExpressions) {
				written = finding.Path("matchFields").Index(j - len(term.MatchExpressions))
			}
			if o.metByOrdinaryNode(requirement) {
				allUnmet = false
				continue
			}
			obstacles = append(obstacles, requiredAffinity.Key("nodeSelectorTerms").Index(i).Join(written))
			keys = append(keys, requirement.Key)
		}
		// An empty term matches no node, so it is no way out.
		if len(obstacles) == before && len(term.MatchExpressions)+len(term.MatchFields) > 0 {
			return
		}
	}
	if len(obstacles) == 0 {
		return
	}
	found := p.Reportf(workload.PodAt(obstacles[0].Key("key")), "%s requires the node label %s, and stays Pending on a cluster without it",
		workload, words.List(slices.Compact(slices.Sorted(slices.Values(keys)))))
	removal := obstacles[0]
	switch {
	case allUnmet:
		removal = outermostOnlyHolder(affinity)
	case len(terms[0].MatchExpressions)+len(terms[0].MatchFields) == 1:
		removal = requiredAffinity.Key("nodeSelectorTerms").Index(0)
	}
	found.WithFix(finding.Fix{Action: finding.Remove, Field: workload.PodAt(removal).Field, Unsafe: true})
}

// outermostOnlyHolder returns the widest field that holds the required node affinity and nothing else.
func outermostOnlyHolder(affinity *corev1.Affinity) finding.Path {
	switch {
	case len(affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution) > 0:
		return requiredAffinity
	case affinity.PodAffinity != nil || affinity.PodAntiAffinity != nil:
		return "affinity.nodeAffinity"
	default:
		return "affinity"
	}
}
