package tools

import (
	"context"
	"errors"
	"strings"

	"github.com/sayso-guard/sayso/jev"
)

func gateTool() Tool {
	return Tool{
		Name: "jev_gate",
		Description: "Dry run: see what the sayso guard would make of a shell command. " +
			"Nothing is run and nothing is granted; the real call is judged afresh.",
		Parameters: schema(newProperty("action", "string", "The whole shell command, with its target.")),
		run: withArguments(func(ctx context.Context, b Box, given struct{ Action string }) (any, error) {
			if strings.TrimSpace(given.Action) == "" {
				return nil, errors.New("the action is missing or blank")
			}
			verdict, err := b.DryRun(ctx, given.Action)
			return jev.Object{{Key: "granted", Value: false}, {Key: "verdict", Value: verdict}}, err
		}),
	}
}
