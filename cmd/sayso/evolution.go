package main

import (
	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/review/evolution"
)

func evolutionCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "evolution",
		Short:  "Answer one request of the DSH plugin's Capability Evolution",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := openApp(cmd)
			if err != nil {
				return err
			}
			return evolution.Serve(cmd.Context(), a, cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
