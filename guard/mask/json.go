package mask

import "encoding/json"

// JSON applies [Secrets] to each string of a valid JSON document, and hides
// those whose key names a secret. The result is valid, and keeps its order.
func JSON(document []byte) []byte {
	out := make([]byte, 0, len(document))
	key := ""
	for at := 0; at < len(document); at++ {
		if document[at] != '"' {
			if document[at] > ' ' && document[at] != ':' {
				key = ""
			}
			out = append(out, document[at])
			continue
		}
		start := at
		for at++; at < len(document) && document[at] != '"'; at++ {
			if document[at] == '\\' {
				at++
			}
		}
		literal := document[start:min(at+1, len(document))]
		var text string
		_ = json.Unmarshal(literal, &text) // the document is valid
		masked := Secrets(text)
		if key != "" && (hintOf(key) == strong || hintOf(key) == weak && looksGenerated(text)) {
			masked = Hidden
		}
		if masked != text {
			literal, _ = json.Marshal(masked)
		}
		out, key = append(out, literal...), text
	}
	return out
}
