package shell

import (
	"cmp"
	"context"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// shell is one walk. Subshells and child shells borrow it, and put back what they changed.
type shell struct {
	ctx     context.Context
	machine Machine
	budget
	state
	scope
	choices choices
	pace    pace

	slots    map[key]int // where each name is in a table
	exports  []key       // every name that was ever exported
	declared []*function
	opened   []*stream // by the statements in progress, to be closed after them
}

// scope is what depends on where the walk is, and not on the path taken there.
type scope struct {
	home, zero string // $HOME and $0, until the code sets them
	dialect    Dialect
	options    options
	stage      stage
	guarding   guarding
	source     *source
	at         Site // without Dir
	exits      *exits
	childShell *childShell
	frame      *frame
	loop       *loop
	tested     bool // a failure here does not trigger set -e
	forks      int  // pipelines and background jobs around this point
	unrolled   int  // passes that the for loops around this point make
}

func newShell(ctx context.Context, start Start, machine Machine) *shell {
	return &shell{
		ctx: ctx, machine: machine,
		state: state{dirs: []string{cmp.Or(start.Dir, value.Unknown)}},
		scope: scope{home: cmp.Or(start.Home, value.Unknown), zero: value.Unknown, dialect: start.Dialect.orAny(), source: &source{}, unrolled: 1},
	}
}

// site is the present place, in the folder for this run of each.
func (sh *shell) site() Site {
	at := sh.at
	at.Dir = sh.dir()
	return at
}

func (sh *shell) notice(what Event, about value.Value) {
	if !sh.stopped {
		at := sh.at
		at.Dir = summarizeTexts(sh.dirs)
		sh.machine.Notice(at, what, about)
	}
}

// locate makes stmt the present place.
func (sh *shell) locate(stmt *syntax.Stmt) {
	start, end := int(stmt.Pos().Offset()), 0
	if stmt.Cmd != nil {
		end = int(stmt.Cmd.End().Offset())
	}
	for _, redirect := range stmt.Redirs {
		end = max(end, int(redirect.Word.End().Offset()))
	}
	end = min(sh.source.tree.original(end), len(sh.source.text))
	start = min(sh.source.tree.original(start), end)
	sh.at.Text, sh.at.Script = sh.source.text[start:end], sh.source.file
	if sh.at.Guards = 0; stmt == sh.guarding.stmt && sh.source.outermost && !stmt.Negated {
		sh.at.Guards = sh.source.tree.original(sh.guarding.end)
	}
	if sh.source.outermost {
		sh.at.Start, sh.at.End = start, end
	}
}

func (sh *shell) list(stmts []*syntax.Stmt) outcome {
	result := sh.succeeds()
	for _, stmt := range stmts {
		sh.continueFrom(result)
		result = sh.statement(stmt)
	}
	return result
}

// condition walks statements whose exit status is looked at.
func (sh *shell) condition(stmts ...*syntax.Stmt) outcome {
	tested := sh.tested
	sh.tested = true
	result := sh.list(stmts)
	sh.tested = tested
	return result
}

func (sh *shell) statement(stmt *syntax.Stmt) outcome {
	if !sh.step() || !sh.enter() {
		return sh.mayFail()
	}
	at, tested := sh.at, sh.tested
	sh.tested = tested || stmt.Negated
	var result outcome
	if stmt.Background || stmt.Coprocess || stmt.Disown {
		before := sh.pace
		sh.concurrently(func() { sh.continueFrom(sh.redirected(stmt)) })
		sh.pace = pace{before.jobs + 1, before.pauses}
		result = sh.succeeds()
	} else if result = sh.redirected(stmt); stmt.Negated {
		result = result.negated()
	}
	if hasOwnStatus(stmt.Cmd) {
		sh.walkCommandTraps(&result)
		if result.failed.errexit && !sh.tested {
			sh.exitFrom(result.failed)
			// Some hosts run the typed command on the left of &&, where Bash ignores set -e.
			if !sh.source.outermost {
				result.failed = result.failed.printedLine()
			}
		}
	}
	sh.at, sh.tested = at, tested
	sh.leave()
	return result
}

// hasOwnStatus is false for commands that only pass on the status of one inside them.
func hasOwnStatus(cmd syntax.Command) bool {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.BinaryCmd:
		return isPipe(cmd.Op)
	}
	return false
}

// ignoresValues reports whether nothing is gained by telling a statement's values
// apart, as with a message or a comparison.
func (sh *shell) ignoresValues(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return false
	}
	for _, r := range stmt.Redirs {
		if r.Op != syntax.DplOut || r.Word.Lit() != "2" {
			return false
		}
	}
	switch call.Args[0].Lit() {
	case "echo":
		return len(sh.descriptors) == 0 || len(stmt.Redirs) > 0 && len(sh.streams(stderr)) == 0
	case "[":
		return len(call.Args) > 4 && call.Args[1].Lit() != "!"
	case "test":
		return len(call.Args) > 3 && call.Args[1].Lit() != "!"
	}
	return false
}

func (sh *shell) redirected(stmt *syntax.Stmt) outcome {
	if _, chain := stmt.Cmd.(*syntax.BinaryCmd); chain && len(stmt.Redirs) == 0 {
		return sh.compound(stmt.Cmd)
	}
	sh.locate(stmt)
	allowed := sh.runsAllowed()
	if sh.ignoresValues(stmt) {
		allowed = 0
	}
	inZsh := sh.dialect == Zsh
	return sh.eachUpTo(allowed, func() outcome {
		before := sh.beforeRedirections()
		call, simple := stmt.Cmd.(*syntax.CallExpr)
		if !simple {
			sh.lastWord = nil
			sh.redirect(stmt, &before)
			if stmt.Cmd == nil && len(sh.streams(stdin)) > 0 && sh.isZsh() { // redirections alone run cat
				sh.print(stdout, sh.inputOrUnknown(stdin))
			}
			return sh.closeStreams(before, sh.compound(stmt.Cmd))
		}
		args := sh.commandWords(call.Args, inZsh)
		sh.redirect(stmt, &before)
		if len(call.Assigns) == 0 {
			sh.lastWord = nil
		}
		if len(args) == 1 && args[0].Text == "exec" {
			sh.keepStreams(before)
			return sh.mayFail()
		}
		if len(call.Assigns) == 0 && sh.isTest(args) {
			return sh.closeStreams(before, sh.testCommand(call.Args, args))
		}
		if len(call.Args) == 0 {
			return sh.closeStreams(before, sh.assignAll(call.Assigns))
		}
		return sh.closeStreams(before, sh.simple(call.Assigns, args))
	})
}

func (sh *shell) compound(cmd syntax.Command) outcome {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		return sh.list(cmd.Stmts)
	case *syntax.Subshell:
		sh.process(func() { sh.continueFrom(sh.list(cmd.Stmts)) })
	case *syntax.BinaryCmd:
		if isPipe(cmd.Op) {
			return sh.pipeline(cmd)
		}
		return sh.andOr(cmd)
	case *syntax.IfClause:
		return sh.ifClause(cmd)
	case *syntax.CaseClause:
		return sh.caseClause(cmd)
	case *syntax.WhileClause:
		sh.whileClause(cmd)
	case *syntax.ForClause:
		sh.forClause(cmd)
	case *syntax.FuncDecl:
		return sh.declareFunction(cmd)
	case *syntax.DeclClause:
		sh.declareClause(cmd)
	case *syntax.TestClause:
		return sh.testClause(cmd.X)
	case *syntax.ArithmCmd:
		sh.arithmetic(cmd.X)
	case *syntax.LetClause:
		for _, expr := range cmd.Exprs {
			sh.arithmetic(expr)
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return sh.statement(cmd.Stmt)
		}
	case *syntax.CoprocClause:
		sh.coprocess(cmd)
	}
	return sh.mayFail()
}
