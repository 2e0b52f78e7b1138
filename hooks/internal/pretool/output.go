package pretool

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/sayso-guard/sayso/guard/mask"
)

// Output is the texts in a tool's response, which may have any shape.
type Output struct {
	Texts []string

	raw    string
	places [][2]int // of each text in raw
}

// ReadOutput takes a response from a payload that [Parse] has checked.
func ReadOutput(response gjson.Result) Output {
	o := Output{raw: response.Raw}
	var add func(v gjson.Result)
	add = func(v gjson.Result) {
		if at := v.Index - response.Index; v.Type == gjson.String {
			o.Texts, o.places = append(o.Texts, v.Str), append(o.places, [2]int{at, at + len(v.Raw)})
		} else if v.Type == gjson.JSON {
			for _, item := range v.ForEach {
				add(item)
			}
		}
	}
	add(response)
	return o
}

// With returns the response with other texts in the place of its own.
func (o Output) With(texts []string) json.RawMessage {
	var out strings.Builder
	copied := 0
	for i, place := range o.places {
		if texts[i] != o.Texts[i] {
			encoded, _ := json.Marshal(texts[i]) // a string always encodes
			out.WriteString(o.raw[copied:place[0]])
			out.Write(encoded)
			copied = place[1]
		}
	}
	return json.RawMessage(out.String() + o.raw[copied:])
}

// Parts returns the texts of a message in Google's format, which is a text, a part or a list of those.
func Parts(content gjson.Result) (texts []string) {
	for _, part := range content.Array() {
		if !part.Get("inlineData").Exists() {
			texts = append(texts, ReadOutput(gjson.Parse(part.Raw)).Texts...)
		}
	}
	return texts
}

// Instead is the output for a host that lets a hook put only an error in its place. The host does not shorten that.
func Instead(texts []string) string {
	const longest = 64 << 10
	return "The call ran. This is its output, with secrets hidden:\n" + mask.Clip(strings.Join(texts, "\n"), longest)
}

// Unhidden tells the human of a secret in the output of a call that failed, where the host lets no hook replace that.
func Unhidden(host string, texts []string) []byte {
	source, _ := mask.FirstMarker(strings.Join(texts, "\n"))
	return Encode(map[string]any{"systemMessage": "sayso: a call that failed printed a secret (" + source +
		"). " + host + " lets no hook hide that, so the model gets it. Consider replacing it."})
}
