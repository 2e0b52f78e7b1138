package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/rules"
)

func rulesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rules [WORD]",
		Short: "List the rules that apply here",
		Long:  "List the built-in rules and those of every layer, or just those whose id or reason holds WORD.",
		Example: `  sayso rules
  sayso rules push`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := openProject(cmd, "")
			if err != nil {
				return err
			}
			printSettingsWarnings(cmd, project)
			all, err := project.Settings.Rules.All()
			if err != nil {
				return err
			}
			word := strings.ToLower(strings.Join(args, ""))
			all = slices.DeleteFunc(all, func(r rules.Rule) bool { return !strings.Contains(strings.ToLower(r.ID+" "+r.Reason), word) })
			switch {
			case len(all) == 0:
				return fmt.Errorf("no rule speaks of %q", word)
			case asJSON:
				return printJSON(cmd, all)
			default:
				return cli.WriteRules(cmd.OutOrStdout(), all)
			}
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the rules as JSON")
	return cmd
}
