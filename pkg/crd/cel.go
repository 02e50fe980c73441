package crd

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/bundlevet/bundlevet/pkg/finding"
	"github.com/bundlevet/bundlevet/pkg/kube"
)

// FirstWithCEL is the first release that evaluates CEL rules by default. Earlier ones drop them.
const FirstWithCEL kube.Version = 25

// compile compiles a schema's first rule as an API server of the given release does for a new CRD.
// To allow a rollback, that server offers only what the release before it has.
func compile(schema *Schema, isRoot bool, release kube.Version) (cel.CompilationResult, bool) {
	structural, err := structuralschema.NewStructural(schema)
	if err != nil {
		return cel.CompilationResult{}, false
	}
	results, err := cel.Compile(structural, model.SchemaDeclType(structural, isRoot || schema.XEmbeddedResource), celconfig.PerCallLimit,
		environment.MustBaseEnvSet((release - 1).Library()), cel.NewExpressionsEnvLoader())
	if err != nil {
		return cel.CompilationResult{}, false
	}
	return results[0], true
}

// withRule returns the node's schema with only one of its rules.
func (n *Node) withRule(index int) *Schema {
	one := *n.Schema
	one.XValidations = one.XValidations[index : index+1]
	return &one
}

// Need is a CEL expression that older releases cannot compile.
type Need struct {
	Field finding.Path
	// Since is the first release that compiles it, and Cause the error of the one before.
	Since kube.Version
	Cause string
}

// Needs returns the expressions that the newest release compiles, and the given one does not.
func (d *Definition) Needs(oldest kube.Version) []Need {
	oldest = max(oldest, FirstWithCEL)
	if !d.hasRules || oldest >= kube.Newest || !d.SchemaAccepted() {
		return nil
	}
	return d.needs.Get(int(oldest), func() []Need {
		var needs []Need
		for _, node := range d.RuleNodes() {
			for i := range node.XValidations {
				if need, found := node.need(i, oldest); found {
					needs = append(needs, need)
				}
			}
		}
		return needs
	})
}

func (n *Node) need(index int, oldest kube.Version) (Need, bool) {
	rule := n.XValidations[index]
	if n.usesOnlyOriginalCEL(rule.Rule + " " + rule.MessageExpression) {
		return Need{}, false
	}
	var need Need
	// Types are built for every field of the schema, so it is cut down to those that the rule names.
	named := new(projection).project(n.withRule(index), []any{nil}, "")
	for release := oldest; release < kube.Newest; release++ {
		result, compiled := compile(named, n.parent == nil, release)
		switch {
		case compiled && result.Error != nil:
			need = Need{Field: n.RulePath(index).Key("rule"), Since: release + 1, Cause: result.Error.Detail}
		case compiled && result.MessageExpressionError != nil:
			need = Need{Field: n.RulePath(index).Key("messageExpression"), Since: release + 1, Cause: result.MessageExpressionError.Detail}
		default:
			return need, need.Since != 0
		}
	}
	return need, true
}

var celSyntax = sync.OnceValue(func() (syntax struct{ literal, call, later *regexp.Regexp }) {
	syntax.literal = regexp.MustCompile(`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`)
	syntax.call = regexp.MustCompile(`(\w+)\s*\(`)
	// Optional syntax, two-variable comprehensions, reserved words as fields, and doubles or unsigned
	// numbers, which could not always be compared with integers.
	syntax.later = regexp.MustCompile(`[.\[{,]\s*\?|\(\s*\w+\s*,\s*\w+\s*,|\d\.\d|\d[ueUE]\b|\d[eE][-+\d]|\.\d|\boptional_type\b|` +
		`\.\s*(as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)\b`)
	return syntax
})

// originalFunctions have been there, with the same overloads, since the first release with CEL.
var originalFunctions = []string{
	"all", "contains", "duration", "endsWith", "exists", "exists_one", "filter", "has", "in", "int", "isURL",
	"lowerAscii", "map", "matches", "replace", "size", "split", "startsWith", "string", "substring",
	"timestamp", "trim", "type", "upperAscii",
}

// usesOnlyOriginalCEL spares most rules a second compilation. It errs towards false.
func (n *Node) usesOnlyOriginalCEL(expression string) bool {
	if strings.Contains(expression, `'''`) || strings.Contains(expression, `"""`) {
		return false
	}
	syntax := celSyntax()
	code := syntax.literal.ReplaceAllString(expression, `""`)
	for _, call := range syntax.call.FindAllStringSubmatch(code, -1) {
		if !slices.Contains(originalFunctions, call[1]) {
			return false
		}
	}
	if strings.ContainsAny(code, "<>") {
		for node := range n.All() {
			if node.Type == "number" && (node == n || node.mentionedBy(code, n)) {
				return false
			}
		}
	}
	return !syntax.later.MatchString(code)
}

// mentionedBy reports whether an expression at top can reach the node: it names each field on the way.
func (n *Node) mentionedBy(expression string, top *Node) bool {
	for node := n; node != top; node = node.parent {
		if node.keyword == "properties" && !mentions(expression, node.property) {
			return false
		}
	}
	return true
}

// Expense explains why a CEL expression costs too much.
type Expense struct {
	// Cost and Budget are in the API server's units.
	Cost, Budget float64
	// Unbounded are the lists, maps and strings whose sizes the estimate had to assume.
	Unbounded []Unbounded
}

// Unbounded is a schema node that lacks a size limit.
type Unbounded struct {
	*Node
	// Keyword is the limit to add.
	Keyword string
}

// ExpenseOf explains the cost of the rule or message expression that is written at path.
func (d *Definition) ExpenseOf(path finding.Path) (Expense, bool) {
	for _, node := range d.RuleNodes() {
		for i := range node.XValidations {
			if key, below := path.CutPrefix(node.RulePath(i)); below {
				return node.expense(i, key == "messageExpression"), true
			}
		}
	}
	return Expense{}, false
}

func (n *Node) expense(index int, ofMessage bool) Expense {
	result, _ := compile(n.withRule(index), n.parent == nil, kube.Newest)
	expense := Expense{Budget: validation.StaticEstimatedCostLimit, Cost: float64(result.MessageExpressionMaxCost)}
	expression := n.XValidations[index].MessageExpression
	note := func(node *Node) {
		if keyword := node.missingBound(); keyword != "" {
			expense.Unbounded = append(expense.Unbounded, Unbounded{node, keyword})
		}
	}
	if !ofMessage {
		expression = n.XValidations[index].Rule
		repeats := result.MaxCardinality
		if bounded := n.celContext().MaxCardinality; bounded != nil {
			repeats = *bounded
		}
		expense.Cost = float64(result.MaxCost) * float64(repeats)
		for ancestor := n.parent; ancestor != nil; ancestor = ancestor.parent {
			note(ancestor)
		}
		slices.Reverse(expense.Unbounded)
	}
	for node := range n.All() {
		if node.mentionedBy(expression, n) {
			note(node)
		}
	}
	return expense
}

func (n *Node) missingBound() string {
	switch {
	case n.Type == "array" && n.MaxItems == nil:
		return "maxItems"
	case n.Type == "object" && n.AdditionalProperties != nil && n.MaxProperties == nil:
		return "maxProperties"
	case (n.Type == "string" || n.XIntOrString) && n.MaxLength == nil && len(n.Enum) == 0:
		return "maxLength"
	default:
		return ""
	}
}

// Diagnosis returns the first complaint in a CEL compiler's report, without its picture of the source.
func Diagnosis(report string) string {
	first, _, _ := strings.Cut(report, "\n")
	if _, rest, found := strings.Cut(first, "ERROR: <input>:"); found {
		position, complaint, _ := strings.Cut(rest, ": ")
		return strings.TrimSuffix(complaint, " (in container '')") + " (at " + position + " of the expression)"
	}
	return first
}
