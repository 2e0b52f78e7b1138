package program_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
)

const sample = `
# A comment.
["tool|tool2"]
values = "-o --out --pair:2 -i:?"
abbreviates = true
dry = "-n"
dir = "-C"
traits = { force = "-f --force" }
does = [{ do = "look" }, { do = "opaque", always = true, with = "--log" }]

["tool remote add|rm"]
values = "-o:0"
does = [{ do = "fetch", on = "$*", default = "origin", pick = '^(\w+)\.git$', skip = '^x' }]

["tool remote rm"]
does = [{ do = "kill", with = "-f", and = "$1", without = "$2", unless = '^keep$' }]

["wrap"]
stop = 1

["pack"]
style = "bundle"
values = "-f"

["go*"]
style = "words"
values = "-out"

["copy"]
style = "windows"

["Remove-Item"]
style = "powershell"
values = "-Path"

["lang:a|b"]
does = [{ do = "run" }]

["*"]
does = [{ do = "tool" }]
`

func folder(text string) fs.FS { return fstest.MapFS{"mine.toml": {Data: []byte(text)}} }

func parse(table *program.Table, line string) *program.Invocation {
	name, rest, _ := strings.Cut(line, " ")
	var args []value.Value
	for word := range strings.FieldsSeq(rest) {
		args = append(args, value.Of(word))
	}
	return table.Parse(name, args)
}

func parseSample(t *testing.T, line string) *program.Invocation {
	table, err := check(sample)
	require.NoError(t, err)
	return parse(table, line)
}

func TestSelectors(t *testing.T) {
	for _, test := range []struct{ line, selectors, want string }{
		{"tool a -o x b", "$*", "a b"},
		{"tool -fox --out=y --ou z", "-o --out", "x y z"},
		{"tool --pair a b c", "$*", "c"},
		{"tool -i a -i.bak", "$* -i", "a  .bak"},
		{"tool a b c", "$1 $last $init $2..", "a c a b b c"},
		{"tool a -- -o b", "$before", "a"},
		{"tool a -- -o b", "$after", "-o b"},
		{"tool a b", "$before $after $3", ""},
		{"tool -f a -f b", "$rest", "-f b"},
		{"tool of=a if=b", "of= .", "a ."},
		{"tool remote add -o a", "$*", "a"},
		{"tool --unknown value remote add a", "$*", "a"},
		{"tool remote other", "$*", "remote other"},
		{"wrap -v rm -rf a", "$*", "rm -rf a"},
		{"pack cf a.tar b", "-f $*", "a.tar b"},
		{"gofmt --out a -x b", "-out $*", "a b"},
		{"copy /S/Q a /tmp/b", "$*", "a /tmp/b"},
		{"remove-item -pa a b", "-Path", "a"},
	} {
		selected := parseSample(t, test.line).Select(strings.Fields(test.selectors))
		assert.Equal(t, test.want, value.Join(selected, " ").Text, "%s of %s", test.selectors, test.line)
	}
}

func TestWhichClausesApply(t *testing.T) {
	for line, want := range map[string]string{
		"tool":                      "look",
		"TOOL2 a":                   "look",
		"tool -fn":                  "",
		"tool -o -n":                "look",
		"tool -nx":                  "",
		"tool -x -n":                "",
		"tool -xn":                  "look",
		"tool -dconvert":            "look",
		"tool -n --no-dry-run":      "look",
		"tool --log remote add":     "opaque fetch",
		"tool remote rm -f a b":     "fetch kill",
		"tool remote rm -f a keep":  "fetch",
		"tool remote rm -f":         "fetch",
		"tool remote rm -f a --log": "opaque fetch kill",
		"lang:b":                    "run",
		"b":                         "tool",
	} {
		var got []string
		for _, clause := range parseSample(t, line).Clauses() {
			got = append(got, clause.Do)
		}
		assert.Equal(t, want, strings.Join(got, " "), line)
	}
}

func TestAGuessedSubcommandIsNotHarmless(t *testing.T) {
	table, err := check("[pm]\nvalues = '-o -y:0'\n['pm info']")
	require.NoError(t, err)
	for line, want := range map[string]bool{
		"pm info a":           true,
		"pm -o x info a":      true,
		"pm --new info a":     true,
		"pm -y purge info":    false,
		"pm --new purge info": false,
	} {
		assert.Equal(t, want, parse(table, line).IsHarmless(), line)
	}
}

func TestTargetsTraitsAndFolders(t *testing.T) {
	in := parseSample(t, "tool -C a -C b remote add --forc one.git x.git two")
	clause := in.Clauses()[0]
	assert.Equal(t, "tool remote add", in.Name)
	assert.Equal(t, []value.Value{value.Of("one")}, in.Targets(clause))
	assert.Equal(t, []string{"force"}, in.Traits(clause))
	assert.Equal(t, []value.Value{value.Of("a"), value.Of("b")}, in.Dirs())
	assert.Equal(t, []value.Value{value.Of("origin")}, parseSample(t, "tool remote add").Targets(clause))
}

func TestOnlyASureDryRunCounts(t *testing.T) {
	for line, want := range map[string]bool{
		"other --help":                     true,
		"other --version":                  true,
		"other --dry-run=client":           true,
		"other --dry-run=none":             false,
		"other --dry-run false":            false,
		"other --dry-run --dry-run=false":  false,
		"other --dry-run=" + value.Unknown: false,
		"other -- --help":                  false,
		"tool -o --help":                   false,
		"wrap rm --help":                   false,
	} {
		asks, _ := parseSample(t, line).HelpOption()
		assert.Equal(t, want, asks, line)
	}
}

func check(text string) (*program.Table, error) {
	sections, err := program.Read(folder(text), "", func(word string) bool { return word == "mine" })
	return program.NewTable(sections), err
}

func TestAWrongTableIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"stop = 1":                     "mine.toml:1: expected a section",
		"\n[a]\nvalue = ''":            `mine.toml:3: in ["a"]: unknown key "value"`,
		"[a.b]":                        "unknown key",
		"[a]\nstyle = 'dos'":           `unknown style "dos"`,
		"[a]\nstop = 'x'":              "mine.toml:",
		"[b]\n[a]\n\nstop = ":          "mine.toml:4",
		"[a]\ndoes = [{ do = 'fly' }]": `unknown action "fly"`,
		"[a]\ndoes = [{ on = '$1' }]":  "clause 1 needs the key do",
		"[a]\ndoes = [\n{ do = 'look' },\n{ do = 'change', system = 'clowd' }]": `mine.toml:4: in ["a"]: unknown system "clowd"; the nearest is "cloud"`,
		"[a]\ndoes = [{ do = 'delete', on = '$1', traits = 'recursiv' }]":       `unknown trait "recursiv"; the nearest is "recursive"`,
		"[a]\ntraits = { forse = '-f' }":                                        `unknown trait "forse"`,
		"[a]\nidentity = { contxt = '-c' }":                                     `"contxt"; the nearest is "context"`,
		"[a]\ndoes = [{ do = 'yield', as = 'secrets' }]":                        `unknown variant "secrets"`,
		"[a]\ndoes = [{ do = 'code', on = '$1', as = 'cobol' }]":                `unknown variant "cobol"`,
		"[a]\ndoes = [{ do = 'delete', on = '$1', system = 'cloud' }]":          "takes no system",
		"[a]\ndoes = [{ do = 'delete' }]":                                       "needs the key on or default",
		"[a]\ndoes = [{ do = 'change' }]":                                       "needs the key system or traits",
		"[a]\ndoes = [{ do = 'look', match = 'x' }]":                            "needs the key with",
		"[a]\ndoes = [{ do = 'look', on = '$0' }]":                              `unknown selector "$0"`,
		"[a]\ndoes = [{ do = 'look', default = '$lst' }]":                       `unknown selector "$lst"`,
		"[a]\ntraits = { force = '$x' }":                                        `unknown selector "$x"`,
		"[a]\nvalues = '-a:3'":                                                  `"-a:3"`,
		"[a]\ndoes = [{ do = 'look', pick = '(' }]":                             "missing closing )",
		"['a[*']": "syntax error in pattern",
	} {
		_, err := check(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestWordsOfOnesOwnAreNoTypingErrors(t *testing.T) {
	_, err := check("[a]\ndoes = [{ do = 'change', system = 'mine', traits = 'mine' }]")
	assert.NoError(t, err)
}

func TestAFaultySectionLeavesTheOthersInForce(t *testing.T) {
	table, err := check("[a]\ndoes = [{ do = 'kill' }]\n['a b']\nstyle = 'dos'\n[c]")
	require.Error(t, err)
	assert.Equal(t, "kill", parse(table, "a").Clauses()[0].Do)
	require.ErrorContains(t, parse(table, "a b").Fault, "mine.toml:4")
	assert.NoError(t, parse(table, "c").Fault)
}

func TestATableAsPeopleSaveIt(t *testing.T) {
	table, err := check("\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, "fetch", parse(table, "tool remote add").Clauses()[0].Do)
}

// FuzzTable holds that a table which passes its check serves any command.
func FuzzTable(f *testing.F) {
	f.Add(sample, "tool -C a remote rm -fo x --out=y -- b")
	f.Add(sample, "copy /a/b/ // /")
	f.Add("['a b']\nstop = -1\ndoes = [{ do = 'look', on = '$9.. env: = -' }]", "a b -é -- c")
	f.Add("[[a]]\n[\"|\"]", " --no-")
	f.Fuzz(func(t *testing.T, text, line string) {
		table, err := check(text)
		if err != nil {
			return
		}
		in := parse(table, line)
		in.HelpOption()
		in.Dirs()
		for _, clause := range in.Clauses() {
			in.Targets(clause)
			in.Traits(clause)
			in.Nested(clause)
			in.Select(clause.To)
		}
		assert.LessOrEqual(t, len(in.Operands), len(in.Args))
	})
}
