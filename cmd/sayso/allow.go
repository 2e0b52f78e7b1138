package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/internal/settings"
	"github.com/sayso-guard/sayso/rules"
)

func allowCommand() *cobra.Command {
	var always bool
	cmd := &cobra.Command{
		Use:   "allow CODE | --always ID",
		Short: "Approve a call that was stopped, once or always",
		Long: `A denial comes with a code. This shows the call that the code stands for and, on
a terminal, asks you. The agent can then repeat that exact call once, in the same
folder and conversation, within 10 minutes. A hard rule has no code.

Sending "sayso allow CODE" to the agent, as your whole message, does the same.

With --always it shows the narrowest exception for the call, asks, and adds it to
your settings. ID is a code, or a row's id from "sayso log".`,
		Example: `  sayso allow k7m2xq
  sayso allow --always 3fa9c1
  sayso log --pending     list the codes that are waiting`,
		Args: func(_ *cobra.Command, args []string) error {
			if always && (len(args) != 1 || args[0] == "") {
				return errors.New(`give one id or code; "sayso log --level 2" lists them`)
			} else if len(args) != 1 {
				return errors.New(`give one code, from a denial; "sayso log --pending" lists those that are waiting`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := openApp(cmd)
			if err != nil {
				return err
			}
			if always {
				return allowAlways(cmd, a, args[0])
			}
			grants := memory.Grants{State: a.State}
			offer, err := grants.Find(args[0])
			if err != nil {
				return fmt.Errorf("%q cannot be approved: %w; the agent gets a new code when it tries again", args[0], err)
			}
			cmd.Printf("%s\n\n", mask.Terminal(offer.What))
			if cli.IsTerminal(os.Stdin) && !confirm(cmd, "Allow this once?") {
				return errors.New("not approved")
			}
			if err := grants.Approve(offer.Code); err != nil {
				return fmt.Errorf("%q cannot be approved: %w", args[0], err)
			}
			cmd.Printf("Approved once, for %.0f minutes. If the agent has stopped, send it \"sayso allow %s\": any other message ends the approval.\n",
				memory.GrantLife.Minutes(), offer.Code)
			return nil
		},
	}
	cmd.Flags().BoolVar(&always, "always", false, "add an exception for such calls to your settings")
	return cmd
}

// allowAlways asks even without a terminal, since what it writes lasts.
func allowAlways(cmd *cobra.Command, a *app.App, id string) error {
	stopped, err := cli.Why(a.State, id)
	switch {
	case err != nil:
		return err
	case stopped.Level == rules.Forbidden:
		return errors.New("no exception lifts a hard rule")
	case stopped.Level < rules.Broad:
		return fmt.Errorf("%s met no rule that needs an exception", stopped.ID)
	case stopped.Exceptions == nil:
		return fmt.Errorf(`no narrow exception is known for %[1]s; "sayso why %[1]s" names its rule`, stopped.ID)
	}
	if err := a.Project("").Settings.MayExcept(stopped.Exceptions); err != nil {
		return fmt.Errorf("an exception would be ignored: %w", err)
	}
	file, text := settings.UserFile(a.Home), settings.ExceptionText(stopped.Exceptions)
	cmd.Printf("Call: %s\n\n%s\n", mask.Line(stopped.Text, 400), mask.Terminal(text))
	cmd.Print(mask.Terminal(settings.ExceptionReach(stopped.Exceptions)))
	if !confirm(cmd, mask.Terminal("Add this to "+file+"?")) {
		return errors.New("nothing was added")
	}
	added, err := settings.Append(file, text)
	if err != nil {
		return err
	}
	cmd.Println(map[bool]string{true: "Added. It applies from the next call.", false: "It is there already."}[added])
	printSettingsWarnings(cmd, a.Project(stopped.Dir))
	return nil
}
