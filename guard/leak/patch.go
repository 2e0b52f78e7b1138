package leak

import (
	"strconv"
	"strings"
)

// ReadPatch marks the secrets in what git diff or git log -p prints. With added, only those that it brings in count.
// It takes each file's labels from labelsOf.
func ReadPatch(patch string, added bool, labelsOf func(name string) []string) *Text {
	t := &Text{}
	for section := range strings.SplitSeq("\n"+patch, "\ndiff --") {
		header, hunks, hasHunks := strings.Cut(section, "\n@@")
		name := patchedName(header)
		switch {
		case hasHunks:
			t.addHunks(name, "@@"+hunks, added, labelsOf(name))
		case added && strings.Contains(header, "\nBinary files ") && !strings.Contains(header, "\ndeleted file") && IsSecret(labelsOf(name)):
			t.lines = append(t.lines, line{secrets: []span{{}}, file: name, number: 1})
		}
	}
	return t
}

// patchedName reads the end of "git a/NAME b/NAME", or "cc NAME" for a merge.
func patchedName(header string) string {
	first, _, _ := strings.Cut(header, "\n")
	if at := strings.LastIndex(first, ` "`); at >= 0 {
		if name, err := strconv.Unquote(first[at+1:]); err == nil {
			return strings.TrimPrefix(name, "b/")
		}
	}
	if at := strings.LastIndex(first, " b/"); at >= 0 {
		return first[at+len(" b/"):]
	}
	return strings.TrimPrefix(first, "cc ")
}

func (t *Text) addHunks(name, hunks string, added bool, labels []string) {
	var body, removed strings.Builder
	var lines []line
	var markers []string
	width, old, now := 1, 0, 0 // a merge has a marker for each parent
	for text := range strings.SplitSeq(hunks, "\n") {
		if strings.HasPrefix(text, "@@") {
			width, old, now = len(text)-len(strings.TrimLeft(text, "@"))-1, numberAfter(text, " -"), numberAfter(text, " +")
		}
		if len(text) < width || strings.Trim(text[:width], "+- ") != "" {
			continue
		}
		marker, l := text[:width], line{text: text, file: name, number: now}
		if strings.Contains(marker, "-") {
			l.number = old
			removed.WriteString(text + "\n")
		} else {
			now++
		}
		if !strings.Contains(marker, "+") {
			old++
		}
		body.WriteString(text[width:] + "\n")
		lines, markers = append(lines, l), append(markers, marker)
	}
	if added {
		labels = whenCommitted(name, labels)
	}
	file := Read(name, body.String(), labels)
	secrets := file.Secrets()
	if added {
		secrets = file.Without(secrets, removed.String())
	}
	for _, i := range secrets {
		for _, s := range file.lines[i].secrets {
			if !added || strings.Contains(markers[i], "+") {
				lines[i].secrets = append(lines[i].secrets, span{s.start + len(markers[i]), s.end + len(markers[i])})
			}
		}
	}
	if len(secrets) > 0 {
		t.lines = append(append(t.lines, line{text: "diff --git a/" + name + " b/" + name}, line{text: "--- a/" + name}, line{text: "+++ b/" + name}, line{text: "@@"}), lines...)
	}
}

func numberAfter(text, mark string) int {
	_, rest, _ := strings.Cut(text, mark)
	n, _ := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
	return n
}
