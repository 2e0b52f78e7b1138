package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/value"
)

// Invocation is a command whose words have been taken apart.
type Invocation struct {
	// Listing is the name or pattern under which the table lists the program: "*" when it does not.
	Listing string
	// Fault is what is wrong with a section about the program, which was left out.
	Fault error

	Name     string        // the program with its subcommand
	Args     []value.Value // the words after the program, as given
	Operands []value.Value // the words after the subcommand that are not options

	// Words are the first operands, which name what is to be done: those before
	// any option that the table does not know, since that may take a value.
	Words []string

	// Names are the operands that cannot be an unknown option's value, such as a password.
	Names []string

	Stdin *value.Value
	Env   map[string]value.Value

	// OpenInput says that with no Stdin, anything may be typed in later. That
	// counts where a clause acts on the input, not where it only asks if there is any.
	OpenInput bool

	table   *Table
	options []option
	path    []*node       // from the program down to the entry that applies
	rest    []value.Value // the words after the first operand
	dashes  int           // how many operands came before "--"; -1 without one
	help    help
	dryRun  bool // the last such option was --dry-run, not --help
	guessed bool // the subcommand was found by taking an operand for an unknown option's value
}

type option struct {
	name     string
	value    value.Value
	doubtful bool // its letter follows an unknown one, and so may be part of that one's value
}

// help is where --help or --dry-run stood.
type help int

const (
	noHelp help = iota
	helpLate
	helpFirst
)

// Parse takes the words after a program's name apart.
func (t *Table) Parse(name string, args []value.Value) *Invocation {
	return t.parse(t.find(name), name, args)
}

// AsUnlisted takes the same words apart as if the table did not list the program.
func (in *Invocation) AsUnlisted() *Invocation {
	name, _, _ := strings.Cut(in.Name, " ")
	again := in.table.parse(nil, name, in.Args)
	again.Stdin, again.OpenInput, again.Env = in.Stdin, in.OpenInput, in.Env
	// The subcommands that the table lists are known, however alarming they sound.
	if len(in.path) > 1 {
		again.Name, again.Words, again.Names = in.Name, in.Words, in.Names
	}
	return again
}

func (t *Table) parse(found *listing, name string, args []value.Value) *Invocation {
	in, root := t.start(found, name)
	in.Args = args
	p := parser{in: in, rest: args, nodes: []*node{root}, words: -1}
	p.parse()
	return in
}

// Call is for a function or tool, whose arguments come apart already.
// A named argument is selected as "--name".
func (t *Table) Call(name string, operands []value.Value, named map[string]value.Value) *Invocation {
	in, root := t.start(t.find(name), name)
	in.path = []*node{root}
	in.Args, in.Operands = slices.Clone(operands), operands
	for _, operand := range operands {
		in.Names = append(in.Names, operand.Text)
	}
	for key, v := range named {
		in.options = append(in.options, option{name: "--" + key, value: v})
	}
	slices.SortFunc(in.options, func(a, b option) int { return strings.Compare(a.name, b.name) })
	for _, o := range in.options {
		in.Args = append(in.Args, o.value.With(o.name+"="+o.value.Text))
	}
	return in
}

// start takes a nil listing for that of unlisted programs.
func (t *Table) start(found *listing, name string) (*Invocation, *node) {
	found = cmp.Or(found, t.unlisted)
	root := found.tree()
	return &Invocation{Listing: found.name, Fault: found.fault, Name: name, table: t, dashes: -1}, root
}

type parser struct {
	in    *Invocation
	rest  []value.Value
	nodes []*node // the program and each subcommand so far

	operands   []value.Value // the subcommands too
	words      int           // how many operands are Words; -1 while all are
	doubtful   int           // trailing operands that may be values of unknown options
	afterGuess bool          // the last word was an option that may take a value
}

func (p *parser) node() *node { return p.nodes[len(p.nodes)-1] }

func (p *parser) take() value.Value {
	if len(p.rest) == 0 {
		return value.Value{}
	}
	next := p.rest[0]
	p.rest = p.rest[1:]
	return next
}

func (p *parser) parse() {
	if p.node().spelling.style == styleBundle && len(p.rest) > 0 && !strings.HasPrefix(p.rest[0].Text, "-") {
		for _, letter := range p.take().Text {
			p.addTaking("-" + string(letter))
		}
	}
	for len(p.rest) > 0 {
		word := p.take()
		switch {
		case word.Text == "--":
			p.in.dashes = len(p.operands)
			p.operands, p.rest = append(p.operands, p.rest...), nil
		case p.node().spelling.isOption(word.Text):
			p.option(word)
		default:
			p.operand(word)
		}
	}
	p.finish()
}

func (p *parser) operand(word value.Value) {
	subcommands := len(p.nodes) - 1
	afterGuess := p.afterGuess
	p.afterGuess = false
	if child := p.node().child(word.Text); child != nil && len(p.operands)-p.doubtful == subcommands {
		p.operands = append(p.operands[:subcommands], word)
		p.in.guessed = p.in.guessed || p.doubtful > 0
		p.nodes, p.doubtful, p.words, p.in.rest = append(p.nodes, child), 0, -1, nil
		return
	}
	if afterGuess {
		p.doubtful++
	} else {
		p.in.Names = append(p.in.Names, word.Text)
	}
	if len(p.operands) == subcommands {
		p.in.rest = p.rest
	}
	p.operands = append(p.operands, word)
	if entry := p.node().entry; entry != nil && entry.Stop > 0 && len(p.operands)-subcommands >= entry.Stop {
		p.operands, p.rest = append(p.operands, p.rest...), nil
	}
}

func (p *parser) option(word value.Value) {
	s := p.node().spelling
	p.afterGuess = false
	switch {
	case s.style == styleWindows && word.Text[0] == '/' && !strings.Contains(word.Text, ":"):
		for name := range strings.SplitSeq(word.Text[1:], "/") {
			p.addTaking(s.fold("/" + name))
		}
	case s.style == styleWindows || s.style == stylePowerShell:
		p.long(word, ":")
	case s.style == styleWords || strings.HasPrefix(word.Text, "--"):
		p.long(word, "=")
	default:
		p.cluster(word)
	}
}

func (p *parser) long(word value.Value, separator string) {
	s := p.node().spelling
	given, text, hasValue := strings.Cut(word.Text, separator)
	name, known := s.complete(given)
	if negated, ok := strings.CutPrefix(given, "--no-"); ok && !known {
		name, _ = s.complete("--" + negated)
		p.undo(name)
		return
	}
	// Many programs take a switch's value from the next word.
	if !hasValue && IsHelpOption(name) && len(p.rest) > 0 && isOff(p.rest[0].Text) {
		text, hasValue = p.take().Text, true
	}
	switch {
	case hasValue && s.options[name] == flag && (isOff(text) || IsHelpOption(name) && value.HasHole(text)):
		p.undo(name)
		return
	case hasValue:
		p.in.options = append(p.in.options, option{name: name, value: word.With(text)})
	default:
		p.addTaking(name)
	}
	if IsHelpOption(name) {
		p.in.help, p.in.dryRun = helpLate, !strings.EqualFold(strings.TrimLeft(name, "-"), "help")
		if len(p.operands) < len(p.nodes) {
			p.in.help = helpFirst
		}
	}
}

// IsHelpOption reports whether the option is --help or a spelling of --dry-run.
func IsHelpOption(name string) bool {
	bare := strings.TrimLeft(name, "-")
	return bare != name && slices.Contains([]string{"help", "dry-run", "dry_run", "dryrun"}, strings.ToLower(bare))
}

func isOff(text string) bool {
	return slices.Contains([]string{"false", "$false", "none", "no", "off", "0"}, strings.ToLower(text))
}

// undo takes back a switch that was given earlier.
func (p *parser) undo(name string) {
	undone := Words{name}
	if IsHelpOption(name) {
		p.in.help = noHelp
		if entry := p.node().entry; entry != nil {
			undone = append(undone, entry.Dry...)
		}
	}
	p.in.options = slices.DeleteFunc(p.in.options, func(o option) bool { return undone.Has(o.name) })
}

func (p *parser) cluster(word value.Value) {
	options := p.node().spelling.options
	if _, whole := options[word.Text]; whole {
		p.addTaking(word.Text)
		return
	}
	doubtful := false
	for i, letter := range word.Text[1:] {
		name := "-" + string(letter)
		if rest := word.Text[min(i+len(name), len(word.Text)):]; options[name] != flag && rest != "" {
			p.in.options = append(p.in.options, option{name, word.With(strings.TrimPrefix(rest, "=")), doubtful})
			return
		}
		p.addTaking(name)
		p.in.options[len(p.in.options)-1].doubtful = doubtful
		doubtful = doubtful || p.afterGuess
	}
}

// addTaking adds an option whose values, if it has any, are the next words.
func (p *parser) addTaking(name string) {
	count, known := p.node().spelling.options[name]
	p.afterGuess = !known
	if !known && p.words < 0 && len(p.operands) > p.doubtful {
		p.words = len(p.operands)
	}
	if count <= flag {
		p.in.options = append(p.in.options, option{name: name})
	}
	for range count {
		p.in.options = append(p.in.options, option{name: name, value: p.take()})
	}
}

// finish settles on the deepest subcommand that has an entry.
func (p *parser) finish() {
	in := p.in
	for len(p.nodes) > 1 && p.node().entry == nil {
		p.nodes = p.nodes[:len(p.nodes)-1]
		in.Names = slices.Insert(in.Names, 0, p.operands[len(p.nodes)-1].Text)
	}
	subcommands := len(p.nodes) - 1
	for _, word := range p.operands[:subcommands] {
		in.Name += " " + word.Text
	}
	in.path, in.Operands = p.nodes, p.operands[subcommands:]
	if in.dashes >= 0 {
		in.dashes -= subcommands
	}
	if p.words < 0 {
		p.words = len(p.operands)
	}
	for _, word := range p.operands[min(subcommands, p.words):p.words] {
		in.Words = append(in.Words, word.Text)
	}
	if len(in.Args) == 1 && strings.TrimLeft(in.Args[0].Text, "-") == "version" && len(in.options) == 1 {
		in.help = helpFirst
	}
}
