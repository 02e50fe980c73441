package workload

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/probe-port",
		Impact:  finding.Install,
		Summary: "A probe names a port that its container does not declare.",
		Why:     "The kubelet cannot run the probe. A pod whose readiness or startup probe never passes is never ready, and a liveness probe silently does nothing. A port given by number need not be declared.",
		Remedy:  "Declare a port of that name in the container, or give the number.",
		Check:   rule.OnWorkload(checkProbePorts),
	})
}

func checkProbePorts(p *rule.Pass, workload *olm.Workload) {
	for container := range workload.Containers() {
		for name, probe := range container.Probes() {
			var (
				port    intstr.IntOrString
				handler string
			)
			switch {
			case probe.HTTPGet != nil:
				port, handler = probe.HTTPGet.Port, "httpGet"
			case probe.TCPSocket != nil:
				port, handler = probe.TCPSocket.Port, "tcpSocket"
			}
			// The API server itself refuses a malformed name.
			if port.Type != intstr.String || len(validation.IsValidPortName(port.StrVal)) > 0 ||
				slices.ContainsFunc(container.Ports, func(declared corev1.ContainerPort) bool { return declared.Name == port.StrVal }) {
				continue
			}
			found := p.Reportf(workload.PodAt(container.Field.Key(name).Key(handler).Key("port")), "the %s of container %s uses the port named %q, which it does not declare",
				name, container.Name, port.StrVal)
			if name == "livenessProbe" {
				found.Impact = finding.Advice
			}
		}
	}
}
