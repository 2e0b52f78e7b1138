package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/internal/cli"
)

func policyCommand() *cobra.Command {
	cmd := group(&cobra.Command{Use: "policy", Short: "Work on your own settings and rules", Example: "  sayso policy test"})
	cmd.AddCommand(&cobra.Command{
		Use:   "test [FOLDER]",
		Short: "Check the settings, and run the tests of your Rego",
		Long: `Check every layer that applies in FOLDER, and run the rules named test_… in
their Rego, a project's too, whether or not it is trusted.

Exit status: 0 all is well, 1 something is broken, an exception can never match,
or a test fails.`,
		Example: `  sayso policy test
  sayso policy test ~/src/shop`,
		Args: cobra.MaximumNArgs(1),
		RunE: testPolicy,
	})
	return cmd
}

func testPolicy(cmd *cobra.Command, args []string) error {
	project, err := openProject(cmd, strings.Join(args, ""))
	if err != nil {
		return err
	}
	printSettingsWarnings(cmd, project)
	colors := cli.ColorsFor(cmd.OutOrStdout())
	futile := project.Settings.Futile(cmd.Context())
	for _, exception := range futile {
		cmd.Println(colors.Red("FAIL"), mask.Terminal(exception))
	}
	healthy := project.Config.Broken == nil && futile == nil
	if len(project.Settings.Layers) == 0 {
		cmd.Println("There are no settings or rules of your own: the built-in policy applies.")
	}
	for _, layer := range project.Settings.Layers {
		results, err := layer.Rego().Test(cmd.Context())
		if err != nil {
			cmd.Println(colors.Red("FAIL"), mask.Terminal(err.Error()))
		}
		passed := 0
		for _, result := range results {
			if result.Err == nil {
				passed++
			} else {
				cmd.Println(colors.Red("FAIL"), mask.Terminal(result.Location+": "+result.Name+": "+result.Err.Error()))
			}
		}
		healthy = healthy && err == nil && passed == len(results)
		cmd.Printf("%s layer %s: %d of %d tests pass\n", layer.Scope, mask.Terminal(layer.Dir), passed, len(results))
	}
	if !healthy {
		return exitStatus(1)
	}
	return nil
}
