package lang

import (
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/sayso-guard/sayso/guard/value"
)

// walkGraphQL reports each top-level field of each operation as a call of
// "query", "mutation" or "subscription". The document may be wrapped in a JSON
// request. One that does not parse could hold anything, so it counts as a mutation
// of an unknown field. An unknown argument is reported as a call of "unknown".
func walkGraphQL(document string, machine Machine) {
	partlyUnknown := value.HasHole(document)
	if query := gjson.Get(document, "query"); query.Type == gjson.String && strings.HasPrefix(strings.TrimLeft(document, "{ \t\n"), `"`) {
		document = query.Str
	}
	document = unknownArgument().ReplaceAllString(document, "${1}0")
	report := func(operation ast.Operation, field string) {
		machine.Call(Call{Name: string(operation), Args: []Arg{{Value: value.Of(field)}}, Text: string(operation) + " " + field})
	}
	parsed, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: document}, maxTokens)
	if err != nil {
		report(ast.Mutation, value.Unknown)
		return
	}
	for _, operation := range parsed.Operations {
		for _, field := range topFields(operation.SelectionSet) {
			report(operation.Operation, field)
		}
	}
	if partlyUnknown {
		machine.Call(Call{Name: "unknown"})
	}
}

// unknownArgument matches a hole that stands for a value outside quotes, as in "number: $N".
var unknownArgument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(:\s*)[` + value.Unknown + value.Name + `]`)
})

// topFields names the fields that an operation selects. A named fragment is not
// followed, and stands for an unknown field.
func topFields(selections ast.SelectionSet) (names []string) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			names = append(names, selection.Name)
		case *ast.InlineFragment:
			names = append(names, topFields(selection.SelectionSet)...)
		default:
			names = append(names, value.Unknown)
		}
	}
	return names
}
