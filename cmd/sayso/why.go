package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/internal/cli"
)

func whyCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "why [ID]",
		Short: "Explain what became of a call",
		Long: `Show a call, the rules it met, what Jev was shown and answered, and what you then
chose. ID is a row's id from "sayso log", its start, or a code from a denial.
Without one, the latest call that was stopped is explained.`,
		Example: `  sayso why
  sayso why 3fa9c1`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := openApp(cmd)
			if err != nil {
				return err
			}
			story, err := cli.Why(a.State, strings.Join(args, ""))
			if err != nil {
				return err
			}
			if asJSON {
				return cli.WriteJSON(cmd.OutOrStdout(), story)
			}
			return story.Write(cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}
