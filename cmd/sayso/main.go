// Command sayso guards a coding agent's tool calls. Run "sayso help".
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/jev"
)

func commands() []*cobra.Command {
	return []*cobra.Command{
		allowCommand(),
		calibrateCommand(),
		checkCommand(),
		doctorCommand(),
		evolutionCommand(),
		gateCommand(),
		hookCommand(),
		installCommand(),
		jevCommand(),
		keyCommand(),
		logCommand(),
		mcpCommand(),
		policyCommand(),
		replayCommand(),
		reportCommand(),
		residentCommand(),
		reviewCommand(),
		rulesCommand(),
		skillsCommand(),
		trustCommand(),
		undoCommand(),
		uninstallCommand(),
		whyCommand(),
	}
}

// version is set by the release build, with -X main.version.
var version string

func main() { os.Exit(run()) }

// exitStatus is an error that sets the exit status and prints nothing.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// failed is the exit status for an error. It is the only one on which every host blocks a call.
const failed = 2

func run() int {
	root := &cobra.Command{
		Use:   "sayso",
		Short: "A guard between a coding agent and its tools",
		Long: `sayso stands between a coding agent and its tools. Routine work passes in
silence, catastrophic commands never run, and everything between runs only on
your say-so.`,
		Example: `  sayso check 'git push --force'    see what would become of a command
  sayso install                     guard every agent on this machine`,
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().String("home", "", "use this `folder` in place of your home folder")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %q", err, cmd.CommandPath()+" --help")
	})
	cobra.AddTemplateFunc("plainSwitches", strings.NewReplacer("[=true|false]", "             ").Replace) // as wide, to keep the columns
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages |", ".FlagUsages | plainSwitches |"))
	root.SetOut(os.Stdout) // or cmd.Print would write to standard error
	root.AddCommand(commands()...)

	err := root.Execute()
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	} else if err != nil {
		if errors.Is(err, jev.NoKey) {
			err = fmt.Errorf(`%w; "sayso key set" stores one`, err)
		}
		fmt.Fprintln(os.Stderr, "sayso:", mask.Terminal(mask.Secrets(err.Error())))
		return failed
	}
	return 0
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
