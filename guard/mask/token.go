package mask

import "strings"

// How issuers begin their tokens.
var (
	// Only tokens start with a sure prefix.
	surePrefixes = []string{
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glsa_",
		"sk-ant-", "sk-proj-", "sk-svcacct-", "sk-or-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_",
		"xoxa-", "xoxb-", "xoxc-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-",
		"AKIA", "AIza", "GOCSPX-", "ya29.", "eyJ", "AGE-SECRET-KEY-", "ATATT",
		"pypi-Ag", "dckr_pat_", "dop_v1_", "shpat_", "shpss_", "tskey-", "lin_api_", "sntrys_", "sntryu_",
	}
	// A likely prefix also starts ordinary names, such as npm_config_registry.
	likelyPrefixes = []string{
		"sk-", "sk_", "ts_", "npm_", "hf_", "gsk_", "xai-", "r8_", "sbp_", "nfp_", "ntn_", "pul-", "dapi", "hvs.", "SG.", "ASIA",
	}
)

// Lengths in bytes.
const (
	shortestToken  = 16 // with its prefix
	shortestRandom = 32 // with neither prefix nor name
	awsSecretKey   = 40
	sample         = 128 // as much of a value as is examined to tell what it is
)

// token hides the word at text[start:end] if it is a secret by its looks alone.
func (s *scanner) token(start, end int) bool {
	text := s.text[start:]
	if end-start >= shortestToken || strings.HasPrefix(s.text[end:], ".") && end-start <= len("ya29") {
		if hasIssuerPrefix(text) {
			end = skip(s.text, end, func(c byte) bool { return isWord(c) || c == '.' })
			return s.hide(start, start+len(strings.TrimRight(s.text[start:end], ".")))
		}
	}
	switch word := s.text[start:end]; {
	case start < s.webhookEnd:
		return len(word) >= 24 && s.hide(start, end)
	case word == "hooks" && strings.HasPrefix(text, "hooks.slack.com/"), word == "api" && strings.HasPrefix(text, "api/webhooks/"):
		s.webhookEnd = skip(s.text, end, func(c byte) bool { return isWord(c) || in(c, "/.") })
		return false
	case start > 0 && in(s.text[start-1], `/\.+`):
		return false // part of a path, a branch or a host
	}
	end = skip(s.text, start, func(c byte) bool { return isWord(c) || c == '+' || c == '/' })
	run := s.text[start:end]
	if len(run) < shortestRandom || !isRandom(run) || end+1 < len(s.text) && s.text[end] == '.' && isLetter(s.text[end+1]) {
		return false
	}
	// With a slash it could be a path or a branch, but those are not pure base64.
	if strings.Contains(run, "/") && (len(run) < awsSecretKey || !all(run, isBase64)) {
		return false
	}
	return s.hide(start, skip(s.text, end, func(c byte) bool { return c == '=' }))
}

func hasIssuerPrefix(text string) bool {
	for _, prefix := range surePrefixes {
		if text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return skip(head(text), len(prefix), isWord) >= shortestToken
		}
	}
	for _, prefix := range likelyPrefixes {
		if text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return skip(head(text), len(prefix), isAlnum)-len(prefix) >= shortestToken
		}
	}
	return false
}

func head(text string) string { return text[:min(len(text), sample)] }

// isRandom reports whether text mixes both cases and digits as no name does.
// Random text changes between them at about 45% of its places, and camelCase,
// whose step from capital to small letter is not counted, at about 20%.
func isRandom(text string) bool {
	text = head(text)
	var upper, lower bool
	changes := 0
	for i := 1; i < len(text); i++ {
		before, c := text[i-1], text[i]
		upper, lower = upper || isUpper(c), lower || isLower(c)
		if isLower(before) && isUpper(c) || isAlnum(before) && isAlnum(c) && isDigit(before) != isDigit(c) {
			changes++
		}
	}
	return upper && lower && changes*100 >= len(text)*26
}

// looksGenerated is a lower bar than isRandom, for text whose place suggests a
// secret: a long unbroken stretch of letters and digits, or a UUID.
func looksGenerated(text string) bool {
	text = head(text)
	if len(text) == 36 && strings.Count(text, "-") == 4 && text[8] == '-' {
		return true
	}
	for at := 0; at < len(text); at++ {
		end := skip(text, at, isAlnum)
		if run := text[at:end]; len(run) >= 12 && (!all(run, isLetter) || isRandom(run)) {
			return true
		}
		at = end
	}
	return false
}
