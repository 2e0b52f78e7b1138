package turn

import (
	"strings"
	"unicode/utf8"

	"github.com/sayso-guard/sayso/advice/words"
)

const (
	deepWords       = "root cause,prove,proof,security,vulnerability,vulnerabilities,trade-off,tradeoff,race condition,deadlock"
	carefulWords    = "plan,planning,design,architecture,debug,debugging,review,investigate,analyze,analyse,refactor"
	mechanicalVerbs = "rename,list,show,print,format,sort,move,copy,bump,open"
	shortChars      = 240
)

func thinkingLevel(prompt string) string {
	opener, _, _ := strings.Cut(strings.TrimSpace(prompt), " ")
	switch {
	case words.Mentions(prompt, deepWords):
		return "xhigh"
	case words.Mentions(prompt, carefulWords):
		return "high"
	case isShort(prompt) && words.Mentions(opener, mechanicalVerbs):
		return "minimal"
	}
	return "medium"
}

func isShort(prompt string) bool { return utf8.RuneCountInString(prompt) < shortChars }
