package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/undo"
	"github.com/sayso-guard/sayso/internal/cli"
)

// refused is the exit status of an undo that left something, or found nothing to do.
const refused = exitStatus(1)

// listedCalls is how many calls --list shows a person.
const listedCalls = 20

type undoOptions struct{ list, turn, conversation, yes, dryRun, force, asJSON bool }

func undoCommand() *cobra.Command {
	var o undoOptions
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Take back what a call changed",
		Long: `Show what would be restored, and ask. ID is one from "sayso undo --list" or
"sayso log", or its start. Without one, it is the latest call in this workspace
that changed something and has not been taken back.

A file that has changed since is left alone, unless you give --force. An undo
gets an ID of its own, with which it can be taken back in turn.

Exit status: 0 restored, 1 something was refused or there is nothing to undo, 2 error.`,
		Example: `  sayso undo
  sayso undo --list
  sayso undo 3fa9c1 --dry-run
  sayso undo --turn      all that the agent changed since your last message`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd, strings.Join(args, "")) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.list, "list", false, "list this workspace's recent calls, and what each changed")
	flags.BoolVar(&o.turn, "turn", false, "take back every call of that call's turn")
	flags.BoolVar(&o.conversation, "conversation", false, "take back every call of that call's conversation")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&o.dryRun, "dry-run", false, "only show what would be restored")
	flags.BoolVar(&o.force, "force", false, "also restore what has changed since")
	flags.BoolVar(&o.asJSON, "json", false, "print it as JSON")
	cmd.MarkFlagsMutuallyExclusive("list", "turn", "conversation")
	for _, acting := range []string{"yes", "force"} {
		cmd.MarkFlagsMutuallyExclusive("list", acting)
	}
	return cmd
}

func (o undoOptions) run(cmd *cobra.Command, id string) error {
	project, err := openProject(cmd, "")
	if err != nil {
		return err
	}
	dir, err := filepath.EvalSymlinks(project.Dir)
	if err != nil {
		return err
	}
	store, on := project.Engine.Undo()
	if !on {
		cmd.PrintErrln("sayso: undo is switched off in the settings, so new calls are not kept")
	}
	printer := cli.UndoPrinter{Out: cmd.OutOrStdout(), Store: store, Dir: filepath.ToSlash(dir), IsSecret: project.Engine.IsSecret}
	if o.list {
		return o.printList(cmd, printer)
	}

	choice := undo.Choice{ID: id, Dir: printer.Dir, Environ: os.Environ()}
	if o.turn {
		choice.Scope = undo.Turn
	} else if o.conversation {
		choice.Scope = undo.Conversation
	}
	plan, err := store.Choose(cmd.Context(), choice)
	if errors.Is(err, undo.ErrNothingToUndo) {
		cmd.PrintErrln("sayso:", err)
		if o.asJSON {
			_ = printJSON(cmd, cli.UndoReport{Calls: []cli.UndoCall{}, Steps: []cli.UndoStep{}})
		}
		return refused
	} else if err != nil {
		return err
	}
	defer plan.Close()
	return o.apply(cmd, printer, plan)
}

func (o undoOptions) printList(cmd *cobra.Command, printer cli.UndoPrinter) error {
	records, err := printer.Store.Records(cmd.Context(), printer.Store.In(printer.Dir))
	switch {
	case err != nil:
		return err
	case o.asJSON:
		return printJSON(cmd, cli.ListUndo(records))
	case len(records) == 0:
		cmd.Println("No call in this workspace has changed anything that is still kept.")
	case len(records) > listedCalls:
		cmd.Printf("The last %d of %d; --json lists them all.\n", listedCalls, len(records))
	}
	printer.List(cli.ListUndo(records[max(len(records)-listedCalls, 0):]))
	return nil
}

func (o undoOptions) apply(cmd *cobra.Command, printer cli.UndoPrinter, plan *undo.Plan) error {
	report := cli.NewUndoReport(plan, o.force)
	left, _ := report.Refused()
	if !o.asJSON {
		printer.Plan(report)
		cmd.Println()
	}
	switch {
	case o.dryRun || left == len(report.Steps):
		return o.conclude(cmd, report, "Nothing was changed.", left == 0)
	case !o.yes && (o.asJSON || !confirm(cmd, "Take this back?")):
		return o.conclude(cmd, report, "Nothing was changed. --yes takes it back without asking.", false)
	}

	first := plan.Records[0]
	own := undo.Call{ID: ledger.NewID(), Workspace: first.Workspace, Dir: undo.Name(printer.Dir), Text: "sayso undo " + first.ID}
	if more := len(plan.Records) - 1; more > 0 {
		own.Text += " and " + undo.Count(more, "later call")
	}
	changed, err := plan.Apply(cmd.Context(), own, o.force)
	if err != nil {
		return err
	}
	planned := report.Steps
	report = cli.NewUndoReport(plan, o.force)
	for i, step := range report.Steps {
		if step.Refused != planned[i].Refused && !o.asJSON {
			printer.Refusals(report.Steps[i : i+1])
		}
	}
	if !changed {
		return o.conclude(cmd, report, "Nothing was changed.", false)
	}
	left, _ = report.Refused()
	report.UndoID, report.Restored = own.ID, left == 0
	summary := "Taken back."
	if left > 0 {
		summary = fmt.Sprintf("Taken back but for %d of %d.", left, len(report.Steps))
	}
	return o.conclude(cmd, report, fmt.Sprintf("%s To undo this: sayso undo %s", summary, own.ID), left == 0)
}

func (o undoOptions) conclude(cmd *cobra.Command, report cli.UndoReport, summary string, succeeded bool) error {
	if o.asJSON {
		if err := printJSON(cmd, report); err != nil {
			return err
		}
	} else if cmd.Println(summary); !succeeded {
		if _, forceable := report.Refused(); forceable > 0 {
			cmd.Println("--force also restores what has changed since, and keeps what it replaces.")
		}
		if left, _ := report.Refused(); left > 0 {
			cmd.Println("To leave this call and go further back, give an ID from sayso undo --list.")
		}
	}
	if !succeeded {
		return refused
	}
	return nil
}
