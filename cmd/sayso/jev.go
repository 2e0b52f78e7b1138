package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/advice"
	"github.com/sayso-guard/sayso/advice/tools"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/textfile"
)

func jevCommand() *cobra.Command {
	cmd := group(&cobra.Command{
		Use:   "jev",
		Short: "Put questions of your own to Jev",
		Long: `Ask Jev, the classifier behind the guard, for advice. Nothing here changes a
verdict. Agents get the same as tools; see "sayso mcp".`,
		Example: `  sayso jev status
  sayso jev evaluate request.json`,
	})
	cmd.AddCommand(jevStatusCommand(), jevCheckCommand(), jevEvaluateCommand(), jevServeCommand(), jevSubagentCommand())
	return cmd
}

// openAdvice returns the advisory features for a caller in the working folder.
func openAdvice(cmd *cobra.Command, caller string) (*advice.Service, advice.Scope, error) {
	a, err := openApp(cmd)
	if err != nil {
		return nil, advice.Scope{}, err
	}
	dir, err := os.Getwd()
	return &advice.Service{App: a, Caller: caller, Env: hooks.NewEnv(a.Home, os.Environ())}, advice.Scope{Dir: dir}, err
}

// withTools makes the body of a command that works with the tools.
func withTools(run func(*cobra.Command, tools.Box, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		service, scope, err := openAdvice(cmd, advice.Terminal)
		if err != nil {
			return err
		}
		return run(cmd, service.Box(scope), args)
	}
}

func jevStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the endpoint, the model and today's spending; sends nothing",
		Example: "  sayso jev status --json",
		Args:    cobra.NoArgs,
		RunE: withTools(func(cmd *cobra.Command, box tools.Box, _ []string) error {
			status := box.Status()
			if asJSON {
				return printJSON(cmd, status)
			}
			_, err := io.WriteString(cmd.OutOrStdout(), mask.Terminal(fmt.Sprintf(
				"endpoint  %s\nmodel     %s\nstate     %s\nspent     $%.4f of $%g a day for advice\n", status.Endpoint, status.Model,
				cmp.Or(status.Problem, `set up; "sayso jev check" tries it`), status.Spent, status.Cap)))
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func jevCheckCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "check",
		Short:   "Send one small request of fixed text, to see that Jev answers",
		Example: "  sayso jev check",
		Args:    cobra.NoArgs,
		RunE: withTools(func(cmd *cobra.Command, box tools.Box, _ []string) error {
			connection, err := box.Check(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, connection)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s answered in %d ms, for $%.6f\n", connection.Model, connection.ElapsedMs, connection.Usage.Cost)
			return err
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func jevEvaluateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "evaluate [FILE]",
		Short: "Answer the questions in a JSON file or on standard input",
		Long: `Send {"state", "questions"} to Jev, with secrets masked, and print its answers
as JSON. The limits are 64 questions and 256 KiB.`,
		Example: `  echo '{"state": "The parcel never came.", "questions":
    {"late": {"type": "noul", "instructions": "Is a delivery late?"}}}' | sayso jev evaluate`,
		Args: cobra.MaximumNArgs(1),
		RunE: withTools(func(cmd *cobra.Command, box tools.Box, args []string) error {
			request, err := readRequest(cmd, args)
			if err != nil {
				return err
			}
			result, err := box.Call(cmd.Context(), "jev_evaluate", []byte(request))
			if err != nil {
				return err
			}
			return printJSON(cmd, result)
		}),
	}
}

func readRequest(cmd *cobra.Command, args []string) (string, error) {
	if len(args) == 1 && args[0] != "-" {
		return textfile.Read(args[0], tools.MaxArgumentBytes)
	}
	return readStdin(cmd.InOrStdin())
}

func jevServeCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "serve HOST",
		Short:  "Give advice to a host's shim, on standard input and output",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			service, _, err := openAdvice(cmd, args[0])
			if err != nil {
				return err
			}
			return service.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}

func jevSubagentCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "subagent",
		Short:  "Answer the task that pi-subagents writes to standard input",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: withTools(func(cmd *cobra.Command, box tools.Box, _ []string) error {
			prompt, err := readRequest(cmd, nil)
			if err != nil {
				return err
			}
			_, task, _ := strings.Cut(prompt, "<Task>\n")
			result, err := box.Delegate(cmd.Context(), task)
			if err != nil {
				return err
			}
			return printJSON(cmd, result)
		}),
	}
}
