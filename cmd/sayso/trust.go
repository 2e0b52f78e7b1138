package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/internal/settings"
)

func trustCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "trust [FOLDER]",
		Short: "Let a project's .sayso folder loosen the policy",
		Long: `A project's .sayso folder can only tighten the policy, and its Rego does not load,
until you trust it. Trust is in its exact content: any change ends it. It holds in
every worktree of the repository that has the same content.

On a terminal the files are shown first, and you are asked.`,
		Example: `  sayso trust
  sayso trust --remove ~/src/shop`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			project, err := openProject(cmd, strings.Join(args, ""))
			if err != nil {
				return err
			}
			layers := slices.DeleteFunc(slices.Clone(project.Settings.Layers), func(l *settings.Layer) bool { return l.Scope != settings.Project })
			if len(layers) == 0 {
				return fmt.Errorf("no .sayso folder with settings or rules applies in %s", project.Dir)
			}
			change := trust
			if remove {
				change = distrust
			}
			for _, layer := range layers {
				if err := change(cmd, layer); err != nil {
					return err
				}
			}
			if !remove {
				printSettingsWarnings(cmd, project.App.Project(project.Dir))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "stop trusting it")
	return cmd
}

func trust(cmd *cobra.Command, layer *settings.Layer) error {
	names := slices.Sorted(maps.Keys(layer.Files))
	if !layer.Trusted && cli.IsTerminal(os.Stdin) {
		for _, name := range names {
			text := strings.ReplaceAll(layer.Files[name], "\r\n", "\n")
			cmd.Printf("%s\n%s\n", cli.ColorsFor(os.Stdout).Bold(mask.Terminal(layer.Path(name))), mask.Terminal(text))
		}
		if !confirm(cmd, "Trust this?") {
			return errors.New("not trusted")
		}
	}
	if err := layer.Trust(); err != nil {
		return err
	}
	cmd.Println(mask.Terminal(fmt.Sprintf("Trusted %s as it is now: %s", layer.Dir, strings.Join(names, ", "))))
	return nil
}

func distrust(cmd *cobra.Command, layer *settings.Layer) error {
	if err := layer.Distrust(); err != nil {
		return err
	}
	cmd.Println(mask.Terminal(layer.Dir), "can now only tighten the policy.")
	return nil
}
