package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/memory"
	"github.com/sayso-guard/sayso/internal/cli"
)

func allowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "allow CODE",
		Short: "Approve one call that was stopped",
		Long: `A denial comes with a code. This shows the call that the code stands for and, on
a terminal, asks you. The agent can then repeat that exact call once, in the same
folder and conversation, within 10 minutes. A hard rule has no code.

Sending "sayso allow CODE" to the agent, as your whole message, does the same.`,
		Example: `  sayso allow k7m2xq
  sayso log --pending     list the codes that are waiting`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New(`give one code, from a denial; "sayso log --pending" lists those that are waiting`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := openApp(cmd)
			if err != nil {
				return err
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
}
