package kube

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// clusterScoped lists the built-in kinds, and the others that a bundle may hold, that have no namespace.
var clusterScoped = []string{
	"APIService", "CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding",
	"ConsoleCLIDownload", "ConsoleLink", "ConsolePlugin", "ConsoleQuickStart", "ConsoleYAMLSample",
	"CustomResourceDefinition", "DeviceClass", "FlowSchema", "IngressClass", "MutatingAdmissionPolicy",
	"MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume",
	"PodSecurityPolicy", "PriorityClass", "PriorityLevelConfiguration", "RuntimeClass", "StorageClass",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	"VolumeAttachment", "VolumeAttributesClass",
}

// ClusterScoped reports whether objects of a kind have no namespace.
func ClusterScoped(kind string) bool { return slices.Contains(clusterScoped, kind) }

// ClusterScopedResource reports the same of a built-in resource, as RBAC names it.
func ClusterScopedResource(group, resource string) bool {
	return OwnsGroup(group) && slices.ContainsFunc(clusterScoped, func(kind string) bool {
		return ResourceOf(schema.GroupVersionKind{Kind: kind}).Resource == resource
	})
}

// ResourceOf returns the resource that serves a kind, where the plural is regular.
func ResourceOf(gvk schema.GroupVersionKind) schema.GroupVersionResource {
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	return plural
}
