package kubelinter

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	linterconfig "golang.stackrox.io/kube-linter/pkg/config"
	"golang.stackrox.io/kube-linter/pkg/ignore"
	"golang.stackrox.io/kube-linter/pkg/instantiatedcheck"
	_ "golang.stackrox.io/kube-linter/pkg/templates/all" // Registers the templates.

	"github.com/bundlevet/bundlevet/pkg/bundle"
	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/olm"
	"github.com/bundlevet/bundlevet/pkg/rule"
)

// linter is one of kube-linter's checks, built when it is first used.
type linter struct {
	spec     linterconfig.Check
	field    finding.Path
	instance func() (*instantiatedcheck.InstantiatedCheck, error)
}

func newLinter(spec linterconfig.Check, field finding.Path) *linter {
	return &linter{spec, field, sync.OnceValues(func() (*instantiatedcheck.InstantiatedCheck, error) {
		registerNewerKinds()
		return instantiatedcheck.ValidateAndInstantiate(&spec)
	})}
}

func (l *linter) report(p *rule.Pass, in *olm.Installation) {
	for _, object := range in.Objects {
		messages, err := l.lint(p, object)
		if err != nil {
			p.Failf("kube-linter cannot build the check: %v", err)
			return
		}
		for _, message := range messages {
			p.Reportf(l.place(object, message), "%s: %s", object, l.reword(message)).Ignored = l.ignored(p.Bundle, object)
		}
	}
}

func (l *linter) lint(p *rule.Pass, object *olm.Object) ([]string, error) {
	instance, err := l.instance()
	if err != nil {
		return nil, err
	}
	view := viewOf(p)
	subject := view.objects[object]
	if subject == nil || !instance.Matcher.Matches(subject.GetObjectKind().GroupVersionKind()) {
		return nil, nil
	}
	subject, neighbours := l.adjust(view, object, subject)
	if subject == nil {
		return nil, nil
	}
	messages := l.laterMessages(object)
	for _, diagnostic := range instance.Func(neighbours, lintObject(subject)) {
		messages = append(messages, diagnostic.Message)
	}
	return messages, nil
}

// ignored looks in more places than kube-linter does, since a CSV's deployment has no annotations of its own.
func (l *linter) ignored(b *bundle.Bundle, object *olm.Object) bool {
	return ignore.ObjectForCheck(object.Value.GetAnnotations(), l.spec.Name) ||
		object.Workload != nil && ignore.ObjectForCheck(object.Workload.Template.Annotations, l.spec.Name) ||
		b.CSV != nil && ignore.ObjectForCheck(b.CSV.Annotations, l.spec.Name)
}

func (l *linter) reword(message string) string {
	if strings.HasPrefix(l.spec.Name, "unset-") {
		message = strings.NewReplacer("has cpu request 0", "requests no CPU", "has memory limit 0", "has no memory limit").Replace(message)
	}
	return strings.TrimSuffix(message, ".")
}

// place finds the field that a message is about.
func (l *linter) place(object *olm.Object, message string) finding.Location {
	workload := object.Workload
	inContainer, isContainerField := l.field.CutPrefix("container")
	inPod, isPodField := l.field.CutPrefix("pod")
	inTemplate, isTemplateField := l.field.CutPrefix("template")
	switch {
	case workload != nil && isPodField:
		return workload.PodAt(inPod)
	case workload != nil && isTemplateField:
		return workload.At(workload.TemplateField.Join(inTemplate))
	case workload != nil && (isContainerField || l.field == ""):
		lower := strings.ToLower(message)
		for container := range workload.Containers() {
			if strings.Contains(lower, "container "+strconv.Quote(container.Name)) || strings.Contains(lower, "container "+container.Name+" ") {
				return workload.PodAt(container.Field.Join(cmp.Or(inContainer, "name")))
			}
		}
	case !isContainerField && !isPodField && l.field != "":
		return object.At(l.field)
	}
	return object.At("metadata.name")
}
