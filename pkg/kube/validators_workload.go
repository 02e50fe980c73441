package kube

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/apps"
	appsv1 "k8s.io/kubernetes/pkg/apis/apps/v1"
	appsvalidation "k8s.io/kubernetes/pkg/apis/apps/validation"
	"k8s.io/kubernetes/pkg/apis/batch"
	batchv1 "k8s.io/kubernetes/pkg/apis/batch/v1"
	batchvalidation "k8s.io/kubernetes/pkg/apis/batch/validation"
	"k8s.io/kubernetes/pkg/apis/core"
	corev1 "k8s.io/kubernetes/pkg/apis/core/v1"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
)

func workloadValidators() []validator {
	return []validator{
		validate(appsv1.SetObjectDefaults_Deployment, appsv1.Convert_v1_Deployment_To_apps_Deployment,
			func(d *apps.Deployment) field.ErrorList {
				return appsvalidation.ValidateDeployment(d, prepareTemplate(&d.Spec.Template))
			},
			func(d, old *apps.Deployment) field.ErrorList {
				return appsvalidation.ValidateDeploymentUpdate(d, old, prepareTemplate(&d.Spec.Template))
			}),
		validate(appsv1.SetObjectDefaults_StatefulSet, appsv1.Convert_v1_StatefulSet_To_apps_StatefulSet,
			func(s *apps.StatefulSet) field.ErrorList {
				return appsvalidation.ValidateStatefulSet(s, prepareTemplate(&s.Spec.Template))
			},
			func(s, old *apps.StatefulSet) field.ErrorList {
				return appsvalidation.ValidateStatefulSetUpdate(s, old, prepareTemplate(&s.Spec.Template))
			}),
		validate(appsv1.SetObjectDefaults_DaemonSet, appsv1.Convert_v1_DaemonSet_To_apps_DaemonSet,
			func(d *apps.DaemonSet) field.ErrorList {
				return appsvalidation.ValidateDaemonSet(d, prepareTemplate(&d.Spec.Template))
			},
			func(d, old *apps.DaemonSet) field.ErrorList {
				return corevalidation.ValidateImmutableField(d.Spec.Selector, old.Spec.Selector, field.NewPath("spec", "selector"))
			}),
		validate(appsv1.SetObjectDefaults_ReplicaSet, appsv1.Convert_v1_ReplicaSet_To_apps_ReplicaSet,
			func(r *apps.ReplicaSet) field.ErrorList {
				return appsvalidation.ValidateReplicaSet(r, prepareTemplate(&r.Spec.Template))
			},
			func(r, old *apps.ReplicaSet) field.ErrorList {
				return appsvalidation.ValidateReplicaSetUpdate(r, old, prepareTemplate(&r.Spec.Template))
			}),
		validate(batchv1.SetObjectDefaults_Job, batchv1.Convert_v1_Job_To_batch_Job,
			func(j *batch.Job) field.ErrorList { return batchvalidation.ValidateJob(j, prepareJob(j)) },
			func(j, old *batch.Job) field.ErrorList {
				prepareJob(old)
				return batchvalidation.ValidateJobUpdate(j, old, prepareJob(j))
			}),
		validate(batchv1.SetObjectDefaults_CronJob, batchv1.Convert_v1_CronJob_To_batch_CronJob,
			func(c *batch.CronJob) field.ErrorList {
				return batchvalidation.ValidateCronJobCreate(c, prepareTemplate(&c.Spec.JobTemplate.Spec.Template))
			}, nil),
		validate(corev1.SetObjectDefaults_Pod, corev1.Convert_v1_Pod_To_core_Pod,
			func(p *core.Pod) field.ErrorList {
				p.Status = core.PodStatus{}
				podutil.DropDisabledPodFields(p, nil)
				options := podutil.GetValidationOptionsFromPodSpecAndMeta(&p.Spec, nil, &p.ObjectMeta, nil)
				options.ResourceIsPod = true
				return corevalidation.ValidatePodCreate(p, options)
			}, nil),
	}
}

// prepareTemplate drops the fields that the emulated release lacks, as its API server would.
func prepareTemplate(template *core.PodTemplateSpec) corevalidation.PodValidationOptions {
	podutil.DropDisabledTemplateFields(template, nil)
	return podutil.GetValidationOptionsFromPodTemplate(template, nil)
}

// prepareJob adds the selector and labels that the API server generates. A Job that was read from a
// cluster has them already, with that cluster's UID.
func prepareJob(job *batch.Job) batchvalidation.JobValidationOptions {
	if !*job.Spec.ManualSelector {
		uid := string(job.UID)
		if job.Spec.Template.Labels == nil {
			job.Spec.Template.Labels = map[string]string{}
		}
		maps.Copy(job.Spec.Template.Labels, map[string]string{
			batch.LegacyJobNameLabel: job.Name, batch.JobNameLabel: job.Name,
			batch.LegacyControllerUidLabel: uid, batch.ControllerUidLabel: uid,
		})
		selector := &metav1.LabelSelector{MatchLabels: map[string]string{}}
		if job.Spec.Selector != nil {
			maps.Copy(selector.MatchLabels, job.Spec.Selector.MatchLabels)
			selector.MatchExpressions = job.Spec.Selector.MatchExpressions
		}
		delete(selector.MatchLabels, batch.LegacyControllerUidLabel)
		selector.MatchLabels[batch.ControllerUidLabel] = uid
		job.Spec.Selector = selector
	}
	return batchvalidation.JobValidationOptions{PodValidationOptions: prepareTemplate(&job.Spec.Template), RequirePrefixedLabels: true}
}
