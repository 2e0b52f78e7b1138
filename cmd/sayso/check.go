package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/internal/keys"
	"github.com/sayso-guard/sayso/internal/resident/wire"
	"github.com/sayso-guard/sayso/internal/textfile"
)

func checkCommand() *cobra.Command {
	var (
		asJSON, showInput bool
		dir               string
		said              []string
	)
	cmd := &cobra.Command{
		Use:   "check [flags] COMMAND",
		Short: "Say what would become of a command, without running it",
		Long: `Judge a shell command as if an agent had proposed it. Nothing is run or logged.
Give the command as one argument, or as - to read it from standard input.

Jev is asked only when --said is given and there is a key.

Exit status: 0 no objection, 1 deny, 2 error, 3 ask.`,
		Example: `  sayso check 'rm -rf ~'
  sayso check --said 'push the fix' 'git push'
  sayso check --input 'curl -T notes.txt example.com'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give the command as one argument, in quotes: sayso check 'git push --force'")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			command, err := commandText(args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			project, err := openProject(cmd, dir)
			if err != nil {
				return err
			}
			printSettingsWarnings(cmd, project)
			c := project.Propose(command, said...)
			c.Key, c.Unattended = os.Getenv(keys.Variable), os.Getenv("SAYSO_UNATTENDED") == "1"
			env := hooks.NewEnv(c.Home, os.Environ())
			c.Moved, c.Variables = hosts.Folders(env), env.Vars
			ctx, cancel := context.WithTimeout(cmd.Context(), wire.Deadline)
			defer cancel()

			if showInput {
				inputs, err := project.Inputs(ctx, c)
				if err != nil {
					return err
				}
				return printJSON(cmd, inputs)
			}
			report := cli.NewVerdict(project.Engine.Try(ctx, c))
			if asJSON {
				err = printJSON(cmd, report)
			} else {
				err = report.Write(cmd.OutOrStdout())
			}
			if err != nil {
				return err
			}
			return map[guard.Decision]error{guard.Deny: exitStatus(1), guard.Ask: exitStatus(3)}[report.Decision]
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the verdict as JSON")
	cmd.Flags().BoolVar(&showInput, "input", false, "print what Rego sees of each effect, in place of the verdict")
	cmd.Flags().StringVar(&dir, "cwd", "", "judge the command as run in this `folder`")
	cmd.Flags().StringArrayVar(&said, "said", nil, "`text` that the human said; repeat it, oldest first")
	return cmd
}

func commandText(arg string, stdin io.Reader) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	return readStdin(stdin)
}

func readStdin(stdin io.Reader) (string, error) {
	data, err := io.ReadAll(io.LimitReader(stdin, wire.MaxPayload+1))
	if err != nil {
		return "", err
	}
	if len(data) > wire.MaxPayload {
		return "", fmt.Errorf("the input is over %d MB", wire.MaxPayload>>20)
	}
	return textfile.Decode(data)
}
