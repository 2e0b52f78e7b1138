package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/cli/doctor"
	"github.com/sayso-guard/sayso/internal/keys"
)

func doctorCommand() *cobra.Command {
	var askJev, asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check that the guard works, and say how to mend it",
		Long: `For each host, check that the hook is registered, that it answers two test calls,
and that nothing in this folder's project switches it off. Then check the settings,
the policy and the key.

Exit status: 0 when nothing is wrong, with or without a key; 1 otherwise.`,
		Example: `  sayso doctor
  sayso doctor --jev`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			project, err := openProject(cmd, "")
			if err != nil {
				return err
			}
			where := userSetup(cmd, project.App.Home)
			where.Hook, _ = hookPath() // the registered hook is tried, whether or not this copy has one
			report := doctor.Doctor{Project: project, Hosts: hosts.All(), Setup: where, EnvKey: os.Getenv(keys.Variable), AskJev: askJev}.Examine(cmd.Context())
			if asJSON {
				err = printJSON(cmd, report)
			} else {
				report.Write(cmd.OutOrStdout())
			}
			if err == nil && !report.Healthy() {
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&askJev, "jev", false, "also send Jev one small request, which is billed")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the checks as JSON")
	return cmd
}
