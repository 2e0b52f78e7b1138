package advisor

import (
	"regexp"
	"sync"
)

// Hosts and this package mark where text comes from with tags of these names.
var framingTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<(\s*/?\s*(?:jev|system|summary))`) })

// Quote puts text that someone else wrote between tags for the agent's model,
// after a note on what it is. The tag's name starts with "jev". The text can
// neither close it nor pose as the host; other markup stays as written.
func Quote(tag, note, text string) string {
	return "<" + tag + ">\n" + framingTag().ReplaceAllString(note+"\n\n"+text, "&lt;$1") + "\n</" + tag + ">"
}
