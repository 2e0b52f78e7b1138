package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/hosts"
	"github.com/sayso-guard/sayso/internal/cli/doctor"
	"github.com/sayso-guard/sayso/review/evolution"
)

func installCommand() *cobra.Command {
	var portable bool
	cmd := &cobra.Command{
		Use:   "install [HOST...]",
		Short: "Guard the agents on this machine",
		Long: `Register sayso with each HOST, or with every host found. The rest of the host's
settings stay as they are. Run it again after moving or upgrading sayso.

Hosts: ` + strings.Join(hosts.Names(), ", "),
		Example: `  sayso install
  sayso install claude codex
  sayso install claude --portable    for settings that a container shares`,
		ValidArgs: hosts.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			where, chosen, err := chooseHosts(cmd, names)
			if err != nil {
				return err
			}
			if len(chosen) == 0 {
				return fmt.Errorf("no host was found; name one of %s", strings.Join(hosts.Names(), ", "))
			}
			if where.Hook, err = hookPath(); err != nil {
				return err
			}
			if portable {
				if !slices.Equal(names, []string{"claude"}) {
					return errors.New("only Claude Code's settings can be shared: sayso install claude --portable")
				}
				if where.Hook, err = portableHook(); err != nil {
					return err
				}
			}
			if err := applyToHosts(hooks.Host.Install, chosen, where, cmd.OutOrStdout()); err != nil {
				return err
			}
			if slices.ContainsFunc(chosen, hooks.Approves) {
				cmd.Println("sayso can also spare you the host's own prompts for reads and routine work: " + doctor.ApprovalHint + ".")
			}
			cmd.Println("Run `sayso doctor` to see it answer. Run `sayso uninstall` before you delete sayso: a missing hook blocks every tool.")
			return nil
		},
	}
	cmd.Flags().BoolVar(&portable, "portable", false, "write no path of this machine: find the hook on PATH, and the home folder in HOME")
	return cmd
}

func uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall [HOST...]",
		Short: "Stop guarding the agents on this machine",
		Long: `Remove sayso from each HOST, or from every host found. Its settings, its key and
its ledger stay.`,
		Example: `  sayso uninstall
  sayso uninstall codex`,
		ValidArgs: hosts.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			where, chosen, err := chooseHosts(cmd, names)
			if err != nil {
				return err
			}
			if len(chosen) == 0 {
				cmd.Println("No host was found.")
			}
			uninstall := func(host hooks.Host, where hooks.Setup) ([]string, error) {
				lines, err := host.Uninstall(where)
				if err != nil {
					return lines, err
				}
				more, err := evolution.Uninstall(cmd.Context(), host, where)
				return append(lines, more...), err
			}
			return applyToHosts(uninstall, chosen, where, cmd.OutOrStdout())
		},
	}
}

// chooseHosts returns the named hosts, or with no names those that the user has.
func chooseHosts(cmd *cobra.Command, names []string) (hooks.Setup, []hooks.Host, error) {
	a, err := openApp(cmd)
	if err != nil {
		return hooks.Setup{}, nil, err
	}
	where := userSetup(cmd, a.Home)
	var chosen []hooks.Host
	for _, name := range names {
		host, err := hosts.Named(name)
		if err != nil {
			return hooks.Setup{}, nil, err
		}
		chosen = append(chosen, host)
	}
	if len(names) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(hosts.All()), func(host hooks.Host) bool { return !where.Has(host) })
	}
	return where, chosen, nil
}

// userSetup heeds the variables that move a host's folder, unless --home names another user's.
func userSetup(cmd *cobra.Command, home string) hooks.Setup {
	if cmd.Flag("home").Changed {
		return hooks.Setup{Home: home}
	}
	return hooks.Setup{Home: home, Vars: hooks.NewEnv(home, os.Environ()).Vars}
}
