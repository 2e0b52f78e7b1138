package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/advice"
	"github.com/sayso-guard/sayso/advice/gate"
	"github.com/sayso-guard/sayso/internal/cli"
)

func gateCommand() *cobra.Command {
	var (
		g                 gate.Gate
		asJSON, diff      bool
		file, model, base string
	)
	cmd := &cobra.Command{
		Use:   "gate [flags] [CRITERIA]",
		Short: "Ask Jev whether a diff, a file or some output meets your criteria",
		Long: `Judge the uncommitted changes (--diff), a file or standard input against
criteria in plain words. The text is sent to Jev with secrets masked. Text that
is too large to judge whole is an error.

Exit status: 0 passed, 1 failed, 2 error.`,
		Example: `  sayso gate --diff 'Every new function has a test'
  sayso gate --base origin/main 'No public function was removed'
  npm test 2>&1 | sayso gate -c 'No test was skipped' -p 0.9`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && g.Criteria != "" {
				return errors.New("the criteria are given twice; a file goes after --file")
			} else if len(args) == 1 {
				g.Criteria = args[0]
			}
			if err := g.Check(); err != nil {
				return err
			}
			service, scope, err := openAdvice(cmd, advice.Terminal)
			if err != nil {
				return err
			}
			var material string
			switch {
			case cmd.Flags().Changed("base") && base == "":
				err = errors.New("--base is empty; give it a branch or a commit")
			case diff || base != "":
				material, err = gate.Diff(cmd.Context(), scope.Dir, base)
			case file != "":
				material, err = gate.File(file)
			case cli.IsTerminal(cmd.InOrStdin()):
				err = errors.New("nothing to judge: give --diff or --file, or pipe some text in")
			default:
				material, err = gate.Read(cmd.InOrStdin())
			}
			if err != nil {
				return err
			}
			scope.Model = model
			result, err := g.Judge(cmd.Context(), service.Advisor(scope), material)
			if err != nil {
				return err
			}
			return reportGate(cmd, result, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&g.Criteria, "criteria", "c", "", "the `text` of what must hold")
	flags.Float64VarP(&g.Threshold, "threshold", "p", gate.DefaultThreshold, "the lowest `probability` that passes")
	flags.Float64Var(&g.Threshold, "min-prob", gate.DefaultThreshold, "the same `probability` as --threshold")
	flags.BoolVarP(&diff, "diff", "d", false, "judge the uncommitted changes, untracked files included")
	flags.StringVar(&base, "base", "", "as --diff, with what was committed since leaving this `branch`")
	flags.StringVarP(&file, "file", "f", "", "judge this `file`")
	flags.StringVarP(&model, "model", "m", "", "ask this Jev `model`")
	flags.BoolVar(&asJSON, "json", false, "print the result as JSON")
	flags.BoolVar(&g.FailOpen, "fail-open", false, "exit 0 when Jev is unavailable; other errors stay errors")
	cmd.MarkFlagsMutuallyExclusive("diff", "file")
	cmd.MarkFlagsMutuallyExclusive("base", "file")
	return cmd
}

func reportGate(cmd *cobra.Command, result gate.Result, asJSON bool) (err error) {
	switch {
	case asJSON:
		err = printJSON(cmd, result)
	case result.Passed && result.Error == "":
		_, err = fmt.Fprintln(cmd.OutOrStdout(), result)
	default:
		cmd.PrintErrln(result)
	}
	if err == nil && !result.Passed {
		return exitStatus(1)
	}
	return err
}
