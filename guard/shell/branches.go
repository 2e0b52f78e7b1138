package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// chain lists the operators of "a && b || c" or "a | b | c" from the left. The
// tree is as deep as the chain is long, so it is not walked by recursion.
func chain(last *syntax.BinaryCmd) []*syntax.BinaryCmd {
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		link, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(link.Op) != isPipe(last.Op) || left.Negated || len(left.Redirs) > 0 {
			slices.Reverse(links)
			return links
		}
		links = append(links, link)
	}
}

// guarding is the statement of a chain that is being walked, and the end of what runs only if it succeeds.
type guarding struct {
	stmt *syntax.Stmt
	end  int
}

// guardedEnds has the end of the run of "&&" that starts at each link.
func guardedEnds(links []*syntax.BinaryCmd) []int {
	ends := make([]int, len(links)+1)
	for i, link := range slices.Backward(links) {
		if link.Op == syntax.AndStmt {
			ends[i] = max(ends[i+1], int(link.Y.End().Offset()))
		}
	}
	return ends
}

func (sh *shell) andOr(last *syntax.BinaryCmd) outcome {
	links := chain(last)
	ends := guardedEnds(links)
	sh.guarding = guarding{links[0].X, ends[0]}
	result := sh.condition(links[0].X)
	for i, link := range links {
		if link.Op == syntax.AndStmt { // after "||" the chain goes on without it
			sh.guarding = guarding{link.Y, ends[i+1]}
		}
		next, skipped := result.branch(link.Op == syntax.AndStmt)
		sh.state = next
		if link == last {
			result = sh.statement(link.Y)
		} else {
			result = sh.condition(link.Y)
		}
		result = sh.joinOutcomes(result, skipped)
	}
	return result
}

func (sh *shell) ifClause(clause *syntax.IfClause) outcome {
	result := unreachable().mayFail()
	for ; clause != nil; clause = clause.Else {
		test := sh.condition(clause.Cond...) // an else has none, and so succeeds
		sh.state = test.ok
		result = sh.joinOutcomes(result, sh.list(clause.Then))
		if len(clause.Cond) == 0 {
			return result
		}
		sh.state = test.failed
	}
	return sh.joinOutcomes(result, sh.succeeds())
}

func (sh *shell) caseClause(clause *syntax.CaseClause) outcome {
	sh.expandForEffects(clause.Word)
	result, fallen := unreachable().mayFail(), unreachable()
	exhaustive := false
	for _, item := range clause.Items {
		for _, pattern := range item.Patterns {
			sh.expandForEffects(pattern)
			exhaustive = exhaustive || pattern.Lit() == "*"
		}
		unmatched := sh.state
		sh.state = sh.join(unmatched, fallen)
		arm := sh.list(item.Stmts)
		result = sh.joinOutcomes(result, arm)
		if sh.state = unmatched; item.Op != syntax.Break {
			fallen = sh.join(fallen, sh.join(arm.ok, arm.failed))
		}
	}
	if exhaustive {
		return result
	}
	return sh.joinOutcomes(result, sh.succeeds())
}
