package mask

import (
	"slices"
	"strings"
)

const googleKeyPrefix = "AIza"

// IsFirebaseKey reports whether the Google key at a place in the text is a Firebase app's, which every client is given.
// Keys to Google's paid services look the same, so its field and its surroundings, or the file's name, must say so.
func IsFirebaseKey(file, text string, at int) bool {
	const near = 600
	if !strings.HasPrefix(text[at:], googleKeyPrefix) {
		return false
	}
	before := text[max(at-sample, 0):at]
	field := strings.ToLower(before[strings.LastIndexAny(before, "\n,{")+1:])
	if strings.Contains(field, "firebase") {
		return true
	}
	around := text[max(at-near, 0):min(at+near, len(text))]
	return containsAny(field, "apikey", "current_key", "<string>") && (strings.Contains(strings.ToLower(file), "firebase") ||
		containsAny(around, "authDomain", "messagingSenderId", "firebaseConfig", "mobilesdk_app_id", "GCM_SENDER_ID"))
}

func isFirebaseSetting(s Secret) bool {
	return strings.HasPrefix(s.Value, googleKeyPrefix) && strings.Contains(strings.ToLower(s.Name), "firebase")
}

// isObjectID knows Stripe's ids and publishable keys, which look random and are sent to browsers.
func isObjectID(text string) bool {
	sort, _, _ := strings.Cut(text, "_")
	return slices.Contains([]string{"price", "prod", "plan", "acct", "pk"}, sort) && all(text, isWord)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
