package main

import (
	"bytes"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/internal/cli"
)

func reportCommand() *cobra.Command {
	var (
		output string
		since  time.Time
	)
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write an HTML page about what the guard has done",
		Long: `Write one self-contained page with the verdicts over time, the noisiest rules,
Jev's probabilities against the two thresholds, and the latest stops.
It holds your agents' commands, with secrets masked.`,
		Example: `  sayso report
  sayso report --since 7d -o week.html`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			project, err := openProject(cmd, "")
			if err != nil {
				return err
			}
			var page bytes.Buffer
			if err := cli.WriteReport(&page, project.App.State, since, project.Engine.Bands()); err != nil {
				return err
			}
			if output == "-" {
				_, err := page.WriteTo(cmd.OutOrStdout())
				return err
			}
			if err := os.WriteFile(output, page.Bytes(), 0o600); err != nil {
				return err
			}
			cmd.Println("Wrote", mask.Terminal(output))
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "sayso-report.html", "the `file` to write, or - for standard output")
	cmd.Flags().Var((*cli.Since)(&since), "since", "only from this `time` on: 30m, 12h, 7d or 2027-01-31")
	return cmd
}
