package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/rules"
)

const rowsOnScreen = 40

func logCommand() *cobra.Command {
	var (
		log              cli.Log
		follow, exitCode bool
	)
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the calls that were judged",
		Long: `List the ledger, the oldest row first. On a terminal only the last 40 rows are
shown, unless you give --last or --pending. "sayso why ID" explains one.`,
		Example: `  sayso log --level 2 --since 2d     what needed a say-so in two days
  sayso log --pending                what an unattended run was refused
  sayso log --pending --exit-code    fail a CI job if there is any
  sayso log --follow
  sayso log --json --decision deny`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case !slices.Contains([]string{"", "pass", "ask", "deny"}, log.Filter.Decision):
				return fmt.Errorf("--decision takes pass, ask or deny, not %q", log.Filter.Decision)
			case log.Filter.Level < rules.Read || log.Filter.Level > rules.Forbidden:
				return errors.New("--level takes 0 to 3, or 4 for hard rules")
			case log.Last < 0:
				return errors.New("--last takes a number of rows, or 0 for all")
			}
			a, err := openApp(cmd)
			if err != nil {
				return err
			}
			log.State, log.Out = a.State, cmd.OutOrStdout()
			shortened := !log.Filter.Pending && !cmd.Flags().Changed("last") && cli.IsTerminal(log.Out)
			if shortened {
				log.Last = rowsOnScreen
			}
			if follow {
				return log.Follow(cmd.Context())
			}
			count, err := log.Print()
			switch {
			case err == nil && count == 0 && !log.JSON:
				cmd.PrintErrln("The ledger holds no such rows.")
			case shortened && count == log.Last:
				cmd.PrintErrf("These are the last %d; --last 0 lists all.\n", count)
			}
			if err == nil && exitCode && count > 0 {
				return exitStatus(1)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.Var((*cli.Since)(&log.Filter.Since), "since", "only from this `time` on: 30m, 12h, 7d or 2027-01-31")
	flags.StringVar(&log.Filter.Decision, "decision", "", "only this `decision`: pass, ask or deny")
	flags.IntVar((*int)(&log.Filter.Level), "level", 0, "only this `level` and above; 4 is the hard rules")
	flags.StringVar(&log.Filter.Rule, "rule", "", "only calls that met this `rule`")
	flags.StringVar(&log.Filter.Host, "host", "", "only calls from this `host`")
	flags.StringVar(&log.Filter.Conversation, "conversation", "", "only the conversation whose `id` starts so")
	flags.StringVar(&log.Filter.Text, "grep", "", "only calls that hold this `text`")
	flags.BoolVar(&log.Filter.Pending, "pending", false, "only what waits for your approval, with its code")
	flags.IntVarP(&log.Last, "last", "n", 0, "only the last `N` rows; 0 is all")
	flags.BoolVarP(&follow, "follow", "f", false, "keep printing rows as they come")
	flags.BoolVar(&log.JSON, "json", false, "print each row as a line of JSON")
	flags.BoolVar(&exitCode, "exit-code", false, "exit with 1 if any row is listed")
	cmd.MarkFlagsMutuallyExclusive("exit-code", "follow")
	return cmd
}
