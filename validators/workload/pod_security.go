package workload

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	psaapi "k8s.io/pod-security-admission/api"
	psapolicy "k8s.io/pod-security-admission/policy"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
	"github.com/bundlevet/bundlevet/pkg/words"
	"github.com/bundlevet/bundlevet/validators/kubelinter"
)

func init() {
	rules.Add(rule.Rule{
		ID:         "workload/pod-security-baseline",
		Impact:     finding.Advice,
		Summary:    "A pod breaks the baseline Pod Security Standard.",
		Why:        "A namespace that enforces baseline or restricted refuses the pod. What a kube-linter check already reports is not repeated.",
		Remedy:     "Remove the setting, or document that the namespace must be labelled pod-security.kubernetes.io/enforce=privileged.",
		EnforcedBy: []rule.Profile{rule.Production},
		Check: rule.OnWorkload(func(p *rule.Pass, workload *olm.Workload) {
			for _, breach := range breaches(p, workload, psaapi.LevelBaseline) {
				p.Reportf(breach.at, "%s breaks the baseline Pod Security Standard: %s (%s)", workload, breach.ForbiddenReason, breach.ForbiddenDetail)
			}
		}),
	})
	rules.Add(rule.Rule{
		ID:         "workload/pod-security-restricted",
		Impact:     finding.Advice,
		Summary:    "A pod breaks the restricted Pod Security Standard.",
		Why:        "A namespace that enforces restricted refuses the pod. What a kube-linter check already reports is not repeated.",
		Remedy:     "Set runAsNonRoot and seccompProfile.type: RuntimeDefault on the pod, and allowPrivilegeEscalation: false and capabilities.drop: [ALL] on each container.",
		EnforcedBy: []rule.Profile{rule.Production},
		Check: rule.OnWorkload(func(p *rule.Pass, workload *olm.Workload) {
			found := breaches(p, workload, psaapi.LevelRestricted)
			var reasons, details []string
			for _, breach := range found {
				reasons, details = append(reasons, breach.ForbiddenReason), append(details, breach.ForbiddenDetail)
			}
			if len(found) > 0 {
				p.Reportf(found[0].at, "%s breaks the restricted Pod Security Standard: %s", workload, words.List(reasons)).
					Helpf("To comply: %s.", strings.Join(details, "; "))
			}
		}),
	})
}

// sameAsLinter lists the kube-linter checks that report what a Pod Security check does.
var sameAsLinter = map[psapolicy.CheckID][]string{
	"allowPrivilegeEscalation": {"privilege-escalation-container"},
	"hostNamespaces":           {"host-ipc", "host-network", "host-pid"},
	"hostPathVolumes":          {"docker-sock", "sensitive-host-mounts", "writable-host-mount"},
	"privileged":               {"privileged-container"},
	"procMount":                {"unsafe-proc-mount"},
	"runAsNonRoot":             {"run-as-non-root"},
	"runAsUser":                {"run-as-non-root"},
	"sysctls":                  {"unsafe-sysctls"},
}

// podFields lists the checks whose cause is in the pod spec, not in a container's securityContext.
var podFields = map[psapolicy.CheckID]finding.Path{
	"hostPathVolumes": "volumes", "restrictedVolumes": "volumes", "sysctls": "securityContext.sysctls",
}

var securityChecks = sync.OnceValue(psapolicy.DefaultChecks)

type breach struct {
	psapolicy.CheckResult
	at finding.Location
}

func breaches(p *rule.Pass, workload *olm.Workload, level psaapi.Level) []breach {
	release := psaapi.MajorMinorVersion(1, int(p.Target.Release))
	var found []breach
	for _, check := range securityChecks() {
		// Versions are in ascending order, and the last that the release has is the one in force.
		current := slices.IndexFunc(check.Versions, func(version psapolicy.VersionedCheck) bool { return release.Older(version.MinimumVersion) })
		if current < 0 {
			current = len(check.Versions)
		}
		if check.Level != level || current == 0 {
			continue
		}
		result := check.Versions[current-1].CheckPod(&workload.Template.ObjectMeta, workload.Pod())
		if result.Allowed {
			continue
		}
		// Under production these are errors, which a kube-linter warning cannot stand in for.
		repeated := !p.Under(rule.Production) && slices.ContainsFunc(sameAsLinter[check.ID], func(name string) bool { return kubelinter.Reports(p, workload, name) })
		if !repeated {
			found = append(found, breach{result, causeOf(workload, check.ID, result.ForbiddenDetail)})
		}
	}
	return found
}

func causeOf(workload *olm.Workload, check psapolicy.CheckID, detail string) finding.Location {
	if written, known := podFields[check]; known {
		return workload.PodAt(written)
	}
	if check == "hostNamespaces" {
		key, _, _ := strings.Cut(detail, "=")
		return workload.PodAt(finding.Path(key))
	}
	for container := range workload.Containers() {
		if strings.Contains(detail, strconv.Quote(container.Name)) {
			if check == "hostPorts" {
				return workload.PodAt(container.Field.Key("ports"))
			}
			return workload.PodAt(container.Field.Key("securityContext"))
		}
	}
	return workload.PodAt("securityContext")
}
