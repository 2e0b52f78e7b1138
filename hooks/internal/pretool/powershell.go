package pretool

import "strings"

// PowerShellCall is a line of PowerShell that starts a program, whatever its words hold.
func PowerShellCall(argv ...string) string {
	words := []string{"&"}
	for _, word := range argv {
		words = append(words, PowerShellQuote(word))
	}
	return strings.Join(words, " ")
}

// powerShellQuotes are the characters that PowerShell takes for a single quote.
const powerShellQuotes = "'‘’‚‛"

// PowerShellQuote makes a PowerShell string of the text.
func PowerShellQuote(text string) string {
	quoted := []rune{'\''}
	for _, c := range text {
		if quoted = append(quoted, c); strings.ContainsRune(powerShellQuotes, c) {
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + "'"
}

// IsPowerShell reports whether the entry's command begins with a [PowerShellCall].
func (e Entry) IsPowerShell() bool { return strings.HasPrefix(e.Command, "& '") }

// powerShellWords undoes [PowerShellCall].
func powerShellWords(line string) (argv []string) {
	rest := []rune(line[1:])
	for len(rest) > 1 && string(rest[:2]) == " '" {
		var word []rune
		for rest = rest[2:]; len(rest) > 0; rest = rest[1:] {
			if c := rest[0]; strings.ContainsRune(powerShellQuotes, c) {
				if rest = rest[1:]; len(rest) == 0 || rest[0] != c {
					break
				}
			}
			word = append(word, rest[0])
		}
		argv = append(argv, string(word))
	}
	return argv
}
