package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// lines cuts content at each delimiter. One with a hole or a pattern may be many.
func (sh *shell) lines(content value.Value, delimiter string) []word {
	if content.Text == "" {
		return nil
	}
	if content.Glob { // the patterns are a line each, whatever separates the files
		content.Text = strings.ReplaceAll(content.Text, delimiter, "\n")
		delimiter = "\n"
	}
	var lines []word
	for text := range strings.SplitSeq(strings.TrimSuffix(content.Text, delimiter), delimiter) {
		if !sh.spend(itemCost + len(text)) {
			break
		}
		lines = append(lines, word{content.With(text), content.Glob || strings.Contains(text, value.Unknown)})
	}
	return lines
}

// readInput returns the descriptor and the delimiter that read or mapfile is given.
func readInput(options map[byte]string) (fd int, delimiter string) {
	fd, _ = strconv.Atoi(options['u'])
	if given, ok := options['d']; ok {
		return fd, (given + "\x00")[:1]
	}
	return fd, "\n"
}

// readLine is read. How far its input has been read is not tracked, so it may get any line.
func (sh *shell) readLine(args []word) outcome {
	options, names := parseOptions(args, "adinNptu")
	if _, ok := options['A']; ok { // zsh's way to name an array
		if options['a'] = "reply"; len(names) > 0 {
			options['a'] = names[0].Text
		}
	}
	if len(names) > 0 && strings.Contains(names[0].Text, "?") { // zsh's "name?prompt"
		name, _, _ := strings.Cut(names[0].Text, "?")
		names = slices.Concat([]word{{Value: value.Of(cmp.Or(name, "REPLY"))}}, names[1:])
	}
	fd, delimiter := readInput(options)
	content := sh.inputOrUnknown(fd)
	_, raw := options['r']
	letters, _ := splitOptions(args)
	partial := options['n']+options['N'] != "" || strings.ContainsAny(letters, "kq")
	if strings.ContainsAny(letters, "eE") && sh.isZsh() { // it echoes the line
		sh.print(stdout, unknownFrom(content))
	}
	if partial || value.HasHole(options['d']) || !raw && strings.Contains(content.Text, `\`) {
		content = unknownFrom(content)
	}
	mayEnd := false
	for _, s := range sh.streams(fd) {
		if s != nil {
			mayEnd, s.wasRead = mayEnd || s.wasRead, true
			if partial && len(s.content) > 0 {
				s.content = []value.Value{unknownFrom(s.content...)}
			}
		}
	}
	lines := sh.lines(content, delimiter)
	if len(lines) == 0 {
		sh.assignFields(value.Value{}, names, options['a'])
		return sh.fails()
	}
	sh.assignFields(pick(sh, lines, summarizeWords).Value, names, options['a'])
	result := sh.mayFail()
	if mayEnd && content.Known() && !content.Glob {
		sh.assignFields(value.Value{}, names, options['a'])
		result.failed = sh.join(result.failed, sh.state)
	}
	return result
}

func (sh *shell) assignFields(line value.Value, names []word, array string) {
	if array != "" {
		fields := sh.split(nil, []piece{{word: word{Value: line}, expanded: true, globs: true}})
		if endsEmpty := line.Text == "" || strings.TrimRightFunc(line.Text, spaceIn(sh.ifs())) != line.Text; endsEmpty && sh.isZsh() {
			fields = append(fields, word{})
		}
		sh.set(array, arrayOf(fields))
		return
	}
	if len(names) == 0 {
		sh.set("REPLY", scalar(line))
	}
	ifs := sh.ifs()
	rest := strings.TrimFunc(line.Text, spaceIn(ifs))
	for i, name := range names {
		field, _, after := cutField(rest, ifs)
		switch last := i == len(names)-1; {
		case value.HasHole(ifs):
			field = value.Unknown
		case last && after != "":
			field = rest
		case !last && strings.Contains(field, value.Unknown): // it may hold the next fields too
			field, _, _ = strings.Cut(field, value.Unknown)
			field, after = field+value.Unknown, value.Unknown
		}
		sh.setText(name.Text, line.With(field))
		rest = after
	}
}

func (sh *shell) mapfile(args []word) {
	options, names := parseOptions(args, "dnOsuCc")
	fd, delimiter := readInput(options)
	content := sh.inputOrUnknown(fd)
	if callback := options['C']; callback != "" {
		sh.continueFrom(sh.walkCode(content.With(callback+" "+value.Name+" "+value.Unknown), sh.source.file))
	}
	if options['n']+options['O']+options['s'] != "" {
		content = unknownFrom(content)
	}
	lines := sh.lines(content, delimiter)
	if _, trims := options['t']; !trims && delimiter != "\x00" {
		for i := range lines {
			if i < len(lines)-1 || strings.HasSuffix(content.Text, delimiter) {
				lines[i].Text += delimiter
			}
		}
	}
	name := "MAPFILE"
	if len(names) > 0 {
		name = names[0].Text
	}
	sh.set(name, arrayOf(lines))
}
