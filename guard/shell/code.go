package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

// source is a piece of code being walked.
type source struct {
	text, file   string
	holes        []value.Source // where the holes in text came from
	glob         bool           // patterns in text may stand for file names, even in quotes
	outermost    bool           // it is the text given to Walk
	tree         parsed
	callsUnknown bool // one of its command words is not known
	functions    map[*syntax.Lit]*function
}

// walkCode walks text that became code while the shell ran.
func (sh *shell) walkCode(code value.Value, file string) outcome {
	if !code.Known() || slices.ContainsFunc(code.Sources, func(s value.Source) bool { return s.Kind != value.File }) {
		sh.notice(UnknownCode, code)
		sh.trace(code)
		if strings.Trim(code.Text, value.Unknown+value.Name+defaultIFS) == "" {
			output, _ := SessionOf(code)
			sh.print(stdout, output)
			if !code.Known() {
				sh.afterUnknownCode(code, file)
			}
			return sh.mayFail()
		}
	}
	src := &source{text: code.Text, file: file, holes: code.Sources, glob: code.Glob}
	result := sh.walkSource(src)
	if src.callsUnknown && !code.Known() { // a hole where a command stands may be an assignment
		sh.continueFrom(result)
		sh.widenVariables(anyVariable)
		return sh.mayFail()
	}
	return result
}

func (sh *shell) walkSource(src *source) outcome {
	if !sh.spend(min(len(src.text), maxCode) * 8) {
		return sh.mayFail()
	}
	// A backslash before CRLF joins two lines for whoever wrote it, but not for Bash.
	if apart := strings.ReplaceAll(src.text, "\\\r\n", "  \n"); apart != src.text {
		if tree := sh.parse(apart, sh.dialect); tree.err == nil {
			twin := *src
			sh.process(func() { sh.continueFrom(sh.walkTree(&twin, tree)) })
		}
	}
	return sh.walkTree(src, sh.parse(src.text, sh.dialect))
}

func (sh *shell) walkTree(src *source, tree parsed) outcome {
	outer := sh.source
	sh.source = src
	src.tree = tree
	if src.outermost {
		sh.at = Site{Text: src.text, End: len(src.text)}
	}
	result := sh.walkStatements(src)
	if src.tree.err != nil {
		cause := src.tree.err.Error()
		if src.file != "" {
			cause = src.file + ": " + cause
		}
		sh.notice(Unreadable, value.Of(cause))
	}
	sh.source = outer
	return result
}

// walkStatements walks src's tree. If the shell is not known, a statement that
// zsh parses in another way than Bash is walked in both.
func (sh *shell) walkStatements(src *source) outcome {
	stmts := src.tree.stmts
	if sh.dialect == Bash && src.tree.lang == syntax.LangZsh { // it was written for zsh, which may be what runs it
		return sh.inDialect(AnyDialect, func() outcome { return sh.list(stmts) })
	}
	if sh.dialect != AnyDialect || src.tree.lang != syntax.LangBash || !mayParseDifferently(src.text) || !parsesDifferently(stmts...) {
		return sh.list(stmts)
	}
	zsh := *src
	zsh.tree, zsh.functions = sh.parse(src.text, Zsh), nil
	both := func(asBash, asZsh []*syntax.Stmt) outcome {
		return sh.fork(2, func(i int) outcome {
			if i == 0 {
				return sh.inDialect(Bash, func() outcome { return sh.list(asBash) })
			}
			sh.source = &zsh
			sh.rerunning++
			result := sh.inDialect(Zsh, func() outcome { return sh.list(asZsh) })
			sh.rerunning--
			sh.source, src.callsUnknown = src, src.callsUnknown || zsh.callsUnknown
			return result
		})
	}
	if src.tree.err == nil {
		src.tree.err = zsh.tree.err
	}
	if len(stmts) != len(zsh.tree.stmts) {
		return both(stmts, zsh.tree.stmts)
	}
	result := sh.succeeds()
	for i, stmt := range stmts {
		if sh.continueFrom(result); parsesDifferently(stmt) {
			result = both(stmts[i:i+1], zsh.tree.stmts[i:i+1])
		} else {
			result = sh.statement(stmt)
		}
	}
	return result
}

func (sh *shell) eval(args []word) outcome {
	return sh.walkCode(sh.concat(valuesOf(withoutDashes(args)), " "), sh.source.file)
}

// sourceFile is the builtins source and ".".
func (sh *shell) sourceFile(args []word) outcome {
	if args = withoutDashes(args); len(args) == 0 {
		return sh.fails()
	}
	path := args[0].Value
	var code value.Value
	if fd, ok := descriptorAt(path.Text); ok {
		code = sh.inputOrUnknown(fd)
	} else {
		code = sh.read(path)
	}
	if sh.allexport && !code.Known() {
		files := resolveDir(sh.dir(), path) + "\n" + sh.environment()[ExportedFiles].Text
		sh.set(ExportedFiles, scalar(value.Of(files)))
	}
	called := callee{sourced: code.Text}
	return sh.recurse(called, args[1:], func(args []word) outcome {
		return sh.inFrame(called, args, func() outcome { return sh.walkCode(code, path.Text) })
	})
}
