package shell

import (
	"fmt"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sayso-guard/sayso/guard/value"
)

func (sh *shell) echo(args []word) value.Value {
	end, escapes, told := "\n", false, false
	for ; len(args) > 0; args = args[1:] {
		if args[0].Text == "-" && sh.isZsh() {
			args = args[1:]
			break
		}
		letters, ok := strings.CutPrefix(args[0].Text, "-")
		if !ok || letters == "" || strings.Trim(letters, "neE") != "" {
			break
		}
		if strings.Contains(letters, "n") {
			end = ""
		}
		if last := strings.LastIndexAny(letters, "eE"); last >= 0 {
			escapes, told = letters[last] == 'e', true
		}
	}
	line := sh.concat(valuesOf(args), " ")
	// The echo of zsh and dash decodes escapes unasked, and Bash's does not.
	if !told && strings.Contains(line.Text, `\`) && len(sh.streams(stdout)) > 0 {
		escapes = sh.dialect == Zsh || !sh.choices.summarized && pick(sh, []bool{false, true}, nil)
	}
	return printedLine(line, end, escapes, echoArgument)
}

// printedLine adds the line ending to a text, and decodes its escapes if asked to.
func printedLine(line value.Value, end string, escapes bool, style escapeStyle) value.Value {
	if escapes {
		var cut bool
		if line.Text, cut = decodeEscapes(line.Text, style); cut {
			end = ""
		}
	}
	return line.With(line.Text + end)
}

// zshPrint is zsh's builtin print.
func (sh *shell) zshPrint(args []word) {
	options, args := parseOptions(args, "fuvCxX")
	if len(args) > 0 && args[0].Text == "-" {
		args = args[1:]
	}
	has := func(letters string) bool {
		return strings.ContainsFunc(letters, func(letter rune) bool { _, given := options[byte(letter)]; return given })
	}
	separator, end := " ", "\n"
	if has("N") {
		separator, end = "\x00", "\x00"
	} else if has("l") {
		separator = "\n"
	}
	if has("n") || has("v") && !has("l") {
		end = ""
	}
	output := printedLine(sh.concat(valuesOf(args), separator), end, !has("rR"), printArgument)
	switch {
	case has("f"):
		output = sh.format(value.Of(options['f']), args)
	case has("PDoOcCmxXb"): // prompts, sorting, columns and the like
		if has("P") {
			sh.expandAgain(output)
		}
		output = unknownFrom(output)
	}
	fd, err := strconv.Atoi(options['u'])
	switch {
	case has("v"):
		sh.setText(options['v'], output)
	case err == nil:
		sh.print(fd, output)
	default:
		sh.print(stdout, output)
	}
}

func (sh *shell) printf(args []word) {
	options, args := parseOptions(args, "v")
	if len(args) == 0 {
		return
	}
	output := sh.format(args[0].Value, args[1:])
	if name, ok := options['v']; ok {
		sh.setText(name, output)
	} else {
		sh.print(stdout, output)
	}
}

// format applies a printf format as often as it takes to use up args.
func (sh *shell) format(format value.Value, args []word) value.Value {
	var parts []value.Value
	uncounted := func(arg word) bool { return arg.many && !arg.Glob }
	lost := false // whether it is no longer known which argument comes next
	next := func() (arg value.Value) {
		if len(args) > 0 {
			lost = lost || uncounted(args[0])
			arg, args = args[0].Value, args[1:]
		}
		return arg
	}
	for left := len(args) + 1; len(args) < left && (len(args) > 0 || parts == nil); {
		if lost = lost || parts != nil && uncounted(args[0]); lost {
			break
		}
		left = len(args)
		for rest := format.Text; rest != "" && sh.spend(2*itemCost); {
			plain, directive, found := strings.Cut(rest, "%")
			plain, _ = decodeEscapes(plain, printfFormat)
			parts = append(parts, format.With(plain))
			verb := strings.IndexFunc(directive, func(r rune) bool { return !strings.ContainsRune("-+ #'.0123456789", r) })
			if !sh.spend(len(plain)) || !found || verb < 0 {
				break
			}
			switch rest = directive[verb+1:]; {
			case directive[verb] == '%':
				parts = append(parts, value.Of("%"))
			case strings.IndexByte("sbqcdiuoxXeEfFgG", directive[verb]) < 0:
				return sh.concat(append(parts, unknownFrom(append(valuesOf(args), format)...)), "")
			default:
				parts = append(parts, formatArgument(directive[:verb], directive[verb], next()))
				sh.spend(len(parts[len(parts)-1].Text))
			}
		}
	}
	if lost || !format.Known() && len(args) > 0 {
		parts = append(parts, unknownFrom(valuesOf(args)...))
	}
	return sh.concat(parts, "")
}

func formatArgument(flags string, verb byte, arg value.Value) value.Value {
	const longestFlags = 4 // so that a width stays small
	if flags != "" && (!arg.Known() || len(flags) > longestFlags || strings.ContainsAny(flags, "'#")) {
		return unknownFrom(arg)
	}
	switch verb {
	case 's':
	case 'b':
		arg.Text, _ = decodeEscapes(arg.Text, echoArgument)
	case 'q':
		quoted, err := syntax.Quote(arg.Text, syntax.LangBash)
		if err != nil || !arg.Known() {
			quoted = "'" + strings.ReplaceAll(arg.Text, "'", `'\''`) + "'"
		}
		arg.Text = quoted
	case 'c':
		return formatArgument(".1", 's', arg)
	default:
		n, err := strconv.ParseInt(arg.Text, 0, 64)
		if err != nil || n < 0 && verb != 'd' || strings.IndexByte("doxX", verb) < 0 {
			return value.Value{Text: value.Name, Sources: arg.Sources}
		}
		return arg.With(fmt.Sprintf("%"+flags+string(verb), n))
	}
	if flags != "" {
		arg.Text = fmt.Sprintf("%"+strings.TrimLeft(flags, "0")+"s", arg.Text)
	}
	return arg
}
