package review

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/sayso-guard/sayso/advice/skills"
)

// declaredInMarkdown finds the commands in a file's front matter, and a skill's shell examples.
func declaredInMarkdown(file File) (found []piece) {
	add := func(when string, commands []string, complete bool, cause string) {
		for _, command := range commands {
			found = append(found, piece{file.Path, when, shell, command})
		}
		if !complete {
			found = append(found, piece{file.Path, when, unread, cause})
		}
	}
	hooks, complete := frontMatterCommands(file.text())
	add(atUse, hooks, complete, "the hooks or servers in its front matter cannot be read")
	if path.Base(file.Path) == skillFile {
		examples, complete := shellExamples(file.text(), 2)
		add(suggested, examples, complete, "its lists or quotes are nested too deeply")
	}
	return found
}

// frontMatterCommands finds the hooks and servers that a Markdown file declares.
// If it has some that cannot be read, complete is false.
func frontMatterCommands(markdown string) (found []string, complete bool) {
	front, _, err := skills.CutFrontMatter(markdown)
	if err != nil {
		return nil, !strings.Contains(markdown, "hooks") && !strings.Contains(markdown, "mcpServers")
	}
	complete = true
	for _, key := range slices.Sorted(maps.Keys(front)) {
		var decoded any
		node := front[key]
		decodeErr := node.Decode(&decoded)
		data, encodeErr := json.Marshal(decoded)
		value := gjson.ParseBytes(data)
		if key == "hooks" || key == "mcpServers" {
			// Text in this place is YAML that did not parse.
			complete = complete && decodeErr == nil && encodeErr == nil && !strings.Contains(value.Str, ":")
		}
		found = append(found, commands(value)...)
	}
	return found, complete
}

// shellExamples returns the fenced shell blocks of a Markdown text. A model may
// also follow one that is quoted in another code block, so it looks that many
// levels deep. If blocks are nested too deeply to read, complete is false.
func shellExamples(markdown string, levels int) (examples []string, complete bool) {
	complete = true
	// With no parser for HTML, a block between tags such as <details> is found.
	blocks := parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized[parser.BlockParser](depthLimit{parser.NewListParser(), &complete}, 1),
		util.Prioritized(parser.NewListItemParser(), 2),
		util.Prioritized(parser.NewCodeBlockParser(), 3),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 4),
		util.Prioritized[parser.BlockParser](depthLimit{parser.NewBlockquoteParser(), &complete}, 5),
		util.Prioritized(parser.NewParagraphParser(), 6),
	))
	source := []byte(markdown)
	_ = ast.Walk(blocks.Parse(source), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the callback returns no error
		if block, ok := node.(*ast.CodeBlock); ok && entering {
			if name, _ := block.Language(source); strings.EqualFold(name, shell) || languageNamed(name) == shell {
				examples = append(examples, block.Value.Str(source))
			} else if content := block.Value.Str(source); levels > 0 && (strings.Contains(content, "```") || strings.Contains(content, "~~~")) {
				inner, innerComplete := shellExamples(content, levels-1)
				examples, complete = append(examples, inner...), complete && innerComplete
			}
		}
		return ast.WalkContinue, nil
	})
	return examples, complete
}

// maxBlockDepth counts a list and its item as two.
const maxBlockDepth = 32

// depthLimit opens no block below maxBlockDepth, since goldmark visits every open block for every line.
type depthLimit struct {
	parser.BlockParser
	complete *bool
}

func (d depthLimit) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node.Parent() != nil; node = node.Parent() {
		depth++
	}
	if depth >= maxBlockDepth {
		*d.complete = false
		return nil, parser.NoChildren
	}
	return d.BlockParser.Open(parent, reader, context)
}
