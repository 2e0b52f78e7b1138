package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sayso-guard/sayso/internal/app"
	"github.com/sayso-guard/sayso/internal/cli"
	"github.com/sayso-guard/sayso/internal/keys"
	"github.com/sayso-guard/sayso/internal/resident/wire"
	"github.com/sayso-guard/sayso/internal/textfile"
)

func keyCommand() *cobra.Command {
	cmd := group(&cobra.Command{
		Use:   "key",
		Short: "Store, remove or look for the Jev key",
		Long: `A key is stored for the endpoint that the settings name, and is sent to no other.
A stored key wins over ` + keys.Variable + `.`,
		Example: `  sayso key set                  type or paste it, unseen
  sayso key set --file < key.txt
  sayso key status`,
	})
	var inFile bool
	set := keySubcommand("set", "Store the key given on standard input", func(cmd *cobra.Command, p *app.Project, _ string) error {
		key, err := readKey(cmd, p.Endpoint.BaseURL)
		if err != nil {
			return err
		}
		place := keys.Keyring
		if inFile {
			place = keys.File
		}
		if place, err = p.App.Keys.Set(p.Endpoint.BaseURL, key, place); err != nil {
			return err
		}
		cmd.Printf("Stored the key for %s in %s.\n", p.Endpoint.BaseURL, keyPlace(p, place))
		return nil
	})
	set.Flags().BoolVar(&inFile, "file", false, "use a file that only you can read, even if there is a keyring")
	cmd.AddCommand(set,
		keySubcommand("remove", "Remove the stored key", removeKey),
		keySubcommand("status", "Say where the key comes from; exit 1 if one is needed and there is none", keyStatus),
	)
	return cmd
}

func keySubcommand(name, short string, do func(cmd *cobra.Command, p *app.Project, envKey string) error) *cobra.Command {
	return &cobra.Command{
		Use:   name,
		Short: short,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 { // cobra's own message would repeat the key
				return errors.New("this takes no argument: a key goes on standard input, where no history keeps it")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			a, err := openApp(cmd)
			if err != nil {
				return err
			}
			project := a.Project("")
			if project.Config.Broken != nil {
				return fmt.Errorf("mend the settings first, since they name the endpoint: %w", project.Config.Broken)
			}
			envKey := os.Getenv(keys.Variable)
			wire.FixEnviron(a.Home) // use the same keyring as a hook would
			return do(cmd, project, envKey)
		},
	}
}

func readKey(cmd *cobra.Command, endpoint string) (string, error) {
	var typed []byte
	var err error
	if cli.IsTerminal(os.Stdin) {
		cmd.PrintErrf("Key for %s: ", endpoint)
		typed, err = term.ReadPassword(int(os.Stdin.Fd()))
		cmd.PrintErrln()
	} else {
		typed, err = io.ReadAll(io.LimitReader(os.Stdin, 4*keys.MaxLength))
	}
	if err != nil {
		return "", err
	}
	key, err := textfile.Decode(typed)
	return strings.TrimSpace(key), err
}

func removeKey(cmd *cobra.Command, p *app.Project, _ string) error {
	place, err := p.App.Keys.Remove(p.Endpoint.BaseURL)
	switch {
	case err != nil:
		return err
	case place == keys.Nowhere:
		cmd.Printf("No key was stored for %s.\n", p.Endpoint.BaseURL)
	default:
		cmd.Printf("Removed the key for %s.\n", p.Endpoint.BaseURL)
	}
	return nil
}

func keyStatus(cmd *cobra.Command, p *app.Project, envKey string) error {
	endpoint := p.Endpoint.BaseURL
	switch _, place, err := p.App.Keys.Get(endpoint); {
	case err != nil:
		return err
	case place != keys.Nowhere:
		cmd.Printf("The key for %s is in %s.\n", endpoint, keyPlace(p, place))
	case envKey != "":
		cmd.Printf("The key for %s comes from %s.\n", endpoint, keys.Variable)
	case p.Endpoint.Local():
		cmd.Printf("%s is local, and is asked without a key.\n", endpoint)
	default:
		cmd.Printf("There is no key for %s. Hard rules deny, levels 2 and 3 ask, and nothing leaves this machine.\n", endpoint)
		return exitStatus(1)
	}
	return nil
}

func keyPlace(p *app.Project, place keys.Place) string {
	if place == keys.Keyring {
		return "the system keyring"
	}
	return p.App.Keys.Path(p.Endpoint.BaseURL)
}
