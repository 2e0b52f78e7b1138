package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/paths"
)

// openApp returns the guard of the home folder that --home or the environment names.
func openApp(cmd *cobra.Command) (*app.App, error) {
	home, err := paths.Home(cmd.Flag("home").Value.String())
	if err != nil {
		return nil, err
	}
	return app.New(home), nil
}

// openProject returns the guard as it applies in dir, or with "" in the working folder.
func openProject(cmd *cobra.Command, dir string) (*app.Project, error) {
	a, err := openApp(cmd)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	return a.Project(dir), nil
}

// printSettingsWarnings reports settings that are broken or do not apply.
func printSettingsWarnings(cmd *cobra.Command, project *app.Project) {
	for _, problem := range project.Settings.Problems {
		cmd.PrintErrln("broken:", mask.Terminal(mask.Secrets(problem.Error())))
	}
	for _, note := range project.Settings.Notes {
		cmd.PrintErrln("note:", mask.Terminal(note))
	}
}

func printJSON(cmd *cobra.Command, value any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// group sets up a command that only has subcommands: alone it prints help, and an unknown subcommand is an error.
func group(cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return cmd
}

// confirm asks a question on the terminal. No answer is a no.
func confirm(cmd *cobra.Command, question string) bool {
	cmd.Print(question, " [y/N] ")
	var answer string
	_, _ = fmt.Fscanln(cmd.InOrStdin(), &answer)
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
