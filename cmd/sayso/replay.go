package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/internal/cli/replay"
)

func replayCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "replay [FILE|FOLDER...]",
		Short: "Say what would have been stopped in past conversations",
		Long: `Judge the calls in your Claude Code, pi and Codex transcripts, or in those given,
by the policy as it stands. Nothing is run, sent or logged.

"Prompts" counts the questions that you would have had with no key, had you said
yes to each. No fact about a file lowers a level, so it errs on the high side.
The report ends with the exceptions that would have saved most.

Exit status: 0, or 2 when a transcript could not be read or none holds a call.`,
		Example: `  sayso replay
  sayso replay --json ~/.codex/sessions/2027`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			project, err := openProject(cmd, "")
			if err != nil {
				return err
			}
			printSettingsWarnings(cmd, project)
			sources, err := replay.Sources(hosts.All(), userSetup(cmd, project.App.Home), paths)
			if err != nil {
				return err
			} else if len(sources) == 0 {
				return errors.New("no transcript of Claude Code, pi or Codex was found")
			}

			// A terminal gets one line that changes, and a log a new line now and then.
			pause, end := 5*time.Second, "\n"
			if cli.IsTerminal(cmd.ErrOrStderr()) {
				pause, end = 100*time.Millisecond, "\r"
			}
			shown := time.Now()
			report := replay.Run(cmd.Context(), project.App, sources, func(files, calls int) {
				if time.Since(shown) > pause {
					shown = time.Now()
					cmd.PrintErrf("%d of %d transcripts, %d calls%s", files, len(sources), calls, end)
				}
			})
			if end == "\r" {
				cmd.PrintErrf("%60s\r", "")
			}

			if report.Calls == 0 && len(report.Unread) == 0 {
				return errors.New("no tool call of Claude Code, pi or Codex was found in those files")
			}

			if asJSON {
				err = printJSON(cmd, report)
			} else {
				err = report.Write(cmd.OutOrStdout())
			}
			for _, cause := range report.Unread {
				cmd.PrintErrln("not read:", mask.Terminal(cause))
				err = exitStatus(failed)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON, with every conversation")
	return cmd
}
