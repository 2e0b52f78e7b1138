package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// exits holds a shell process's traps and the states in which it may exit.
type exits struct {
	traps  []trap
	inTrap bool

	// The states in which it may end, before and after it set its first trap.
	untrapped, trapped state
	merged             *table // the names last joined into trapped
}

// process walks a subshell. Only what it prints outlasts it.
func (sh *shell) process(body func()) {
	before, scope := sh.state, sh.scope
	sh.exits, sh.loop = &exits{untrapped: unreachable(), trapped: unreachable()}, nil
	if sh.frame != nil {
		sh.frame = sh.frame.inSubshell()
	}
	body()
	if sh.frame != nil {
		sh.exitFrom(sh.join(sh.frame.returned.ok, sh.frame.returned.failed))
	}
	sh.walkExitTraps()
	sh.exitFrom(sh.state)
	before.printed = sh.exits.untrapped.printed
	sh.state, sh.scope = before, scope
}

// exitFrom records that the process may end in s.
func (sh *shell) exitFrom(s state) {
	switch exits := sh.exits; {
	case len(exits.traps) == 0: // only the output matters
		exits.untrapped = sh.join(exits.untrapped, state{printed: s.printed, dead: s.dead})
	case s.dead <= exits.trapped.dead:
		exits.trapped, exits.merged = sh.joinSince(exits.trapped, s, exits.merged), s.names
	}
}

// concurrently walks a process that runs at the same time as its parent.
func (sh *shell) concurrently(body func()) {
	sh.forks++
	sh.process(body)
	sh.forks--
}

// stage is the statement of a pipeline that is being walked.
type stage struct {
	stmt          *syntax.Stmt
	reads, writes bool // a pipe
}

func (s stage) pipes(stmt *syntax.Stmt, fd int) bool {
	return stmt == s.stmt && (fd == stdin && s.reads || fd == stdout && s.writes)
}

func (sh *shell) pipeline(last *syntax.BinaryCmd) outcome {
	links := chain(last)
	var piped *stream
	connect := func(stmt *syntax.Stmt) {
		if sh.stage = (stage{stmt, piped != nil, stmt != last.Y}); piped != nil {
			sh.attach(stdin, piped)
		}
	}
	for i, link := range links {
		stmt := link.X
		if i > 0 {
			stmt = links[i-1].Y
		}
		sh.forks++
		piped = &stream{content: sh.capture(func() {
			if connect(stmt); link.Op == syntax.PipeAll {
				sh.duplicate(stderr, stdout)
			}
			sh.continueFrom(sh.statement(stmt))
		})}
		sh.forks--
	}
	run := sh.concurrently
	if _, reads := last.Y.Cmd.(*syntax.WhileClause); reads {
		run = sh.process // recursion in "ls | while read" walks a tree and is no bomb
	}
	var end state
	staysInShell := sh.mayBeZsh() || sh.options&lastPipe != 0
	run(func() {
		connect(last.Y)
		sh.continueFrom(sh.statement(last.Y))
		if end = sh.state; staysInShell && sh.frame != nil {
			end = sh.join(end, sh.join(sh.frame.returned.ok, sh.frame.returned.failed))
		}
	})
	if staysInShell { // as zsh runs the last stage, which "… | read x" relies on
		end.descriptors, end.printed, end.lastWord = sh.descriptors, sh.printed, nil
		if sh.dialect == Zsh && end.dead == sh.dead {
			sh.state = end
		} else {
			sh.state = sh.join(sh.state, end)
		}
	}
	return sh.mayFail()
}

func (sh *shell) coprocess(clause *syntax.CoprocClause) {
	stmt := clause.Stmt
	// The parser takes the first word of a simple command for the coprocess's name.
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && clause.Name != nil {
		whole := *stmt
		whole.Cmd = &syntax.CallExpr{Args: append([]*syntax.Word{clause.Name}, call.Args...)}
		stmt = &whole
	}
	sh.concurrently(func() {
		sh.attach(stdin, &stream{content: []value.Value{value.From()}})
		sh.continueFrom(sh.statement(stmt))
	})
}
