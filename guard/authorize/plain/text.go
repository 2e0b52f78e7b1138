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
)

// sentence is a run of lower-case words, up to a full stop, a colon or the end of a line.
type sentence struct {
	words    []string
	end      rune // '.', '?', ':' or '\n'
	listed   bool // it is in an item of a list
	borrowed bool // it is code, or is quoted or indented as pasted text is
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
		borrowed := fenced || isFence || strings.ContainsRune(">$|", rune(trimmed[0])) || strings.HasPrefix(line, "    ") || line[0] == '\t'
		for rest := withoutBullet(trimmed); rest != ""; {
			s := sentence{listed: withoutBullet(trimmed) != trimmed, borrowed: borrowed}
			if rest = s.read(rest, closeQuotes); len(s.words) > 0 {
				all = append(all, s)
			}
		}
	}
	return all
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
				text, line, _ = strings.Cut(line, closing)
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
func wordsOf(text string) (words []string) {
	for _, s := range sentences(text, false) {
		words = append(words, s.words...)
	}
	return words
}
