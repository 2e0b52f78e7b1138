package lang

import (
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/lang/tree"
	"github.com/sayso-guard/sayso/guard/value"
)

// IsEntry reports whether v is an entry of a folder's listing, from which nothing has been picked by name.
func IsEntry(v value.Value) bool {
	return v.Glob && (v.Text == value.Name || strings.HasSuffix(v.Text, "/"+value.Name))
}

// picked is an item as the code that handles it sees it. Where that tests names, an entry is only some file of the folder.
func (e *evaluator) picked(item *object, code *tree.Node) *object {
	if !slices.ContainsFunc(item.alternatives(), func(o *object) bool { return IsEntry(o.Value) }) || !e.testsNames(code) {
		return item
	}
	return item.each(func(o *object) *object {
		if !IsEntry(o.Value) {
			return o
		}
		some := *o
		some.Glob = false
		return &some
	})
}

func (e *evaluator) testsNames(code *tree.Node) bool {
	tests := []string{"==", "===", "in", "slice", "suffix", "extname", "splitext", "endswith", "startswith", "includes", "match", "fullmatch", "fnmatch", "search", "test"}
	isTest := func(n *tree.Node) bool { return slices.Contains(tests, strings.ToLower(n.Text)) }
	for queue := []*tree.Node{code}; len(queue) > 0 && e.err == nil; queue = queue[1:] {
		n := queue[0]
		if e.spend(1); n == nil {
			continue
		}
		queue = append(queue, n.Kids...)
		if n.Kind == tree.Operator && isTest(n) || n.Kind == tree.Member && n.Text == "." && isTest(n.Kids[1]) || n.Kind == tree.If && callsHelper(n.Kids[0]) {
			return true
		}
	}
	return false
}

func callsHelper(condition *tree.Node) bool {
	for condition.Is(tree.Operator) && len(condition.Kids) > 0 {
		condition = condition.Kids[len(condition.Kids)-1]
	}
	return condition.Is(tree.Call) && condition.Kids[0].Is(tree.Name)
}

// narrow gives a variable that stands for any file of a folder the pattern that a condition tests it against.
func (e *evaluator) narrow(condition *tree.Node) {
	if name, patterns := e.tested(condition); patterns != nil && !e.flat {
		if home := e.owner(name); home != nil {
			e.set(home.field(name), narrowed(e.own(home, name), patterns))
		}
	}
}

func narrowed(file, patterns *object) *object {
	if patterns == nil {
		return file
	}
	return file.each(func(o *object) *object {
		folder, isSome := strings.CutSuffix(o.Text, value.Name)
		if o.Glob && o.Text == "*" {
			folder = ""
		} else if !isSome || o.kind == number || o.Text == temporaryFile || folder != "" && !strings.HasSuffix(folder, "/") {
			return o
		}
		return patterns.each(func(pattern *object) *object { return matches(o.with(folder + pattern.Text).as(o.kind)) })
	})
}

func (e *evaluator) tested(n *tree.Node) (name string, patterns *object) {
	switch {
	case !n.Is(tree.Operator) && !n.Is(tree.Call) || len(n.Kids) != 2 || e.depth > detailDepth:
	case n.Kind == tree.Operator && (n.Text == "and" || n.Text == "or"):
		e.depth++
		name, patterns = e.tested(n.Kids[0])
		e.depth--
		if other, more := e.tested(n.Kids[1]); n.Text == "and" && patterns == nil {
			return other, more
		} else if n.Text == "or" && (other != name || patterns == nil || more == nil) {
			return "", nil
		} else if n.Text == "or" {
			patterns = oneOf(patterns, more)
		}
	case n.Text == "==" && n.Kids[0].Is(tree.Name) && n.Kids[1].Is(tree.String):
		return n.Kids[0].Text, text(n.Kids[1].Text)
	case n.Text == "==" && n.Kids[0].Is(tree.Member) && n.Kids[0].Kids[0].Is(tree.Name) && n.Kids[0].Kids[1].Is(tree.String) && n.Kids[0].Kids[1].Text == "suffix" && n.Kids[1].Is(tree.String):
		return n.Kids[0].Kids[0].Text, text("*" + n.Kids[1].Text)
	case n.Kind == tree.Call && n.Kids[0].Is(tree.Member) && n.Kids[0].Kids[0].Is(tree.Name) && n.Kids[0].Kids[1].Is(tree.String) &&
		strings.EqualFold(n.Kids[0].Kids[1].Text, "endswith") && (n.Kids[1].Is(tree.String) || n.Kids[1].Is(tree.List) || n.Kids[1].Is(tree.Name)):
		return n.Kids[0].Kids[0].Text, join([]*object{text("*"), e.element(e.flatten(e.eval(n.Kids[1])))}, "")
	}
	return name, patterns
}
