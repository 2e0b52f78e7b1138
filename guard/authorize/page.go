package authorize

import "strings"

// PageIn returns the pull request or issue whose address ends a call's output, as it does when gh or glab has opened one.
func PageIn(output []string) string {
	for _, text := range output {
		text = strings.TrimSpace(text)
		address, ok := strings.CutPrefix(strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]), "https://")
		if !ok {
			continue
		}
		for _, kind := range []string{"/-/merge_requests/", "/-/issues/", "/pull/", "/issues/"} {
			if repository, number, ok := strings.Cut(address, kind); ok && number != "" && strings.Trim(number, "0123456789") == "" {
				return strings.ToLower(repository) + "#" + number
			}
		}
	}
	return ""
}
