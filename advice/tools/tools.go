// Package tools defines the tools through which an agent consults Jev. MCP,
// the hosts' shims and the terminal all list and call these same definitions.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/advice/advisor"
	"github.com/sayso-guard/sayso/advice/skills"
	"github.com/sayso-guard/sayso/jev"
)

// MaxArgumentBytes bounds the arguments of one call.
const MaxArgumentBytes = 256 << 10

// Tool is one definition. Its schema keeps to the keywords that every host accepts.
type Tool struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Parameters  jev.Object `json:"parameters"`

	run runner
}

// Box holds what the tools need, and calls them.
type Box struct {
	Advisor  advisor.Advisor
	Limits   advisor.Limits
	Skills   func() *skills.Index
	Routings []skills.Routing    // the latest, oldest first
	Inactive []advisor.Candidate // the host's tools that its model is not offered
	// DryRun returns the guard's verdict on a shell command, without running it.
	DryRun func(ctx context.Context, command string) (verdict any, err error)
}

// All lists the tools that every host gets.
func All() []Tool {
	return []Tool{statusTool(), checkTool(), evaluateTool(), decideTool(), gateTool(), findSkillTool()}
}

// Call runs a tool of [All], or [FindTools]. The result encodes as JSON. An error is worded for the agent.
func (b Box) Call(ctx context.Context, name string, arguments []byte) (any, error) {
	known := append(All(), FindTools())
	at := slices.IndexFunc(known, func(tool Tool) bool { return tool.Name == name })
	switch {
	case at < 0:
		return nil, fmt.Errorf("there is no tool %q", name)
	case len(arguments) > MaxArgumentBytes:
		return nil, fmt.Errorf("the arguments are over %d KiB", MaxArgumentBytes>>10)
	case len(bytes.TrimSpace(arguments)) == 0:
		arguments = []byte("{}")
	}
	return known[at].run(ctx, b, arguments)
}

type runner func(context.Context, Box, []byte) (any, error)

func withArguments[Arguments any](run func(context.Context, Box, Arguments) (any, error)) runner {
	return func(ctx context.Context, b Box, data []byte) (any, error) {
		var arguments Arguments
		if err := decodeStrictly(data, &arguments); err != nil {
			return nil, fmt.Errorf("bad arguments: %w", err)
		}
		return run(ctx, b, arguments)
	}
}

// decodeStrictly refuses unknown fields: a misspelled one would silently change the question.
func decodeStrictly(data []byte, into any) error {
	if err := json.Unmarshal(data, new(json.RawMessage)); err != nil {
		return fmt.Errorf("not JSON: %w", err)
	}
	if tooDeep(data) {
		return fmt.Errorf("nested over %d levels deep", maxNesting)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mismatch, found := errors.AsType[*json.UnmarshalTypeError](err); found {
		if mismatch.Field == "" {
			return errors.New("want a JSON object")
		}
		return fmt.Errorf("%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

const maxNesting = 64 // the service's own limit

func tooDeep(data []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for depth := 0; depth <= maxNesting; {
		switch token, err := decoder.Token(); {
		case err != nil:
			return false
		case token == json.Delim('{'), token == json.Delim('['):
			depth++
		case token == json.Delim('}'), token == json.Delim(']'):
			depth--
		}
	}
	return true
}

type property struct {
	name     string
	schema   map[string]any
	optional bool
}

func schema(properties ...property) jev.Object {
	named, required := jev.Object{}, []string{}
	for _, p := range properties {
		named = append(named, jev.Field{Key: p.name, Value: p.schema})
		if !p.optional {
			required = append(required, p.name)
		}
	}
	return jev.Object{{Key: "type", Value: "object"}, {Key: "properties", Value: named}, {Key: "required", Value: required}}
}

func newProperty(name, kind, description string) property {
	return property{name: name, schema: map[string]any{"type": kind, "description": description}}
}

func optional(p property) property {
	p.optional = true
	return p
}
