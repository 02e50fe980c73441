package kube

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	claimutil "k8s.io/kubernetes/pkg/api/persistentvolumeclaim"
	serviceutil "k8s.io/kubernetes/pkg/api/service"
	"k8s.io/kubernetes/pkg/apis/core"
	corev1 "k8s.io/kubernetes/pkg/apis/core/v1"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
)

func coreValidators() []validator {
	return []validator{
		validate(corev1.SetObjectDefaults_Service, corev1.Convert_v1_Service_To_core_Service, createService, updateService),
		validate(corev1.SetObjectDefaults_ConfigMap, corev1.Convert_v1_ConfigMap_To_core_ConfigMap,
			corevalidation.ValidateConfigMap, corevalidation.ValidateConfigMapUpdate),
		validate(corev1.SetObjectDefaults_Secret, corev1.Convert_v1_Secret_To_core_Secret,
			corevalidation.ValidateSecret, corevalidation.ValidateSecretUpdate),
		validate(nil, corev1.Convert_v1_ServiceAccount_To_core_ServiceAccount, corevalidation.ValidateServiceAccount, nil),
		validate(corev1.SetObjectDefaults_Namespace, corev1.Convert_v1_Namespace_To_core_Namespace, corevalidation.ValidateNamespace, nil),
		validate(corev1.SetObjectDefaults_LimitRange, corev1.Convert_v1_LimitRange_To_core_LimitRange, corevalidation.ValidateLimitRange, nil),
		validate(corev1.SetObjectDefaults_ResourceQuota, corev1.Convert_v1_ResourceQuota_To_core_ResourceQuota,
			corevalidation.ValidateResourceQuota, corevalidation.ValidateResourceQuotaUpdate),
		validate(corev1.SetObjectDefaults_PersistentVolume, corev1.Convert_v1_PersistentVolume_To_core_PersistentVolume,
			func(v *core.PersistentVolume) field.ErrorList {
				return corevalidation.ValidatePersistentVolume(v, corevalidation.ValidationOptionsForPersistentVolume(v, nil))
			}, nil),
		validate(corev1.SetObjectDefaults_PersistentVolumeClaim, corev1.Convert_v1_PersistentVolumeClaim_To_core_PersistentVolumeClaim,
			func(c *core.PersistentVolumeClaim) field.ErrorList {
				claimutil.DropDisabledFields(&c.Spec, nil)
				claimutil.EnforceDataSourceBackwardsCompatibility(&c.Spec, nil)
				claimutil.NormalizeDataSources(&c.Spec)
				return corevalidation.ValidatePersistentVolumeClaim(c, corevalidation.ValidationOptionsForPersistentVolumeClaim(c, nil))
			}, nil),
	}
}

func createService(service *core.Service) field.ErrorList {
	const anyNodePort = 32767
	if service.Spec.ClusterIP != "" && len(service.Spec.ClusterIPs) == 0 {
		service.Spec.ClusterIPs = []string{service.Spec.ClusterIP}
	}
	if serviceutil.NeedsHealthCheck(service) && service.Spec.HealthCheckNodePort == 0 {
		service.Spec.HealthCheckNodePort = anyNodePort
	}
	return corevalidation.ValidateServiceCreate(service)
}

// updateService stands in for the address allocator: a stored Service has an address, and an update
// that names none keeps it.
func updateService(service, old *core.Service) field.ErrorList {
	const anyAddress = "10.96.0.2"
	if service.Spec.Type == core.ServiceTypeExternalName || old.Spec.Type == core.ServiceTypeExternalName {
		return nil
	}
	if old.Spec.ClusterIP == "" {
		old.Spec.ClusterIP = anyAddress
	}
	if service.Spec.ClusterIP == "" {
		service.Spec.ClusterIP = old.Spec.ClusterIP
	}
	service.Spec.ClusterIPs, old.Spec.ClusterIPs = []string{service.Spec.ClusterIP}, []string{old.Spec.ClusterIP}
	return slices.DeleteFunc(corevalidation.ValidateServiceUpdate(service, old), func(err *field.Error) bool {
		return !strings.HasPrefix(err.Field, "spec.clusterIP") && err.Field != "spec.loadBalancerClass"
	})
}
