package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// clean replaces what the parser refuses or reads otherwise than Bash does,
// leaving every other byte at its offset.
func clean(text string) string {
	if rest, ok := strings.CutPrefix(text, "\uFEFF"); ok {
		text = "   " + rest
	}
	// To the parser a carriage return is a space, after which "#" would hide the line.
	text = strings.ReplaceAll(text, "\r#", "?#")
	return strings.ToValidUTF8(text, "?")
}

// edit puts text in place of the bytes from start to end.
type edit struct {
	start, end int
	text       string
}

// apply makes edits that are given from the last to the first.
func apply(text string, edits []edit) string {
	var edited strings.Builder
	from := 0
	for _, e := range slices.Backward(edits) {
		edited.WriteString(text[from:e.start])
		edited.WriteString(e.text)
		from = e.end
	}
	return edited.String() + text[from:]
}

// repairs returns edits that make the parser read tree's text as the shell does.
func repairs(tree parsed) []edit {
	if edits := endComments(tree); len(edits) > 0 {
		return edits
	}
	if edits := continueArrays(tree); len(edits) > 0 {
		return edits
	}
	failure, ok := errors.AsType[syntax.ParseError](tree.err)
	if !ok {
		return nil
	}
	at := min(int(failure.Pos.Offset()), len(tree.text))
	if quoted, ok := strings.CutPrefix(failure.Text, "unclosed here-document "); ok {
		return closeHereDocument(tree.text, at, quoted[1:len(quoted)-1])
	}
	return separateParentheses(tree.text, at)
}

// endComments blanks a backslash at the end of a comment. The parser would take
// the next line for more arguments, where the shell runs it as a command.
func endComments(tree parsed) []edit {
	if !strings.Contains(tree.text, "#") || !strings.Contains(tree.text, "\\\n") && !strings.Contains(tree.text, "\\\r\n") {
		return nil
	}
	var edits []edit
	end := 0
	for _, start := range tree.comments() {
		if start < end {
			continue
		}
		end = commentEnd(tree.text, start)
		if kept := start + len(strings.TrimRight(tree.text[start:end], "\\\r")); strings.Contains(tree.text[kept:end], `\`) {
			edits = append(edits, edit{kept, end, strings.Repeat(" ", end-kept)})
		}
	}
	slices.Reverse(edits)
	return edits
}

// continueArrays blanks the "#" of "a=(b)#", which starts no comment in Bash.
func continueArrays(tree parsed) (edits []edit) {
	if strings.Contains(tree.text, ")#") {
		tree.inspect(func(node syntax.Node) {
			if array, ok := node.(*syntax.ArrayExpr); ok && edits == nil {
				if end := min(int(array.End().Offset()), len(tree.text)); strings.HasPrefix(tree.text[end:], "#") {
					edits = []edit{{end, end + 1, " "}}
				}
			}
		})
	}
	return edits
}

// closeHereDocument ends a here-document where Bash does: at a delimiter that
// the ")" of a substitution follows, or else at the end of the text.
func closeHereDocument(text string, start int, delimiter string) []edit {
	if i := strings.Index(text[start:], "\n"+delimiter+")"); i >= 0 && strings.Contains(text[:start], "$(") {
		end := start + i + 1 + len(delimiter)
		return []edit{{end, end, "\n"}}
	}
	return []edit{{len(strings.TrimSuffix(text, "\n")), len(text), "\n" + delimiter + "\n"}}
}

// separateParentheses turns the "((" around an error into "( (" if no "))" closes it:
// Bash then takes it for two subshells.
func separateParentheses(text string, at int) []edit {
	open := strings.LastIndex(text[:min(at+len("$(("), len(text))], "((")
	if open < 0 {
		return nil
	}
	depth := 0
	for i := open + 1; i+1 < len(text); i++ {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 && text[i+1] != ')' && i+2 >= at {
			return []edit{{open + 1, open + 1, " "}}
		}
		if depth == 0 {
			break
		}
	}
	return nil
}
