package bundle

import (
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/manifest"
)

// CSVKind is the kind of a CSV.
const CSVKind = v1alpha1.ClusterServiceVersionKind

// Fields of a CSV that many rules name.
const (
	DeploymentsField  finding.Path = "spec.install.spec.deployments"
	WebhooksField     finding.Path = "spec.webhookdefinitions"
	OwnedCRDsField    finding.Path = "spec.customresourcedefinitions.owned"
	RequiredCRDsField finding.Path = "spec.customresourcedefinitions.required"
	APIServicesField  finding.Path = "spec.apiservicedefinitions"
)

// CSV is a ClusterServiceVersion as OLM decodes it. Values that did not fit are left out.
type CSV struct {
	*manifest.Object
	Decoded     *v1alpha1.ClusterServiceVersion
	Spec        *v1alpha1.ClusterServiceVersionSpec
	Annotations map[string]string
	Mismatches  []manifest.Mismatch
}

// ReadCSV decodes a CSV, once for all files with the same content.
func ReadCSV(object *manifest.Object) *CSV {
	decoded := manifest.Decode[v1alpha1.ClusterServiceVersion](object.Resource, manifest.AnyCase)
	return &CSV{
		Object: object, Decoded: decoded.Value, Spec: &decoded.Value.Spec,
		Annotations: decoded.Value.Annotations, Mismatches: decoded.Mismatches,
	}
}

// Annotation returns the location of one of the CSV's annotations.
func (c *CSV) Annotation(key string) finding.Location { return c.At("metadata.annotations").Key(key) }

// Deployments returns the entries from which OLM makes Deployments.
func (c *CSV) Deployments() []v1alpha1.StrategyDeploymentSpec {
	return c.Spec.InstallStrategy.StrategySpec.DeploymentSpecs
}

// DeploymentNames returns the names of those entries.
func (c *CSV) DeploymentNames() []string {
	names := make([]string, len(c.Deployments()))
	for i := range names {
		names[i] = c.Deployments()[i].Name
	}
	return names
}

// Modes returns the install modes that the CSV supports.
func (c *CSV) Modes() []v1alpha1.InstallModeType {
	var modes []v1alpha1.InstallModeType
	for _, mode := range c.Spec.InstallModes {
		if mode.Supported && !slices.Contains(modes, mode.Type) {
			modes = append(modes, mode.Type)
		}
	}
	return modes
}

// Supports reports whether the CSV supports an install mode.
func (c *CSV) Supports(mode v1alpha1.InstallModeType) bool { return slices.Contains(c.Modes(), mode) }

// ModeAt returns the location of an install mode's entry, or of the list if it has none.
func (c *CSV) ModeAt(mode v1alpha1.InstallModeType) finding.Location {
	for i, entry := range c.Spec.InstallModes {
		if entry.Type == mode {
			return c.At("spec.installModes").Index(i).Key("supported")
		}
	}
	return c.At("spec.installModes")
}

// Grant is an entry of permissions or clusterPermissions.
type Grant struct {
	v1alpha1.StrategyDeploymentPermissions
	ClusterWide bool
	Field       finding.Path
}

// Grants returns the CSV's permissions, then its clusterPermissions.
func (c *CSV) Grants() []Grant {
	strategy := &c.Spec.InstallStrategy.StrategySpec
	var grants []Grant
	for i, entry := range strategy.Permissions {
		grants = append(grants, Grant{entry, false, finding.Path("spec.install.spec.permissions").Index(i)})
	}
	for i, entry := range strategy.ClusterPermissions {
		grants = append(grants, Grant{entry, true, finding.Path("spec.install.spec.clusterPermissions").Index(i)})
	}
	return grants
}

// API is a CRD or APIService that the CSV owns or requires.
type API struct {
	schema.GroupVersionKind
	Field finding.Path
}

// OwnedAPIs returns what the operator provides.
func (c *CSV) OwnedAPIs() []API {
	return listAPIs(c.Spec.CustomResourceDefinitions.Owned, OwnedCRDsField, c.Spec.APIServiceDefinitions.Owned, APIServicesField.Key("owned"))
}

// RequiredAPIs returns what other operators must provide.
func (c *CSV) RequiredAPIs() []API {
	return listAPIs(c.Spec.CustomResourceDefinitions.Required, RequiredCRDsField, c.Spec.APIServiceDefinitions.Required, APIServicesField.Key("required"))
}

func listAPIs(crds []v1alpha1.CRDDescription, crdsField finding.Path, services []v1alpha1.APIServiceDescription, servicesField finding.Path) []API {
	var apis []API
	for i, entry := range crds {
		_, group, _ := strings.Cut(entry.Name, ".")
		apis = append(apis, API{schema.GroupVersionKind{Group: group, Version: entry.Version, Kind: entry.Kind}, crdsField.Index(i)})
	}
	for i, entry := range services {
		apis = append(apis, API{schema.GroupVersionKind{Group: entry.Group, Version: entry.Version, Kind: entry.Kind}, servicesField.Index(i)})
	}
	return apis
}

// Owns reports whether the CSV lists a CRD as its own.
func (c *CSV) Owns(crdName string) bool { return c.Decoded.OwnsCRD(crdName) }

// Converts reports whether one of the CSV's conversion webhooks lists a CRD.
func (c *CSV) Converts(crdName string) bool {
	return slices.ContainsFunc(c.Spec.WebhookDefinitions, func(webhook v1alpha1.WebhookDescription) bool {
		return webhook.Type == v1alpha1.ConversionWebhook && slices.Contains(webhook.ConversionCRDs, crdName)
	})
}
