package workload

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

func init() {
	rules.Add(rule.Rule{
		ID:      "workload/missing-reference",
		Impact:  finding.Advice,
		Summary: "The operator's pod needs a Secret, ConfigMap or PriorityClass that the bundle does not create.",
		Why:     "The pod does not start until someone creates it. The usual case is cert-manager's webhook-server-cert, which OLM does not provide.",
		Remedy:  "Ship the object, mark the reference optional, or document that users must create it. For a certificate, describe the webhook in the CSV and OLM mounts one.",
		Options: rule.WithOptions(referenceOptions{Provided: []string{}}, func(options referenceOptions) rule.Check { return rule.OnWorkload(options.check) }),
	})
}

type referenceOptions struct {
	Provided []string `json:"provided" description:"Names of the Secrets, ConfigMaps and PriorityClasses that your users create."`
}

// everywhere lists what a cluster provides by itself.
var everywhere = []string{"kube-root-ca.crt", "openshift-service-ca.crt", "system-cluster-critical", "system-node-critical", "openshift-user-critical"}

type reference struct {
	kind, name string
	optional   *bool
	field      finding.Path
}

func (o referenceOptions) check(p *rule.Pass, workload *olm.Workload) {
	if workload.Origin != olm.FromDeployment || p.Bundle.Incomplete() {
		return
	}
	in := p.Installation()
	settled := map[string]bool{}
	for _, service := range olm.OfType[*corev1.Service](in) {
		for _, stage := range []string{"alpha", "beta"} {
			settled["Secret/"+service.Value.Annotations["service."+stage+".openshift.io/serving-cert-secret-name"]] = true
		}
	}
	for _, needed := range referencesOf(workload) {
		key := needed.kind + "/" + needed.name
		if needed.name == "" || needed.optional != nil && *needed.optional || settled[key] || in.Find(needed.kind, olm.Namespace, needed.name) != nil ||
			slices.Contains(everywhere, needed.name) || slices.Contains(o.Provided, needed.name) {
			continue
		}
		settled[key] = true
		p.Reportf(workload.PodAt(needed.field), "%s cannot start without %s %s, which the bundle does not create", workload, needed.kind, needed.name)
	}
}

func referencesOf(workload *olm.Workload) []reference {
	references := []reference{{"PriorityClass", workload.Pod().PriorityClassName, nil, "priorityClassName"}}
	mounted := map[string]bool{}
	for container := range workload.Containers() {
		references = append(references, environmentReferences(container)...)
		for _, mount := range container.VolumeMounts {
			mounted[mount.Name] = true
		}
	}
	// The kubelet passes over a volume that nothing mounts, such as one whose mount OLM has replaced.
	for i, volume := range workload.Pod().Volumes {
		if mounted[volume.Name] {
			references = append(references, volumeReferences(volume, finding.Path("volumes").Index(i))...)
		}
	}
	return references
}

func environmentReferences(container olm.Container) []reference {
	var references []reference
	for i, env := range container.Env {
		written := container.Field.Key("env").Index(i).Key("valueFrom")
		if from := env.ValueFrom; from != nil && from.SecretKeyRef != nil {
			references = append(references, reference{"Secret", from.SecretKeyRef.Name, from.SecretKeyRef.Optional, written.Join("secretKeyRef.name")})
		} else if from != nil && from.ConfigMapKeyRef != nil {
			references = append(references, reference{"ConfigMap", from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional, written.Join("configMapKeyRef.name")})
		}
	}
	for i, from := range container.EnvFrom {
		written := container.Field.Key("envFrom").Index(i)
		if from.SecretRef != nil {
			references = append(references, reference{"Secret", from.SecretRef.Name, from.SecretRef.Optional, written.Join("secretRef.name")})
		} else if from.ConfigMapRef != nil {
			references = append(references, reference{"ConfigMap", from.ConfigMapRef.Name, from.ConfigMapRef.Optional, written.Join("configMapRef.name")})
		}
	}
	return references
}

func volumeReferences(volume corev1.Volume, written finding.Path) []reference {
	var references []reference
	switch {
	case volume.Secret != nil:
		references = append(references, reference{"Secret", volume.Secret.SecretName, volume.Secret.Optional, written.Join("secret.secretName")})
	case volume.ConfigMap != nil:
		references = append(references, reference{"ConfigMap", volume.ConfigMap.Name, volume.ConfigMap.Optional, written.Join("configMap.name")})
	case volume.Projected != nil:
		for i, part := range volume.Projected.Sources {
			at := written.Join("projected.sources").Index(i)
			if part.Secret != nil {
				references = append(references, reference{"Secret", part.Secret.Name, part.Secret.Optional, at.Join("secret.name")})
			} else if part.ConfigMap != nil {
				references = append(references, reference{"ConfigMap", part.ConfigMap.Name, part.ConfigMap.Optional, at.Join("configMap.name")})
			}
		}
	}
	return references
}
