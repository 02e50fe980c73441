package olm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
)

// DefaultWebhookPort is what a webhook's containerPort means when it is left out.
const DefaultWebhookPort = 443

// WebhookPorts returns the port of a webhook's Service, and the pod's port that it forwards to.
func WebhookPorts(webhook *v1alpha1.WebhookDescription) (port int32, target intstr.IntOrString) {
	port = cmp.Or(webhook.ContainerPort, DefaultWebhookPort)
	// The API server reads a targetPort of 0 or "" as none.
	if webhook.TargetPort != nil && (webhook.TargetPort.IntVal != 0 || webhook.TargetPort.StrVal != "") {
		return port, *webhook.TargetPort
	}
	return port, intstr.FromInt32(port)
}

// ServiceName returns the name of the Service that OLM puts in front of a deployment.
func (v Version) ServiceName(deployment string) string {
	const suffix = "-service"
	if v == V0 {
		return deployment + suffix
	}
	name := strings.ReplaceAll(deployment, ".", "-")
	// OLM v1 leaves the dash out of this sum, so one length of name comes out a character too long.
	if len(name)+len(suffix)-1 > validation.DNS1123LabelMaxLength {
		name = name[:validation.DNS1123LabelMaxLength-len(suffix)]
	}
	return name + suffix
}

func (r *renderer) certSecretName(deployment string) string {
	return r.version.ServiceName(deployment) + "-cert"
}

type servedPort struct {
	corev1.ServicePort
	// written is the webhook or APIService that asks for the port.
	written finding.Path
}

// servedPorts returns the ports of a deployment's Service. A deployment with none gets no certificate.
func (r *renderer) servedPorts(deployment string) []servedPort {
	var ports []servedPort
	add := func(port int32, target intstr.IntOrString, written finding.Path) {
		servicePort := corev1.ServicePort{Name: strconv.Itoa(int(port)), Port: port, TargetPort: target}
		if !slices.ContainsFunc(ports, func(known servedPort) bool { return known.ServicePort == servicePort }) {
			ports = append(ports, servedPort{servicePort, written})
		}
	}
	for i, service := range r.csv.Spec.APIServiceDefinitions.Owned {
		if port := cmp.Or(service.ContainerPort, DefaultWebhookPort); service.DeploymentName == deployment && r.version == V0 {
			add(port, intstr.FromInt32(port), bundle.APIServicesField.Key("owned").Index(i))
		}
	}
	for i := range r.csv.Spec.WebhookDefinitions {
		if webhook := &r.csv.Spec.WebhookDefinitions[i]; webhook.DeploymentName == deployment {
			port, target := WebhookPorts(webhook)
			add(port, target, bundle.WebhooksField.Index(i))
		}
	}
	return ports
}

func (r *renderer) webhooks() {
	served := map[string]bool{}
	for i := range r.csv.Deployments() {
		entry := &r.csv.Deployments()[i]
		if ports := r.servedPorts(entry.Name); len(ports) > 0 && !served[entry.Name] {
			served[entry.Name] = true
			r.service(entry, bundle.DeploymentsField.Index(i), ports)
		}
	}
	for i, webhook := range r.csv.Spec.WebhookDefinitions {
		r.webhookConfiguration(webhook, bundle.WebhooksField.Index(i))
	}
}

func (r *renderer) service(entry *v1alpha1.StrategyDeploymentSpec, written finding.Path, ports []servedPort) {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: r.version.ServiceName(entry.Name)}}
	if entry.Spec.Selector != nil {
		service.Spec.Selector = entry.Spec.Selector.MatchLabels
	}
	named := place{"", written.Key("name"), true}
	places := []place{named, {"spec.selector", written.Join("spec.selector.matchLabels"), false}}
	for i, port := range ports {
		service.Spec.Ports = append(service.Spec.Ports, port.ServicePort)
		field := finding.Path("spec.ports").Index(i)
		places = append(places, place{field, port.written.Key("containerPort"), true}, place{field.Key("targetPort"), port.written.Key("targetPort"), true})
	}
	r.emit(service, corev1.SchemeGroupVersion.WithKind("Service"), FromWebhook, places...)
	r.emit(&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: r.certSecretName(entry.Name)}, Type: corev1.SecretTypeTLS,
		Data: map[string][]byte{corev1.TLSCertKey: nil, corev1.TLSPrivateKeyKey: nil},
	}, corev1.SchemeGroupVersion.WithKind("Secret"), FromWebhook, named)
}

func (r *renderer) webhookConfiguration(webhook v1alpha1.WebhookDescription, written finding.Path) {
	webhook.ContainerPort, _ = WebhookPorts(&webhook)
	meta := metav1.ObjectMeta{Name: strings.TrimSuffix(webhook.GenerateName, "-")}
	if r.version == V0 {
		meta = metav1.ObjectMeta{
			GenerateName: webhook.GenerateName + "-",
			Labels:       map[string]string{"olm.webhook-description-generate-name": webhook.GenerateName},
		}
	}
	places := []place{
		{"", written.Key("generateName"), true},
		{"webhooks[0]", written, false},
		{"webhooks[0].name", written.Key("generateName"), true},
		{"webhooks[0].clientConfig", written.Key("deploymentName"), true},
		{"webhooks[0].clientConfig.service.path", written.Key("webhookPath"), true},
		{"webhooks[0].clientConfig.service.port", written.Key("containerPort"), true},
	}
	switch kind := admissionv1.SchemeGroupVersion.WithKind; webhook.Type {
	case v1alpha1.ValidatingAdmissionWebhook:
		r.emit(&admissionv1.ValidatingWebhookConfiguration{
			ObjectMeta: meta, Webhooks: []admissionv1.ValidatingWebhook{webhook.GetValidatingWebhook(Namespace, nil, nil)},
		}, kind("ValidatingWebhookConfiguration"), FromWebhook, places...)
	case v1alpha1.MutatingAdmissionWebhook:
		r.emit(&admissionv1.MutatingWebhookConfiguration{
			ObjectMeta: meta, Webhooks: []admissionv1.MutatingWebhook{webhook.GetMutatingWebhook(Namespace, nil, nil)},
		}, kind("MutatingWebhookConfiguration"), FromWebhook, places...)
	case v1alpha1.ConversionWebhook:
	}
}
