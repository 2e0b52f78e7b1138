package mask

import (
	"encoding/base64"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// issuer says how one begins its tokens.
type issuer struct {
	name string
	// Only tokens start with a sure prefix. A likely one also starts ordinary names, such as npm_config_registry.
	sure, likely string
	length       int // of a whole token, where that is fixed
}

var issuers = []issuer{
	{name: "GitHub token", sure: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_"},
	{name: "GitLab token", sure: "glpat- glrt- gldt- glptt- glcbt- gloas-"},
	{name: "Anthropic key", sure: "sk-ant-"},
	{name: "OpenAI key", sure: "sk-proj- sk-svcacct- sk-admin-"},
	{name: "OpenRouter key", sure: "sk-or-"},
	{name: "Stripe key", sure: "sk_live_ sk_test_ rk_live_ rk_test_"},
	{name: "webhook secret", sure: "whsec_"},
	{name: "Slack token", sure: "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-"},
	{name: "AWS access key", likely: "AKIA ASIA", length: 20},
	{name: "Google API key", sure: googleKeyPrefix, length: 39},
	{name: "Google token", sure: "GOCSPX- ya29."},
	{name: "age key", sure: "AGE-SECRET-KEY-"},
	{name: "Atlassian token", sure: "ATATT3"},
	{name: "PyPI token", sure: "pypi-Ag"},
	{name: "npm token", likely: "npm_"},
	{name: "RubyGems token", likely: "rubygems_"},
	{name: "Docker token", sure: "dckr_pat_ dckr_oat_"},
	{name: "DigitalOcean token", sure: "dop_v1_ doo_v1_ dor_v1_"},
	{name: "Shopify token", sure: "shpat_ shpss_ shpca_ shppa_"},
	{name: "Tailscale key", sure: "tskey-"},
	{name: "Linear key", sure: "lin_api_"},
	{name: "Sentry token", sure: "sntrys_ sntryu_"},
	{name: "Grafana token", sure: "glsa_ glc_eyJ"},
	{name: "Supabase key", sure: "sb_secret_", likely: "sbp_"},
	{name: "PlanetScale token", sure: "pscale_tkn_ pscale_pw_"},
	{name: "Doppler token", sure: "dp.st. dp.pt. dp.sa."},
	{name: "1Password token", sure: "ops_eyJ"},
	{name: "Postman key", sure: "PMAK-"},
	{name: "Brevo key", sure: "xkeysib-"},
	{name: "Figma token", sure: "figd_"},
	{name: "LangSmith key", sure: "lsv2_pt_ lsv2_sk_"},
	{name: "Pinecone key", sure: "pcsk_"},
	{name: "Tavily key", sure: "tvly-"},
	{name: "SendGrid key", likely: "SG."},
	{name: "Vault token", likely: "hvs. hvb."},
	{name: "Hugging Face token", likely: "hf_"},
	{name: "Databricks token", likely: "dapi"},
	{name: "API key", likely: "sk- sk_ ts_ gsk_ xai- r8_ nfp_ ntn_ pul- pplx-"},
	{name: jwt, sure: "eyJ"},
	{name: botToken, sure: ":AA"},
	{name: webhook, sure: "hooks.slack.com/ api/webhooks/"},
	{name: privateKey, sure: "-----BEGIN"},
}

// These have a shape of their own.
const jwt, botToken, webhook, privateKey = "JSON Web Token", "Telegram token", "webhook address", "private key"

// Lengths in bytes.
const (
	shortestBody   = 16 // of a token, after a likely prefix
	shortestToken  = 16 // with a sure one
	shortestOpaque = 20 // in a place where secrets are kept
	shortestRandom = 32 // with neither prefix nor name
	awsSecretKey   = 40
	sample         = 128 // as much of a value as is examined to tell what it is
)

type prefix struct {
	*issuer
	text   string
	isSure bool
}

// prefixIndex rules out nearly every place in a text with one look-up.
type prefixIndex struct {
	mayStart [1 << 15]bool
	byStart  map[int][]prefix
}

var prefixes = sync.OnceValue(func() *prefixIndex {
	index := &prefixIndex{byStart: map[int][]prefix{}}
	for i := range issuers {
		sure := strings.Fields(issuers[i].sure)
		for n, text := range append(sure, strings.Fields(issuers[i].likely)...) {
			key := lastThree(text[:3])
			index.mayStart[key] = true
			index.byStart[key] = append(index.byStart[key], prefix{&issuers[i], text, n < len(sure)})
		}
	}
	return index
})

// issued returns all that has the shape of a token or a private key, examples too.
func issued(text string) (found []Credential) {
	index, key, read := prefixes(), 0, 0
	for i := range len(text) {
		key = (key<<5 | int(text[i]&31)) & (1<<15 - 1)
		if start := i - 2; index.mayStart[key] && start >= read {
			for _, p := range index.byStart[key] {
				if start >= read && strings.HasPrefix(text[start:], p.text) {
					found, read = p.read(text, start, found)
				}
			}
		}
	}
	return found
}

// read adds what starts with the prefix at start, and returns how far it has read.
func (p prefix) read(text string, start int, found []Credential) ([]Credential, int) {
	body := start + len(p.text)
	switch p.name {
	case privateKey:
		return readPrivateKey(text, body, found)
	case botToken: // the bot's number stands before it
		const shortestNumber, length = 8, 35
		end := start + skip(head(text[start:]), 1, isWord)
		if end-start-1 == length && start >= shortestNumber && all(text[start-shortestNumber:start], isDigit) {
			return append(found, Credential{Start: start + 1, End: end, Name: p.name, Example: looksMadeUp(text[start-shortestNumber : end])}), end
		}
		return found, 0
	case webhook:
		end := skip(text, body, func(c byte) bool { return isWord(c) || c == '/' })
		if last := start + strings.LastIndexByte(text[start:end], '/') + 1; end-last >= 24 {
			found = append(found, Credential{Start: last, End: end, Name: p.name, Example: isMadeUpToken(text[last:end])})
		}
		return found, end
	}
	// A prefix that no ordinary word ends in counts anywhere, as after "%3D" or a colour's code.
	stands := start == 0 || !isAlnum(text[start-1]) || start > 1 && text[start-2] == '\\' || start > 2 && text[start-3] == '%' ||
		text[start-1] == 'm' && strings.Contains(text[max(start-12, 0):start], "\x1b[")
	switch rest := head(text[start:]); {
	case !stands && (!p.isSure || all(p.text, isAlnum) || !isRandom(rest[len(p.text):skip(rest, len(p.text), isWord)])),
		p.isSure && skip(rest, len(p.text), func(c byte) bool { return isWord(c) || c == '.' }) < shortestToken,
		!p.isSure && skip(rest, len(p.text), isAlnum) < len(p.text)+shortestBody:
		return found, 0
	}
	hasDots := p.name == jwt || strings.Contains(p.text, ".")
	end := skip(text, body, func(c byte) bool { return isWord(c) || hasDots && c == '.' })
	token := strings.TrimRight(text[start:end], ".")
	c := Credential{Start: start, End: start + len(token), Name: p.name, Example: isMadeUpToken(token[min(len(p.text), len(token)):])}
	switch {
	case p.length > 0 && len(token) != p.length || p.name == jwt && (strings.Count(token, ".") < 2 || len(token)-strings.LastIndexByte(token, '.') < 20):
		c.Kind, c.Example = random, true // such as any JSON in base64
	case p.name == jwt:
		c.Example = !opensAnything(token)
	case IsFirebaseKey("", text, start):
		c.Example = true
	}
	return append(found, c), end
}

// opensAnything reports whether a JSON Web Token is still valid, or is valid for ever and stands for someone.
func opensAnything(token string) bool {
	parts := strings.Split(token, ".")
	claims, _ := base64.RawURLEncoding.DecodeString(parts[1]) // what is not base64 claims nothing
	claim := func(name string) gjson.Result { return gjson.GetBytes(claims, name) }
	if expiry := claim("exp"); expiry.Exists() {
		return expiry.Int() > time.Now().Unix()
	}
	return (claim("iat").Exists() || claim("sub").Exists() || claim("jti").Exists() || claim("role").Exists()) && !looksMadeUp(claim("sub").Str)
}

// readPrivateKey adds each line of the PEM block whose label starts at at. Anything may stand around the lines:
// numbers, a file's name, quotes. Only base64 is taken, so that a false header hides no command.
func readPrivateKey(text string, at int, found []Credential) ([]Credential, int) {
	const fullLine, longestGap = 60, 400
	labelEnd := skip(text, at, func(c byte) bool { return c == ' ' || isUpper(c) || isDigit(c) })
	if !strings.Contains(text[at:labelEnd], "PRIVATE KEY") {
		return found, labelEnd
	}
	first, read := len(found), labelEnd
	add := func(start, end int) {
		found = append(found, Credential{Start: start, End: end, Kind: PrivateKey, Name: privateKey, continues: len(found) > first})
		read = end
	}
	// The last line is short. It is the last word of the line before the block's end.
	var word, endOfLine [2]int
	for at = labelEnd; at < len(text) && at-read < longestGap && !strings.HasPrefix(text[at:], "-----BEGIN"); {
		switch c := text[at]; {
		case strings.HasPrefix(text[at:], "-----END"):
			if endOfLine[0] < read {
				endOfLine = word
			}
			if len(found) > first && endOfLine[0] >= read && !all(text[endOfLine[0]:endOfLine[1]], isDigit) {
				add(endOfLine[0], endOfLine[1])
			}
			return found, at
		case c == '\n':
			endOfLine = word
			at++
		case c == '\\' && at+1 < len(text) && in(text[at+1], "nrt"):
			endOfLine = word
			at += 2
		case isBase64(c):
			end := skip(text, at, isBase64)
			if end-at >= fullLine && (len(found) > first || !isPath(text[at:end])) || end-at >= shortestRandom && isRandom(text[at:end]) {
				add(at, end)
			} else if end-at > 1 {
				word = [2]int{at, end}
			}
			at = end
		default:
			at++
		}
	}
	return found, at
}

// random notes the word at text[start:end] if it may be a secret by its looks alone.
func (s *scanner) random(start, end int) bool {
	if start > 0 && in(s.text[start-1], `/\.+`) {
		return false // part of a path, a branch or a host
	}
	end = skip(s.text, end, func(c byte) bool { return isWord(c) || c == '+' || c == '/' })
	run := s.text[start:end]
	if len(run) < shortestRandom || !isRandom(run) || end+1 < len(s.text) && s.text[end] == '.' && isLetter(s.text[end+1]) {
		return false
	}
	// With a slash it could be a path or a branch, but those are not pure base64.
	if strings.Contains(run, "/") && (len(run) < awsSecretKey || !all(run, isBase64)) {
		return false
	}
	s.next = skip(s.text, end, func(c byte) bool { return c == '=' })
	s.found = append(s.found, Credential{Start: start, End: s.next, Kind: random})
	return true
}
