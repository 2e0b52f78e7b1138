package hide

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// escapings are the ways in which programs quote a value, besides those of the standard library.
var escapings = []*strings.Replacer{
	strings.NewReplacer(`\`, `\\`, `"`, `\"`),                                  // JSON, in most languages
	strings.NewReplacer(`\`, `\\`, `"`, `\"`, `/`, `\/`),                       // JSON, in PHP
	strings.NewReplacer(`\`, `\\`, `'`, `\'`),                                  // Python, JavaScript
	strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`, "`", "\\`"),           // the shell's "export -p"
	strings.NewReplacer(`'`, `'\''`),                                           // the shell's "set -x"
	strings.NewReplacer(`'`, `''`),                                             // SQL, YAML
	strings.NewReplacer(`&`, `&amp;`, `<`, `&lt;`, `>`, `&gt;`, `"`, `&quot;`), // XML
}

var (
	likeJavaScript = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	likePython     = strings.NewReplacer("+", "%20", "%2F", "/")
	urlSafe        = strings.NewReplacer("+", "-", "/", "_")
)

// formsOf returns the ways in which a value may be printed.
func formsOf(value string) []string {
	forms := []string{value, hex.EncodeToString([]byte(value))}
	if query := url.QueryEscape(value); query != value {
		inJSON, _ := json.Marshal(value) // a string always encodes
		ascii := strconv.QuoteToASCII(value)
		forms = append(forms, string(inJSON[1:len(inJSON)-1]), ascii[1:len(ascii)-1], html.EscapeString(value),
			query, strings.ReplaceAll(query, "+", "%20"), likeJavaScript.Replace(query), likePython.Replace(query),
			url.PathEscape(value), url.UserPassword("", value).String()[1:])
		for _, escaping := range escapings {
			forms = append(forms, escaping.Replace(value))
		}
	}
	if decoded, err := url.PathUnescape(value); err == nil { // a password from an address
		forms = append(forms, decoded)
	}
	// Within other text, as in "user:password", base64 depends on the offset, and its ends on the neighbours.
	for offset := range 3 {
		encoded := base64.RawStdEncoding.EncodeToString([]byte("  "[:offset] + value))
		own := encoded[(offset*8+5)/6 : (offset+len(value))*8/6]
		forms = append(forms, own, urlSafe.Replace(own))
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}
