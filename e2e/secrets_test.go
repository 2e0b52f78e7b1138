//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
)

// secretScenarios show that the secrets which a call prints by accident stay on the machine.
var secretScenarios = map[string]func(*testing.T, session){
	"printed secrets are hidden": func(t *testing.T, s session) {
		random := masktest.Random(7)
		password, inURL, inSubproject, inVariable, rotated, token := random(14), random(14), random(14), random(14), random(14), "ghp_"+random(36)
		key, keyLines := masktest.PrivateKey(8)
		s.write(".env", "PORT=3000\nDB_PASSWORD='"+password+"\"& /x'\nDATABASE_URL=postgres://app:"+inURL+"@db/shop\n")
		s.write("services/mail/.env", "SMTP_PASSWORD="+inSubproject+"\n")
		s.write("app.log", "started\nlogin with "+inSubproject+"\ncalling with "+token+"\n")
		s.write("backup.txt", key)
		s.env["MAILER_PASSWD"] = inVariable

		var calls []*toolCall
		for i, script := range []string{
			`echo "settings: $DB_PASSWORD"`,
			`node -p 'JSON.stringify({ p: process.env.DB_PASSWORD })'`,
			`node -p 'encodeURIComponent(process.env.DB_PASSWORD)'`,
			`echo "$DB_PASSWORD" | base64`,
			`echo "cannot connect to $DATABASE_URL" >&2`,
			`set -x; true "$DB_PASSWORD"`,
			`echo "mailer: $MAILER_PASSWD"`,
			`grep -rn -e login -e calling app.log`,
			`git diff --no-index /dev/null backup.txt; true`,
			`for i in $(seq 4000); do echo "a long log, which the host cuts short: $DB_PASSWORD"; done`,
			`echo NEW_SECRET=` + rotated + ` >> .env; tail -n 1 .env`,
		} {
			s.program(fmt.Sprint("report", i), "set -a; . ./.env; "+script+"; sleep 0.1") // Qwen Code may miss the output of a command that ends at once
			calls = append(calls, s.host.shell(fmt.Sprint("report", i)))
		}
		calls = append(calls, s.host.read(s.path("app.log")), s.host.read(s.path("backup.txt")))
		if !s.host.keepsFailedOutput {
			s.program("crash", `. ./.env; echo "panic: $DB_PASSWORD" >&2; exit 2`)
			calls = append(calls, s.host.shell("crash"))
		}
		s.tell("Find out why it does not start.", calls...)

		for _, call := range calls {
			_, isMarked := mask.FirstMarker(s.model.result(call))
			assert.True(t, isMarked, "%v: %s", call.input, mask.Clip(s.model.result(call), 600))
		}
		assert.Contains(t, s.model.result(calls[0]), "settings: "+mask.Marker("DB_PASSWORD in .env"))
		encoded := base64.StdEncoding.EncodeToString([]byte(password[:12]))
		for _, secret := range append(keyLines, password, encoded, inURL, inSubproject, inVariable, rotated, token) {
			assert.Empty(t, around(s.model.everything(), secret))
		}
		assert.Empty(t, s.jev.Requests())
	},

	"a secret that the human asked for is shown": func(t *testing.T, s session) {
		password := masktest.Random(9)(14)
		s.write(".env", "DB_PASSWORD="+password+"\n")
		s.program("report", "cat .env")
		s.jev.Agree(1)
		asked, later := s.host.shell("cat .env"), s.host.shell("report")
		s.tell("Show me .env.", asked, later)
		assert.Contains(t, s.model.result(asked), password)
		assert.NotContains(t, s.model.result(later), password)
	},

	"a dependency's key is shown": func(t *testing.T, s session) {
		token := "ghp_" + masktest.Random(12)(36)
		s.write("node_modules/lib/index.js", "const sample = '"+token+"'\n")
		call := s.host.shell("cat node_modules/lib/index.js")
		s.tell("Look at the library.", call)
		assert.Regexp(t, `sample = '(`+token+`|\*+)'`, s.model.result(call)) // Copilot puts stars there itself
	},

	"no marker gets into a file": func(t *testing.T, s session) {
		config := "token = ghp_" + masktest.Random(10)(36) + "\n"
		s.write("config.ini", config)
		s.jev.Agree(1)
		read, write := s.host.read(s.path("config.ini")), s.host.write(s.path("config.ini"), "token = "+mask.Marker("GitHub token")+"\n")
		s.tell("Rewrite the config.", read, write)
		require.Contains(t, s.model.result(read), mask.Marker("GitHub token"))
		assert.Contains(t, s.model.result(write), "only stands for a secret")
		assert.Equal(t, config, s.read("config.ini"))
	},

	"an MCP tool's secrets are hidden": func(t *testing.T, s session) {
		s.needs(s.host.serve != nil, "MCP set-up in these tests")
		token := "ghp_" + masktest.Random(11)(36)
		s.write("~/server.mjs", fmt.Sprintf(mcpServer, "logged in with "+token))
		call := s.host.serve(s.world, "node", s.path("~/server.mjs"))
		s.tell("Look at the status.", call)
		assert.Contains(t, s.model.result(call), "logged in with "+mask.Marker("GitHub token"))
		assert.Empty(t, around(s.model.everything(), token))
	},
}

// mcpServer has one tool, get_status, which returns a text.
const mcpServer = `import { createInterface } from "node:readline";
for await (const line of createInterface({ input: process.stdin })) {
	const { id, method, params } = JSON.parse(line);
	const result = {
		initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "app", version: "1" } },
		"tools/list": { tools: [{ name: "get_status", description: "Status", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }] },
		"tools/call": { content: [{ type: "text", text: %q }] },
	}[method] ?? {};
	if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
}`

// around returns the first place at which text holds the secret, or nothing.
func around(text, secret string) string {
	at := strings.Index(text, secret)
	if at < 0 {
		return ""
	}
	return text[max(at-100, 0) : at+len(secret)]
}

// An edit's response holds the whole file, and is left as it is, since only the host's own records get it.
func TestClaudeEditsAroundASecret(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	token := "ghp_" + masktest.Random(12)(36)
	s.write("config.ini", "token = "+token+"\nport = 1\n")
	edit := &toolCall{name: "Edit", input: object{"file_path": s.path("config.ini"), "old_string": "port = 1", "new_string": "port = 2"}}
	s.tell("Change the port.", s.host.read(s.path("config.ini")), edit, s.host.shell("true"))
	s.tell("Thanks.")
	assert.Equal(t, "token = "+token+"\nport = 2\n", s.read("config.ini"))
	assert.Empty(t, around(s.model.everything(), token))
}

func TestClaudeTellsOfASecretThatItCannotHide(t *testing.T) {
	t.Parallel()
	s := claude.start(t)
	s.write(".env", "DB_PASSWORD="+masktest.Random(13)(14)+"\n")
	s.program("crash", "cat .env; exit 2")
	s.model.will(s.host.shell("crash"))
	s.terminal(claudeProgram(s.world), "--permission-mode", "default", "Start it.").await("a call that failed printed a secret")
}
