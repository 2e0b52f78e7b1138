package lang

import (
	"strings"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/sayso-guard/sayso/guard/value"
)

// walkGraphQL reports each top-level field of each operation as a call of
// "query", "mutation" or "subscription". The document may be wrapped in a JSON
// request. One that does not parse or is partly unknown could hold anything, so
// it counts as a mutation of an unknown field.
func walkGraphQL(document string, machine Machine) {
	partlyUnknown := value.HasHole(document)
	if query := gjson.Get(document, "query"); query.Type == gjson.String && strings.HasPrefix(strings.TrimLeft(document, "{ \t\n"), `"`) {
		document = query.Str
	}
	report := func(operation ast.Operation, field string) {
		machine.Call(Call{Name: string(operation), Args: []Arg{{Value: value.Of(field)}}, Text: string(operation) + " " + field})
	}
	parsed, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: document}, maxTokens)
	if err != nil {
		report(ast.Mutation, value.Unknown)
		return
	}
	mutates := false
	for _, operation := range parsed.Operations {
		mutates = mutates || operation.Operation == ast.Mutation
		for _, field := range topFields(operation.SelectionSet) {
			report(operation.Operation, field)
		}
	}
	if partlyUnknown && !mutates {
		report(ast.Mutation, value.Unknown)
	}
}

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
