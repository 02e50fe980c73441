package kubelinter

import (
	"github.com/bundlevet/bundlevet/pkg/finding"
)

// guide is what bundlevet adds to a check, whose own findings have no place.
type guide struct {
	// field is where the fault is written. It is relative to the container that the message names if it
	// starts with "container", to the pod spec if it starts with "pod", and otherwise to the object.
	field           finding.Path
	summary, remedy string
}

var guides = map[string]guide{
	"access-to-create-pods":                  {"roleRef", "A binding lets its subjects create pods.", "Grant this only where it is needed: whoever creates pods can use any account in the namespace."},
	"access-to-secrets":                      {"roleRef", "A binding gives access to Secrets.", "Grant this only where it is needed, and limit it with resourceNames."},
	"cluster-admin-role-binding":             {"roleRef.name", "A binding grants cluster-admin.", "Bind a role that has only the rules that are needed."},
	"dangling-horizontalpodautoscaler":       {"spec.scaleTargetRef", "An autoscaler's target does not exist.", "Correct scaleTargetRef."},
	"dangling-ingress":                       {"spec.rules", "An Ingress routes to a Service that does not exist.", "Correct the backend's name and port."},
	"dangling-networkpolicy":                 {"spec.podSelector", "A NetworkPolicy selects no pod.", "Make podSelector match a pod template's labels."},
	"dangling-networkpolicypeer-podselector": {"spec", "A NetworkPolicy's peer selects no pod.", "Make the peer's podSelector match a pod template's labels."},
	"dangling-service":                       {"spec.selector", "A Service selects no pod.", "Make the selector match a pod template's labels."},
	"default-service-account":                {"pod.serviceAccountName", "A pod runs as the default ServiceAccount.", "Give it an account of its own."},
	"deprecated-service-account-field":       {"pod.serviceAccount", "A pod uses the deprecated serviceAccount field.", "Use serviceAccountName."},
	"dnsconfig-options":                      {"pod.dnsConfig", "A pod does not set the ndots DNS option to 2.", "Add the option to dnsConfig."},
	"docker-sock":                            {"container.volumeMounts", "A container mounts Docker's socket.", "Remove the mount, which gives control of the node."},
	"drop-net-raw-capability":                {"container.securityContext.capabilities", "A container keeps the NET_RAW capability.", "Set capabilities.drop to [ALL]."},
	"duplicate-env-var":                      {"container.env", "A container sets a variable twice.", "Keep one of the two."},
	"env-var-secret":                         {"container.env", "A variable that is named like a secret has a literal value.", "Mount the value from a Secret."},
	"exposed-services":                       {"spec.type", "A Service is a NodePort or a LoadBalancer.", "Use ClusterIP, with an Ingress or a Route."},
	"host-ipc":                               {"pod.hostIPC", "A pod shares the node's IPC namespace.", "Remove hostIPC."},
	"host-network":                           {"pod.hostNetwork", "A pod shares the node's network.", "Remove hostNetwork."},
	"host-pid":                               {"pod.hostPID", "A pod shares the node's processes.", "Remove hostPID."},
	"hpa-minimum-three-replicas":             {"spec.minReplicas", "An autoscaler may go below three replicas.", "Raise minReplicas."},
	"invalid-target-ports":                   {"container.ports", "A port's name or number is malformed.", "Use a number from 1 to 65535, or a name of at most 15 lower-case characters."},
	"latest-tag":                             {"container.image", "An image has the tag latest, or none.", "Pin the image to a version or a digest."},
	"minimum-three-replicas":                 {"spec.replicas", "A workload has fewer than three replicas.", "Raise spec.replicas."},
	"mismatching-selector":                   {"spec.selector", "A workload's selector does not match its pods.", "Give the pod template every label that the selector asks for."},
	"no-anti-affinity":                       {"pod.affinity", "A workload's replicas may all land on one node.", "Add a pod anti-affinity or a topology spread constraint."},
	"no-extensions-v1beta":                   {"apiVersion", "An object uses extensions/v1beta1.", "Move it to a current apiVersion."},
	"no-liveness-probe":                      {"container.livenessProbe", "A container has no liveness probe.", "Add a livenessProbe."},
	"no-node-affinity":                       {"pod.affinity", "A pod has no node affinity.", "Add one, for instance on kubernetes.io/arch."},
	"no-read-only-root-fs":                   {"container.securityContext.readOnlyRootFilesystem", "A container can write to its root file system.", "Set readOnlyRootFilesystem: true, and mount an emptyDir where it writes."},
	"no-readiness-probe":                     {"container.readinessProbe", "A container has no readiness probe.", "Add a readinessProbe."},
	"no-rolling-update-strategy":             {"spec.strategy.type", "A workload is not updated by rolling.", "Use the RollingUpdate strategy."},
	"non-existent-service-account":           {"pod.serviceAccountName", "A pod's ServiceAccount does not exist.", "Use an account that exists. In a bundle, name it in the CSV's permissions."},
	"non-isolated-pod":                       {"template.metadata.labels", "No NetworkPolicy selects a workload's pods.", "Add a NetworkPolicy that selects these pods, or have the operator create one."},
	"pdb-max-unavailable":                    {"spec.maxUnavailable", "A PodDisruptionBudget allows no pod to be unavailable.", "Set maxUnavailable to 1 or more, so that nodes can be drained."},
	"pdb-min-available":                      {"spec.minAvailable", "A PodDisruptionBudget needs every replica.", "Lower minAvailable, or run more replicas, so that nodes can be drained."},
	"privilege-escalation-container":         {"container.securityContext.allowPrivilegeEscalation", "A container can gain privileges.", "Set allowPrivilegeEscalation: false, and drop privileged and SYS_ADMIN."},
	"privileged-container":                   {"container.securityContext.privileged", "A container is privileged.", "Remove privileged, and add only the capabilities that are needed."},
	"privileged-ports":                       {"container.ports", "A container listens on a port below 1024.", "Use a higher port, and let the Service map it."},
	"read-secret-from-env-var":               {"container.env", "A container reads a Secret through its environment.", "Mount the Secret as a file."},
	"required-annotation-email":              {"metadata.annotations", "A workload has no email annotation.", "Add the annotation, with its owners' address."},
	"required-label-owner":                   {"metadata.labels", "A workload has no owner label.", "Add the label."},
	"run-as-non-root":                        {"container.securityContext", "A container may run as root.", "Set runAsNonRoot: true in the pod's or the container's securityContext, and no user or group 0."},
	"sensitive-host-mounts":                  {"container.volumeMounts", "A container mounts a system folder of the node.", "Remove the hostPath volume."},
	"ssh-port":                               {"container.ports", "A container exposes port 22.", "Remove the port, and use kubectl exec."},
	"unsafe-proc-mount":                      {"container.securityContext.procMount", "A container has an unmasked /proc.", "Remove procMount."},
	"unsafe-sysctls":                         {"pod.securityContext.sysctls", "A pod sets a sysctl that affects the whole node.", "Remove the sysctl."},
	"unset-cpu-requirements":                 {"container.resources.requests.cpu", "A container requests no CPU.", "Set resources.requests.cpu."},
	"unset-memory-requirements":              {"container.resources.limits.memory", "A container has no memory limit.", "Set resources.limits.memory."},
	"use-namespace":                          {"metadata.namespace", "An object is in the default namespace.", "Give it a namespace of its own."},
	"wildcard-in-rules":                      {"rules", "A role uses a wildcard.", "Name the resources and verbs."},
	"writable-host-mount":                    {"container.volumeMounts", "A container can write to a folder of the node.", "Mount it with readOnly: true."},
}
