package guard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/guard/call"
)

// The commands in this file are only ever text.

func TestReadersKnowWhatTheyDoNotKnow(t *testing.T) {
	d := busyDesk(t)
	d.write(".venv/bin/activate", "export VIRTUAL_ENV=.venv\n")
	for _, c := range [][2]string{
		{"pass", `source .venv/bin/activate && rm -rf build`},
		{"pass", `out=dist; source .venv/bin/activate && rm -rf "$out"`},
		{"pass", `T=$(mktemp -d); python3 -m venv $T/venv; . $T/venv/bin/activate; rm -rf "$T"`},
		{"pass", `OUT=dist; . ~/.nvm/nvm.sh; rm -rf $OUT`},
		{"pass", `PORT=1; set -a; . ./.env; echo $PORT; rm -rf dist`},
		{"pass", `OUT=dist; eval "$(ssh-agent)"; rm -rf $OUT`},
		{"gate", `OUT=dist; . ./.env; rm -rf "$OUT"`},
		{"gate", `OUT=dist; export $(xargs < .env); rm -rf "$OUT"`},
		{"deny", `OUT=~; . ./.env; rm -rf "$OUT"`},

		{"deny", `python3 -c "import subprocess; c = ['ls', '-rf', '/']; c[0] = 'rm'; subprocess.run(c)"`},
		{"gate", `node -e "const d = ['dist']; d.fill(process.argv[9]); fs.rmSync(d[0], {recursive: true})"`},
		{"pass", `python3 -c "import os; d = ['b.txt', 'a.txt']; d.sort(); os.remove(d[0])"`},

		{"gate", `python3 -c "import os; print(os.environ['API_KEY'][:13])"`},
		{"gate", `python3 -c "import os; k = os.environ['API_KEY']; print(k[:4] + k[:99])"`},
		{"gate", `{ grep ^PORT= .env; grep KEY .env; } | sort`},
	} {
		inspection := d.inspect(c[1])
		assert.Equal(t, c[0], outcome(inspection), "%s %v", c[1], ruleIDs(inspection))
	}
}

func TestAlwaysTrueConditionEmptiesATable(t *testing.T) {
	d := busyDesk(t)
	assert.Contains(t, ruleIDs(d.inspect(`psql -c 'DELETE FROM users WHERE (1=1)'`)), "destroy-data")
	assert.NotContains(t, ruleIDs(d.inspect(`psql -c 'DELETE FROM users WHERE 1=1 AND id = 7'`)), "destroy-data")
}

func TestALineHasItsShellsMeaning(t *testing.T) {
	d := busyDesk(t)
	d.write("first.sh", "#!/bin/bash\nd=(src dist); rm -rf ${d[1]}\n")
	d.write("first.zsh", "#!/usr/bin/env zsh\nd=(src dist); rm -rf ${d[1]}\n")
	d.write("Makefile", "clean:\n\td=(src dist); rm -rf $${d[1]}\n")
	for _, c := range []struct{ bash, zsh, unknown, command string }{
		{"pass", "deny", "deny", `echo {} >! ~/.claude/settings.json`},
		{"pass", "pass", "pass", `echo x >! notes.txt`},
		{"pass", "gate", "gate", `< .env`},
		{"pass", "gate", "gate", `cat .env >/dev/null | sort`},
		{"pass", "gate", "gate", `d=(src dist); rm -rf "${d[1]}"`},
		{"gate", "pass", "gate", `d=(dist src); rm -rf "${d[1]}"`},
		{"pass", "deny", "deny", `d=(dist ~); rm -rf $d`},
		{"pass", "deny", "deny", `d=dist; echo ~ | read d; rm -rf $d`},
		{"gate", "deny", "deny", `d=~/dist; rm -rf $d:h`},
		{"gate", "gate", "gate", `print -r -- "$(<.env)"`},
		{"gate", "gate", "gate", `setopt globdots; cat *`},
		{"pass", "pass", "pass", `shopt -s dotglob; rm -rf dist/*`},
		{"pass", "pass", "pass", `bash -c 'd=(src dist); rm -rf ${d[1]}'; ./first.sh; make clean`},
		{"pass", "pass", "pass", `zsh -c 'd=(dist src); rm -rf ${d[1]}'`},
		{"gate", "gate", "gate", `./first.zsh`},
		{"gate", "gate", "gate", `zsh -o ksharrays -c 'd=(dist src); rm -rf ${d[1]}'`},
	} {
		for dialect, want := range map[string]string{"bash": c.bash, "zsh": c.zsh, "": c.unknown} {
			inspection := d.inspectCall(d.call(call.Shell{Command: c.command, Dialect: dialect}))
			assert.Equal(t, want, outcome(inspection), "as %q: %s %v", dialect, c.command, ruleIDs(inspection))
		}
	}
}
