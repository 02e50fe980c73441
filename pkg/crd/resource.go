package crd

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
)

// CELTimeout bounds the rules of one resource, on top of the API server's cost budget.
const CELTimeout = 5 * time.Second

// Resource is a custom resource as maps, slices and scalars.
type Resource = map[string]any

// Verdict is the API server's answer to the creation of a custom resource.
type Verdict struct {
	Errors field.ErrorList
	// Unknown are the fields that it drops, or refuses when the client is strict, as kubectl is.
	Unknown []finding.Path
}

// validator holds what the API server builds from a schema.
type validator struct {
	structural *structuralschema.Structural
	openAPI    validation.SchemaValidator
	rules      func() *cel.Validator
	err        error
}

func (d *Definition) validatorFor(version string, resource Resource) *validator {
	schema := d.Schema(version)
	if schema == nil {
		return &validator{err: fmt.Errorf("its CRD has no schema for version %s", version)}
	}
	var cut projection
	cut.shape.WriteString(version)
	schema = cut.project(schema, []any{resource}, "")
	return d.validators.Get(cut.shape.String(), func() *validator {
		v := &validator{}
		if v.structural, v.err = structuralschema.NewStructural(schema); v.err != nil {
			return v
		}
		v.openAPI, _, v.err = validation.NewSchemaValidator(schema)
		v.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(v.structural, true, celconfig.PerCallLimit) })
		return v
	})
}

// Admit takes a resource through the API server's steps for creating it, and leaves it as it would be
// stored: pruned, and with defaults. The error says why there is no verdict.
func (d *Definition) Admit(version string, resource Resource) (Verdict, error) {
	v := d.validatorFor(version, resource)
	if v.err != nil {
		return Verdict{}, v.err
	}
	metadata, _, unknown, err := objectmeta.GetObjectMetaWithOptions(resource, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return Verdict{Errors: field.ErrorList{field.Invalid(field.NewPath("metadata"), field.OmitValueType{}, err.Error())}}, nil
	}
	if !d.PreservesUnknownFields() {
		unknown = append(unknown, pruning.PruneWithOptions(resource, v.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
		defaulting.PruneNonNullableNullsWithoutDefaults(resource, v.structural)
	}
	var verdict Verdict
	malformed, unknownEmbedded := objectmeta.CoerceWithOptions(nil, resource, v.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	for _, path := range append(unknown, unknownEmbedded...) {
		verdict.Unknown = append(verdict.Unknown, finding.Path(path))
	}
	if malformed != nil {
		verdict.Errors = field.ErrorList{malformed}
		return verdict, nil
	}
	defaulting.Default(resource, v.structural)
	metadata = d.asCreated(metadata)
	if err := objectmeta.SetObjectMeta(resource, metadata); err != nil {
		return Verdict{}, err
	}
	subresources, _ := apiextensions.GetSubresourcesForVersion(d.stored, version)
	if subresources != nil && subresources.Status != nil {
		delete(resource, "status")
	}
	verdict.Errors = slices.Concat(
		apivalidation.ValidateObjectMeta(metadata, metadata.Namespace != "", apivalidation.NameIsDNSSubdomain, field.NewPath("metadata")),
		validation.ValidateCustomResource(nil, resource, v.openAPI),
		validateScale(resource, subresources),
		objectmeta.Validate(nil, resource, v.structural, false),
		listtype.ValidateListSetsAndMaps(nil, v.structural, resource),
	)
	if d.hasRules && !slices.ContainsFunc(verdict.Errors, blocksCEL) {
		ctx, cancel := context.WithTimeout(context.Background(), CELTimeout)
		defer cancel()
		broken, _ := v.rules().Validate(ctx, nil, v.structural, resource, nil, celconfig.RuntimeCELCostBudget)
		if ctx.Err() != nil {
			return Verdict{}, fmt.Errorf("its CEL rules ran for more than %s", CELTimeout)
		}
		verdict.Errors = append(verdict.Errors, broken...)
	}
	return verdict, nil
}

// Recheck holds a stored resource to a version's schema alone, as OLM v0 does before it updates a CRD.
func (d *Definition) Recheck(version string, stored Resource) field.ErrorList {
	v := d.validatorFor(version, stored)
	if v.err != nil {
		return nil
	}
	return validation.ValidateCustomResource(nil, stored, v.openAPI)
}

func (d *Definition) asCreated(metadata *metav1.ObjectMeta) *metav1.ObjectMeta {
	if metadata == nil {
		metadata = &metav1.ObjectMeta{}
	}
	metadata.Namespace = cmp.Or(metadata.Namespace, metav1.NamespaceDefault)
	if d.Spec.Scope == apiextensions.ClusterScoped {
		metadata.Namespace = ""
	}
	if metadata.Name == "" && metadata.GenerateName != "" {
		metadata.Name = kube.GeneratedName(metadata.GenerateName)
	}
	metadata.Generation, metadata.ManagedFields = 1, nil
	return metadata
}

// blocksCEL reports whether the API server leaves the rules unevaluated after such an error.
func blocksCEL(err *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid,
	}, err.Type)
}

func validateScale(resource Resource, subresources *apiextensions.CustomResourceSubresources) field.ErrorList {
	if subresources == nil || subresources.Scale == nil {
		return nil
	}
	path := strings.TrimPrefix(subresources.Scale.SpecReplicasPath, ".")
	replicas, _, err := unstructured.NestedInt64(resource, strings.Split(path, ".")...)
	if err == nil && replicas >= 0 && replicas <= math.MaxInt32 {
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(path), field.OmitValueType{}, "the scale subresource needs a non-negative 32-bit integer here")}
}

// NodeAt returns the schema of a resource's field, or of its nearest ancestor that has one. It is nil if
// the version has no schema.
func (d *Definition) NodeAt(version string, path finding.Path) (node *Node, exact bool) {
	node = d.Root(version)
	for _, step := range path.Steps() {
		if node == nil {
			break
		}
		child := cmp.Or(node.Property(step), node.Element())
		if child == nil {
			return node, false
		}
		node = child
	}
	return node, node != nil
}

// FieldsBeside returns the names that a version's schema has in place of an unknown field.
func (d *Definition) FieldsBeside(version string, unknown finding.Path) []string {
	if parent, _ := d.NodeAt(version, unknown); parent != nil {
		return slices.Sorted(maps.Keys(parent.Properties))
	}
	return nil
}
