package kube

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	admissionv1 "k8s.io/kubernetes/pkg/apis/admissionregistration/v1"
	admissionvalidation "k8s.io/kubernetes/pkg/apis/admissionregistration/validation"
	"k8s.io/kubernetes/pkg/apis/autoscaling"
	autoscalingv1 "k8s.io/kubernetes/pkg/apis/autoscaling/v1"
	autoscalingv2 "k8s.io/kubernetes/pkg/apis/autoscaling/v2"
	autoscalingvalidation "k8s.io/kubernetes/pkg/apis/autoscaling/validation"
	"k8s.io/kubernetes/pkg/apis/networking"
	networkingv1 "k8s.io/kubernetes/pkg/apis/networking/v1"
	networkingvalidation "k8s.io/kubernetes/pkg/apis/networking/validation"
	"k8s.io/kubernetes/pkg/apis/policy"
	policyv1 "k8s.io/kubernetes/pkg/apis/policy/v1"
	policyvalidation "k8s.io/kubernetes/pkg/apis/policy/validation"
	"k8s.io/kubernetes/pkg/apis/rbac"
	rbacv1 "k8s.io/kubernetes/pkg/apis/rbac/v1"
	rbacvalidation "k8s.io/kubernetes/pkg/apis/rbac/validation"
	schedulingv1 "k8s.io/kubernetes/pkg/apis/scheduling/v1"
	schedulingvalidation "k8s.io/kubernetes/pkg/apis/scheduling/validation"
	storagev1 "k8s.io/kubernetes/pkg/apis/storage/v1"
	storagevalidation "k8s.io/kubernetes/pkg/apis/storage/validation"
)

// groupValidators covers the types outside the core and workload groups.
func groupValidators() []validator {
	return []validator{
		validate(nil, rbacv1.Convert_v1_Role_To_rbac_Role, rbacvalidation.ValidateRole, nil),
		validate(nil, rbacv1.Convert_v1_ClusterRole_To_rbac_ClusterRole,
			func(r *rbac.ClusterRole) field.ErrorList {
				return rbacvalidation.ValidateClusterRole(r, rbacvalidation.ClusterRoleValidationOptions{})
			}, nil),
		validate(rbacv1.SetObjectDefaults_RoleBinding, rbacv1.Convert_v1_RoleBinding_To_rbac_RoleBinding,
			rbacvalidation.ValidateRoleBinding, rbacvalidation.ValidateRoleBindingUpdate),
		validate(rbacv1.SetObjectDefaults_ClusterRoleBinding, rbacv1.Convert_v1_ClusterRoleBinding_To_rbac_ClusterRoleBinding,
			rbacvalidation.ValidateClusterRoleBinding, rbacvalidation.ValidateClusterRoleBindingUpdate),

		validate(admissionv1.SetObjectDefaults_ValidatingWebhookConfiguration,
			admissionv1.Convert_v1_ValidatingWebhookConfiguration_To_admissionregistration_ValidatingWebhookConfiguration,
			admissionvalidation.ValidateValidatingWebhookConfiguration, nil),
		validate(admissionv1.SetObjectDefaults_MutatingWebhookConfiguration,
			admissionv1.Convert_v1_MutatingWebhookConfiguration_To_admissionregistration_MutatingWebhookConfiguration,
			admissionvalidation.ValidateMutatingWebhookConfiguration, nil),
		validate(admissionv1.SetObjectDefaults_ValidatingAdmissionPolicy,
			admissionv1.Convert_v1_ValidatingAdmissionPolicy_To_admissionregistration_ValidatingAdmissionPolicy,
			admissionvalidation.ValidateValidatingAdmissionPolicy, nil),
		validate(admissionv1.SetObjectDefaults_ValidatingAdmissionPolicyBinding,
			admissionv1.Convert_v1_ValidatingAdmissionPolicyBinding_To_admissionregistration_ValidatingAdmissionPolicyBinding,
			admissionvalidation.ValidateValidatingAdmissionPolicyBinding, nil),

		validate(networkingv1.SetObjectDefaults_NetworkPolicy, networkingv1.Convert_v1_NetworkPolicy_To_networking_NetworkPolicy,
			func(p *networking.NetworkPolicy) field.ErrorList {
				return networkingvalidation.ValidateNetworkPolicy(p, networkingvalidation.ValidationOptionsForNetworking(p, nil))
			}, nil),
		validate(nil, networkingv1.Convert_v1_Ingress_To_networking_Ingress, networkingvalidation.ValidateIngressCreate, nil),
		validate(networkingv1.SetObjectDefaults_IngressClass, networkingv1.Convert_v1_IngressClass_To_networking_IngressClass,
			networkingvalidation.ValidateIngressClass, networkingvalidation.ValidateIngressClassUpdate),

		validate(nil, policyv1.Convert_v1_PodDisruptionBudget_To_policy_PodDisruptionBudget,
			func(b *policy.PodDisruptionBudget) field.ErrorList {
				return policyvalidation.ValidatePodDisruptionBudget(b, policyvalidation.PodDisruptionBudgetValidationOptions{})
			}, nil),
		validate(schedulingv1.SetObjectDefaults_PriorityClass, schedulingv1.Convert_v1_PriorityClass_To_scheduling_PriorityClass,
			schedulingvalidation.ValidatePriorityClass, schedulingvalidation.ValidatePriorityClassUpdate),
		validate(storagev1.SetObjectDefaults_StorageClass, storagev1.Convert_v1_StorageClass_To_storage_StorageClass,
			storagevalidation.ValidateStorageClass, storagevalidation.ValidateStorageClassUpdate),

		validate(autoscalingv1.SetObjectDefaults_HorizontalPodAutoscaler,
			autoscalingv1.Convert_v1_HorizontalPodAutoscaler_To_autoscaling_HorizontalPodAutoscaler, createAutoscaler, nil),
		validate(autoscalingv2.SetObjectDefaults_HorizontalPodAutoscaler,
			autoscalingv2.Convert_v2_HorizontalPodAutoscaler_To_autoscaling_HorizontalPodAutoscaler, createAutoscaler, nil),
	}
}

func createAutoscaler(autoscaler *autoscaling.HorizontalPodAutoscaler) field.ErrorList {
	autoscaler.Status = autoscaling.HorizontalPodAutoscalerStatus{}
	return autoscalingvalidation.ValidateHorizontalPodAutoscaler(autoscaler, autoscalingvalidation.HorizontalPodAutoscalerSpecValidationOptions{
		MinReplicasLowerBound: 1,
		ScaleTargetRefValidationOptions: autoscalingvalidation.CrossVersionObjectReferenceValidationOptions{
			AllowEmptyAPIGroup: autoscaler.Spec.ScaleTargetRef.Kind == "ReplicationController",
		},
		ObjectMetricsValidationOptions: autoscalingvalidation.CrossVersionObjectReferenceValidationOptions{AllowEmptyAPIGroup: true},
	})
}
