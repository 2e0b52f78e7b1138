package plain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The words that stand for punctuation, and the mark at the start of a quoted one.
const (
	comma = ","
	quote = `"`
	code  = "`" // after that mark, if the quotes were backticks
)

// sentence is a run of lower-case words, up to a full stop, a colon or the end of a line.
type sentence struct {
	words    []string
	end      rune // '.', '?', ':' or '\n'
	listed   bool // it is in an item of a list
	borrowed bool // it is code, or is quoted or indented as pasted text is
	unclosed bool // it opens a quotation that goes on in later lines
}

// sentences splits a text. With closeQuotes, whatever is in quotes becomes one word that no list holds.
func sentences(text string, closeQuotes bool) (all []sentence) {
	fenced := false
	for line := range strings.Lines(strings.ReplaceAll(strings.ToLower(text), "’", "'")) {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			continue
		}
		isFence := strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~")
		fenced = fenced != isFence
		isMarked := strings.ContainsRune(">$|", rune(trimmed[0])) || slices.ContainsFunc(commentMarks, func(mark string) bool { return strings.HasPrefix(trimmed, mark) })
		borrowed := fenced || isFence || isMarked || strings.HasPrefix(line, "    ") || line[0] == '\t'
		for rest := withoutBullet(trimmed); rest != ""; {
			s := sentence{listed: withoutBullet(trimmed) != trimmed, borrowed: borrowed}
			if rest = s.read(rest, closeQuotes); len(s.words) > 0 {
				if last := s.words[len(s.words)-1]; last == "吗" || last == "呢" {
					s.end = '?'
				}
				all = append(all, s)
			}
		}
	}
	return all
}

var commentMarks = []string{"//", "/*", "-- ", "; "}

// withQuotesOpen puts the words of each quotation in its place.
func withQuotesOpen(all []sentence) []sentence {
	all = slices.Clone(all)
	for i, s := range all {
		if !slices.ContainsFunc(s.words, func(word string) bool { return strings.HasPrefix(word, quote) }) {
			continue
		}
		all[i].words = nil
		for _, word := range s.words {
			if quoted, ok := strings.CutPrefix(word, quote); ok {
				all[i].words = append(all[i].words, wordsOf(quoted)...)
			} else {
				all[i].words = append(all[i].words, word)
			}
		}
	}
	return all
}

// split cuts words at each comma and each phrase of a list.
func split(words []string, at list) (parts [][]string) {
	start := 0
	for i := 0; i < len(words); {
		if n := at.at(words[i:]); n > 0 || words[i] == comma {
			parts, start = append(parts, words[start:i:i]), i+max(n, 1)
			i = start
		} else {
			i++
		}
	}
	return append(parts, words[start:])
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndex(text, "\n")+1:]
}

func withoutBullet(line string) string {
	first, rest, _ := strings.Cut(line, " ")
	if number := strings.TrimRight(first, ".)"); first == "-" || first == "*" || number != first && isNumber(number) {
		return rest
	}
	return line
}

var closingQuotes = map[rune]string{'"': `"`, '`': "`", '\'': "'", '“': "”", '‘': "'", '「': "」", '«': "»", '《': "》"}

// read takes one sentence from the start of a line, and returns the rest.
func (s *sentence) read(line string, closeQuotes bool) string {
	s.end = '\n'
	for line != "" {
		r, size := utf8.DecodeRuneInString(line)
		if n := wordLength(line); n > 0 {
			s.words, line = append(s.words, asReference(line[:n])), line[n:]
			continue
		}
		text := line[:size]
		switch line = line[size:]; r {
		case ' ', '*', '_', '/', '\ufe0f':
		case '.', '!', '。', '！', '…', '?', '？':
			rest := strings.TrimLeft(line, ".!。！…?？")
			if s.end = '.'; strings.ContainsAny(text+line[:len(line)-len(rest)], "?？") {
				s.end = '?'
			}
			return rest
		case ':', '：':
			s.end = ':'
			return line
		case ',', ';', '(', ')', '-', '–', '—', '&', '+', '，', '；', '、', '（', '）':
			s.words = append(s.words, comma)
		default:
			if closing := closingQuotes[r]; closing != "" && closeQuotes {
				var closed bool
				if text, line, closed = strings.Cut(line, closing); !closed {
					s.unclosed = true
				} else if closing == code {
					text = code + text
				}
				s.words = append(s.words, quote+text)
			} else if closing == "" && !unicode.IsSpace(r) {
				s.words = append(s.words, text)
			}
		}
	}
	return ""
}

// wordLength measures the word at the start of text. A path, a branch or an address is one word.
func wordLength(text string) (n int) {
	for i, r := range text {
		switch {
		case r >= utf8.RuneSelf && unicode.Is(unicode.Han, r):
			return n // it is a word by itself
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			n = i + utf8.RuneLen(r)
		case i == 0 && !strings.ContainsRune("#~/@-", r), !strings.ContainsRune("#~/@-_.':=", r):
			return n
		}
	}
	return n
}

// asReference turns the address of a pull request or issue into #NUMBER.
func asReference(word string) string {
	if !strings.HasPrefix(word, "http") {
		return word
	}
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '/' || r == '#' })
	i := slices.IndexFunc(parts, func(part string) bool { return part == "pull" || part == "issues" || part == "merge_requests" })
	if i >= 0 && i+1 < len(parts) && isNumber(parts[i+1]) {
		return "#" + parts[i+1]
	}
	return word
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// wordsOf is all the words of a text, whatever their sentence.
func wordsOf(text string) []string { return wordsIn(sentences(text, false)) }

func wordsIn(all []sentence) (words []string) {
	for _, s := range all {
		words = append(words, s.words...)
	}
	return words
}
