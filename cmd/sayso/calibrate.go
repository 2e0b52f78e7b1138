package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/internal/cli/calibrate"
	"github.com/sayso-guard/sayso/internal/keys"
)

func calibrateCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "calibrate",
		Short: "Measure the thresholds against your Jev endpoint",
		Long: `Put the shipped scenarios, and the asks that you have answered, to Jev. Then print
the wrong allows, wrong denials and asks for each pair of thresholds.

The cost is shown first, and nothing is sent until you agree. No command is run
and no setting is changed.`,
		Example: `  sayso calibrate
  sayso calibrate --yes > calibration.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			project, err := openProject(cmd, "")
			if err != nil {
				return err
			}
			client, err := project.Jev(os.Getenv(keys.Variable))
			if err != nil {
				return err
			}
			trials, err := calibrate.Scenarios(cmd.Context())
			if err != nil {
				return err
			}
			own, err := calibrate.AnsweredAsks(project.App.State)
			if err != nil {
				return err
			}
			cmd.Printf("%d scenarios and %d of your own answered asks would go to %s (%s).\n",
				len(trials), len(own), project.Endpoint.BaseURL, project.Endpoint.Model)
			trials = append(trials, own...)
			cmd.Printf("That costs about $%.4f at TypeSafe's list price.\n", calibrate.Cost(trials))
			if err := client.Ready(); err != nil {
				return err
			}
			if !yes && !confirm(cmd, "Send them?") {
				return errors.New("nothing was sent; answer y, or give --yes")
			}

			progress := func(int) {}
			if cli.IsTerminal(os.Stderr) {
				progress = func(done int) { cmd.PrintErrf("%d/%d\r", done, len(trials)) }
			}
			results, err := calibrate.Run(cmd.Context(), client, trials, progress)
			if err != nil {
				return err
			}
			return calibrate.Summarize(cmd.OutOrStdout(), results, project.Engine.Bands())
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "send without asking")
	return cmd
}
