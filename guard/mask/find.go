package mask

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Kind says how a credential was recognized.
type Kind int

// The kinds, the surest first.
const (
	Token       Kind = iota // by its issuer's prefix
	PrivateKey              // the body of a PEM block
	URLPassword             // before the @ of an address
	Named                   // by the name or option that it is given to
	random                  // by its looks alone
)

// Credential is one that was found in a text.
type Credential struct {
	Start, End int // text[Start:End] is the secret itself
	Line       int // of Start, from 1; set by [Find]
	Kind       Kind
	Name       string // what to call it, as in "GitHub token" or "DB_PASSWORD"; never the secret

	// Example says that it is plainly made up: a placeholder, a common password or a pattern. An expired or public token counts too.
	Example bool

	continues bool // it is a further line of a private key
	quoted    bool
}

// Find lists the credentials in a file of any sort, source code included, in order.
// A name such as "password" counts only when it is given a literal that could be one.
func Find(text string) []Credential {
	var found []Credential
	line, counted := 1, 0
	for _, c := range scan(text) {
		secret := text[c.Start:c.End]
		switch {
		case c.continues && len(found) > 0:
			found[len(found)-1].End = c.End
			continue
		case c.Kind == Named && isNameOfSomething(c.Name, secret):
			continue
		case c.Kind == random, c.Kind == Named && (!isLiteralSecret(secret, c.quoted) || isPublic(c.Name) || hintOf(c.Name) == weak && len(secret) < 2*shortestValue):
			continue
		case c.Kind == Named, c.Kind == URLPassword:
			c.Example = isCommon(secret) || looksMadeUp(secret)
		}
		line, counted = line+strings.Count(text[counted:c.Start], "\n"), c.Start
		c.Line = line
		found = append(found, c)
	}
	return found
}

// Issued lists the tokens and private keys in a text, in order, without examples.
// A key comes as one credential a line, so what stands before each line is left out.
func Issued(text string) []Credential {
	return slices.DeleteFunc(issued(text), func(c Credential) bool { return c.Example })
}

// isLiteralSecret tells a password from code, a type or a phrase.
func isLiteralSecret(text string, quoted bool) bool {
	text = head(text)
	isName := func(c byte) bool { return isWord(c) || in(c, ".:/[]{}*&") }
	switch {
	case len(text) < shortestValue || strings.ContainsAny(text, " \t") || strings.HasPrefix(text, `\`) || strings.HasPrefix(text, "localhost"):
		return false
	case strings.ContainsFunc(text, isWrittenWithoutSpaces):
		return false
	case all(text, isName) && (!quoted || strings.ContainsAny(text, "./:")):
		return isRandom(text) || looksGenerated(text) && !strings.ContainsAny(text, ".:/[") && count(text, isDigit) > 3
	default:
		return count(text, isDigit) > 0 || isRandom(text)
	}
}

// isWrittenWithoutSpaces reports whether a letter is of a script in which a sentence looks like one word.
func isWrittenWithoutSpaces(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// merged sorts what was found, and joins what overlaps under the surest name.
func merged(found []Credential) []Credential {
	slices.SortStableFunc(found, func(a, b Credential) int { return cmp.Compare(a.Start, b.Start) })
	joined := found[:0]
	for _, c := range found {
		if len(joined) == 0 || c.Start >= joined[len(joined)-1].End {
			joined = append(joined, c)
			continue
		}
		last := &joined[len(joined)-1]
		start, end := last.Start, max(last.End, c.End)
		if c.Kind < last.Kind {
			*last = c
		}
		last.Start, last.End = start, end
	}
	return joined
}
