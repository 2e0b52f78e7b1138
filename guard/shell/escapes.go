package shell

import (
	"strconv"
	"strings"
)

// escapeStyle is a place in which backslash escapes are decoded. They differ a little.
type escapeStyle uint8

const (
	dollarQuotes escapeStyle = iota
	printfFormat
	echoArgument
	printArgument
)

// decodeEscapes also reports whether \c cut the output short.
func decodeEscapes(text string, style escapeStyle) (decoded string, cut bool) {
	if !strings.Contains(text, `\`) {
		return text, false
	}
	var out []byte
	for {
		plain, rest, found := strings.Cut(text, `\`)
		out = append(out, plain...)
		if !found {
			return string(out), false
		}
		if rest == "" {
			return string(out) + `\`, false
		}
		letter := rest[0]
		text = rest[1:]
		var n uint64
		switch simple := strings.IndexByte(`abeEfnrtv\`, letter); {
		case simple >= 0:
			out = append(out, "\a\b\x1b\x1b\f\n\r\t\v\\"[simple])
		case strings.IndexByte(`'"?`, letter) >= 0 && style != echoArgument:
			out = append(out, letter)
		case letter == 'c' && style >= echoArgument:
			return string(out), true
		case letter == 'c' && style == dollarQuotes && text != "":
			out, text = append(out, text[0]&0x1f), text[1:]
		case letter >= '0' && letter <= '7':
			if letter == '0' && style == echoArgument {
				rest = text
			}
			n, text = cutDigits(rest, 8, 3)
			out = append(out, byte(n))
		case letter == 'x' && startsWithHex(text):
			n, text = cutDigits(text, 16, 2)
			out = append(out, byte(n))
		case letter == 'u' && startsWithHex(text):
			n, text = cutDigits(text, 16, 4)
			out = append(out, string(rune(n))...)
		case letter == 'U' && startsWithHex(text):
			n, text = cutDigits(text, 16, 8)
			out = append(out, string(rune(n))...)
		case style == printArgument:
			out = append(out, letter)
		default:
			out = append(out, '\\', letter)
		}
	}
}

func startsWithHex(text string) bool {
	_, rest := cutDigits(text, 16, 1)
	return len(rest) < len(text)
}

func cutDigits(text string, base, most int) (n uint64, rest string) {
	for ; most > 0 && text != ""; most-- {
		digit, err := strconv.ParseUint(text[:1], base, 8)
		if err != nil {
			break
		}
		n, text = n*uint64(base)+digit, text[1:]
	}
	return n, text
}
