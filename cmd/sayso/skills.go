package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/advice"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks/shim"
)

func skillsCommand() *cobra.Command {
	cmd := group(&cobra.Command{
		Use:     "skills",
		Short:   "Find the skill that a request calls for",
		Example: "  sayso skills find 'fill in this PDF form'",
	})
	cmd.AddCommand(skillsFindCommand(), &cobra.Command{
		Use:   "jev-decision",
		Short: "Print the skill that teaches an agent to use Jev",
		Example: `  mkdir -p ~/.claude/skills/jev-decision
  sayso skills jev-decision > ~/.claude/skills/jev-decision/SKILL.md`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), shim.DecisionSkill)
			return err
		},
	}, &cobra.Command{
		Use:    "hook",
		Short:  "Answer Claude Code's UserPromptSubmit hook",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, _, err := openAdvice(cmd, "claude")
			if err != nil {
				return err
			}
			return service.ClaudePrompt(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	})
	return cmd
}

func skillsFindCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "find [flags] REQUEST",
		Short: "Pick at most one skill for a request, as skill routing would",
		Long: `Search the skill folders of every host, in this project and in your home folder,
and let Jev pick one skill or none. This takes up to two requests.

Exit status: 0 a skill fits, 1 none does, 2 error.`,
		Example: "  sayso skills find 'fill in this PDF form'",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			service, scope, err := openAdvice(cmd, advice.Terminal)
			if err != nil {
				return err
			}
			request, index := strings.Join(args, " "), service.Skills(scope)
			for _, problem := range index.Problems {
				cmd.PrintErrln("note:", problem)
			}
			routing, err := service.Route(cmd.Context(), scope, request)
			if err != nil {
				for _, match := range index.Matches(request) {
					cmd.PrintErrln(mask.Terminal("shares words: " + match.Name + "  " + match.Path))
				}
				return err
			}
			if asJSON {
				err = printJSON(cmd, routing)
			} else {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), mask.Terminal(routing.String()))
			}
			if err == nil && routing.Text == "" {
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the text that a model would get")
	return cmd
}
