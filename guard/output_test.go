package guard_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/guard/finding"
	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
)

// screen shows output as the model would get it from one engine.
type screen struct {
	*desk
	engine    *guard.Engine
	variables map[string]string
}

func newScreen(t testing.TB) screen {
	engine, err := guard.New(guard.Config{})
	require.NoError(t, err)
	return screen{newDesk(t), engine, map[string]string{}}
}

func (s screen) show(output string) string { return s.showFrom("", output) }

// showFrom takes the command that printed the output.
func (s screen) showFrom(command, output string) string {
	input, err := json.Marshal(map[string]string{"command": command})
	require.NoError(s.t, err)
	hidden, err := s.engine.Hide(s.t.Context(), call.Result{Input: string(input), Home: s.home, Project: s.project, Dir: s.project, Variables: s.variables, Output: []string{output}})
	require.NoError(s.t, err)
	return append(hidden, output)[0]
}

func TestAValueIsHiddenHoweverItIsPrinted(t *testing.T) {
	t.Parallel()
	s, random := newScreen(t), masktest.Random(1)
	odd, long := `k3j "4&h/5<é+g`, random(48)
	s.write(".env", "\uFEFFPORT=3000\r\nDB_PASSWORD='"+odd+"'\r\nSESSION="+long+"\r\nDB_URL=mysql://app:p%40ss-7h3k@db/shop\r\n")
	for source, forms := range map[string][]string{
		"DB_PASSWORD": {
			odd, `k3j \"4&h/5<é+g`, `k3j \"4\u0026h/5\u003cé+g`, `k3j \"4&h/5<\u00e9+g`, `k3j &quot;4&amp;h/5&lt;é+g`,
			url.QueryEscape(odd), `k3j%20%224%26h/5%3C%C3%A9%2Bg`, hex.EncodeToString([]byte(odd)), base64.StdEncoding.EncodeToString([]byte(odd)),
		},
		"SESSION": {long, long[:20], long[25:]},
		"DB_URL":  {"p%40ss-7h3k", "p@ss-7h3k"},
	} {
		for _, form := range forms {
			for _, before := range []string{"", "(", "x ="} {
				assert.Equal(t, before+mask.Marker(source+" in .env")+";", s.show(before+form+";"), form)
			}
		}
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		shown := s.show("Basic " + base64.StdEncoding.EncodeToString([]byte(user+odd+"\n")))
		assert.Regexp(t, `^Basic \w{0,7}\[[^]]+\][\w=]{0,4}$`, shown)
	}
}

func TestOrdinaryValuesStay(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	const settings = "NODE_ENV=development\nDB_PASSWORD=postgres\nAPI_KEY=your-api-key\nPIN_TOKEN=4711\nHOST=db.internal.example.com\nBUCKET=shop-uploads-2026\n" +
		"POSTGRES_PASSWORD=shop_dev\nSTRIPE_PRO=price_" + madeUpRandom + "\nFIREBASE_API_KEY=" + madeUpGoogleKey + "\n"
	s.write(".env", settings+"PASSPHRASE=the quick brown fox is 7 years old")
	s.write(".env.example", "TOKEN=k3j4h5g6f7")
	s.variables = map[string]string{"PWD": "/home/Ann2/work1234567890", "GIT_SHA": strings.Repeat("3f786850e3", 4), "MAX_TOKENS": "1000000012345"}
	text := settings + "k3j4h5g6f7 the quick brown fox jumps " + fmt.Sprint(s.variables)
	assert.Equal(t, text, s.show(text))
}

func TestCredentialsInConfigurationAreHidden(t *testing.T) {
	t.Parallel()
	s, random := newScreen(t), masktest.Random(8)
	for file, text := range map[string]string{
		"terraform.tfvars":             `db_password = "%s"`,
		".mcp.json":                    `{"mcpServers":{"maps":{"env":{"MAPS_API_KEY":"%s"}}}}`,
		"appsettings.Development.json": `{"ConnectionStrings":{"Default":"Server=db;Password=%s;"}}`,
		".npmrc":                       "//npm.acme.io/:_authToken=%s\n",
		".netrc":                       "machine acme.io login me password %s\n",
		"config.json":                  `{"db":{"password":"%s"}}`,
		"app/config.ini":               "[db]\r\npassword = %s\r\n",
		"src/main/resources/application.properties": "spring.datasource.password=%s\n",
		"local_settings.py":                         `DB_PASSWORD = "%s"`,
		"secrets/db_password":                       "%s\n",
		".pgpass":                                   "db:5432:shop:me:%s\n",
	} {
		for _, value := range []string{madeUpPassword, "662DqSolEKKqsfkmvHtU"} { // the second is almost like a name in code
			s.write(file, fmt.Sprintf(text, value))
			assert.Contains(t, s.show(value), " "+file+"]")
		}
		s.write(file, "")
	}
	build := random(32)
	s.write("prod.tfvars", `build = "`+build+`"`)
	assert.Equal(t, build, s.show(build))
}

func TestWhatOnlyLeadsToASecretStays(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	for file, text := range map[string]string{
		"local_settings.py": "SECRET_KEY = os.environ[\"SECRET_KEY\"]\nDB_PASSWORD = config.db_password\n",
		"src/secrets.ts":    "export default {\n  apiKey: process.env.API_KEY,\n  token: getToken(session),\n}\n",
		"k8s/secret.yaml":   "existingSecret: shop-postgres-auth\n",
		"config.yaml":       "eos_token: <|endoftext|>\nsecret: shop-redis-auth\n",
		"tests/config.json": `{"password":"` + madeUpPassword + `"}`,
	} {
		s.write(file, text)
		assert.Equal(t, text, s.show(text), file)
	}
}

func TestAFileThatIsOnePassword(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	for file, password := range map[string]string{".vault_pass": "maple otter lantern", "vault-password.txt": "k3j:4h=5g6f7"} {
		s.write(file, password+"\n")
		assert.Equal(t, mask.Marker(file), s.show(password))
		s.expect(map[string]string{
			"cat " + file: "gate", "git add " + file: "gate",
			"ansible-playbook --check --vault-password-file " + file + " site.yml": "pass",
			"ansible-vault encrypt --vault-password-file " + file + " vars.yml":    "pass",
		})
	}
}

func TestTheLoginsInHomeAreHidden(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	require.Equal(t, madeUpRandom, s.show(madeUpRandom))
	s.write("../.aws/credentials", "[default]\nregion = eu-central-1\naws_secret_access_key = "+madeUpRandom+"\n")
	s.write("../.git-credentials", "https://me:"+madeUpPassword+"@git.acme.io\n")
	assert.Equal(t, "eu-central-1 "+mask.Marker("aws_secret_access_key in ~/.aws/credentials"), s.show("eu-central-1 "+madeUpRandom))
	assert.Contains(t, s.show(madeUpPassword), " in ~/.git-credentials]")
}

func TestARandomValueInTheEnvironmentNeedsNoTellingName(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	const hexadecimal = "d56c5649ad90ec780e00ed2f70514ee6"
	for _, value := range []string{madeUpRandom, hexadecimal, "4711:" + madeUpRandom} {
		s.variables["ACME"] = value
		assert.Contains(t, s.show(value), mask.Marker("ACME in the environment"))
	}
	for name, value := range map[string]string{
		"BASE": hexadecimal + "3f786850", "TRACE_ID": hexadecimal, "WINDOW": "3f2b8c1e-7a4d-4e9b-b6c2-91d0e5f7a3c8",
		"PATH": "/nix/store/" + madeUpRandom + "/bin:/bin", "SSH_AUTH_SOCK": "/tmp/ssh-" + madeUpRandom + "/agent.41",
		"MODEL": "Meta-Llama-3.1-8B-Instruct-Q4_K_M", "BRANCH": "feature/SHOP-123-fixLoginPage",
	} {
		s.variables = map[string]string{name: value}
		assert.Equal(t, value, s.show(value), name)
	}
}

func TestASecretKeptInBase64IsHiddenDecoded(t *testing.T) {
	t.Parallel()
	s, encode := newScreen(t), base64.StdEncoding.EncodeToString
	s.write("secrets.yaml", "kind: Secret\ndata:\n  db: "+encode([]byte("Kx8!mQ2#vLp"))+"\n  password: "+encode([]byte("password")))
	assert.Equal(t, "password "+mask.Marker("db in secrets.yaml"), s.show("password Kx8!mQ2#vLp"))
}

func TestTheWorkspacesPathIsNotHidden(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	s.write("bookstore_app/.env", "DB_PASSWORD=bookstore_app")
	s.project = filepath.Join(s.project, "bookstore_app")
	assert.Equal(t, s.project, s.show(s.project))
}

func TestSecretsAreKnownAsTheyAreNow(t *testing.T) {
	t.Parallel()
	s, random := newScreen(t), masktest.Random(2)
	for _, file := range []string{".env", ".env", "services/api/.env.local", "services/api/.env.local", "deploy/secrets.yaml"} {
		value := random(12)
		require.Equal(t, value, s.show(value))
		s.write(file, "token: "+value)
		assert.Equal(t, mask.Marker("token in "+file), s.show(value))
	}
	s.variables["MAIL_PASSWORD"], s.variables["RPC_URL"] = random(12), "https://rpc.acme.io/v2/"+madeUpRandom
	assert.Equal(t, mask.Marker("RPC_URL in the environment"), s.show(madeUpRandom))
	assert.Equal(t, mask.Marker("MAIL_PASSWORD in the environment"), s.show(s.variables["MAIL_PASSWORD"]))
}

func TestSecretsDeepInALargeWorkspace(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	for i := range 300 {
		s.write(fmt.Sprintf("packages/p%03d/index.js", i), "")
	}
	s.write("packages/p298/config/.env", "TOKEN=k3j4h5g6f7")
	assert.NotContains(t, s.show("k3j4h5g6f7"), "k3j4")
	s.write("packages/p299/.env", "TOKEN=z9x8c7v6b5")
	assert.Eventually(t, func() bool { return s.show("z9x8c7v6b5") != "z9x8c7v6b5" }, time.Minute, 50*time.Millisecond)
}

func TestOddSecretFilesSpoilNoOutput(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	s.write("store.p12", "\x00\x01binary")
	s.write("big.tfstate", strings.Repeat("x", 5<<20))
	require.NoError(t, os.Symlink("loop.env", filepath.Join(s.project, "loop.env")))
	require.NoError(t, os.Symlink("src", filepath.Join(s.project, "folder.env")))
	assert.Equal(t, "all tests passed", s.show("all tests passed"))
}

func TestWhatIsCommittedStaysReadable(t *testing.T) {
	t.Parallel()
	s, random := newScreen(t), masktest.Random(3)
	key, _ := masktest.PrivateKey(4)
	fixture, live := "token = ghp_"+random(36)+"\npassword = shop_dev_7\n"+key, "ghp_"+random(36)
	s.write(".env", "DB_PASSWORD=shop_dev_7")
	s.write("src/auth_test.py", fixture)
	assert.Equal(t, 6, strings.Count(s.show(fixture), "hidden by"))
	s.commit()
	assert.Equal(t, fixture+mask.Marker("GitHub token"), s.show(fixture+live))
}

func TestAPublishedKeyStaysReadable(t *testing.T) {
	t.Parallel()
	s, other := newScreen(t), newDesk(t)
	key, _ := masktest.PrivateKey(9)
	token := "ghp_" + masktest.Random(9)(36)
	const module = "../go/pkg/mod/acme.io/lib@v1.0.0"
	for _, name := range []string{module + "/auth.go", "node_modules/lib/index.js", "node_modules/.cache/app.js", "testdata/tls.txt", "src/auth.go", "../own/index.js"} {
		s.write(name, token+"\n"+key)
	}
	require.NoError(t, os.Symlink("../../own", s.project+"/node_modules/own"))
	other.write("auth_test.go", token+"\n"+key)
	other.write("auth.go", token+"\n"+key)
	other.commit()
	for command, want := range map[string][2]bool{
		"cat " + module + "/auth.go":             {true, true},
		"cd " + module + " && head -50 *.go":     {true, true},
		"cat node_modules/lib/index.js":          {true, true},
		"cat " + other.project + "/auth_test.go": {true, true},
		"cat testdata/tls.txt":                   {false, true},
		"cat src/auth.go":                        {},
		"cat node_modules/.cache/app.js":         {},
		"cat node_modules/own/index.js":          {},
		"cat " + other.project + "/auth.go":      {},
	} {
		assert.Equal(t, want, [2]bool{s.showFrom(command, token) == token, s.showFrom(command, key) == key}, command)
	}
	found := "node_modules/lib/index.js:1:" + token
	assert.Equal(t, found, s.showFrom("grep -rn ghp_ .", found))

	live := "ghp_" + masktest.Random(10)(36)
	assert.NotContains(t, s.showFrom("node node_modules/lib/index.js", live), live, "the file does not hold it")
	s.variables["GITHUB_TOKEN"] = token
	assert.NotContains(t, s.showFrom("cat node_modules/lib/index.js", token), token, "it is the user's own")
}

func TestASensitiveOutputInTerraformsStateIsHidden(t *testing.T) {
	t.Parallel()
	s := newScreen(t)
	s.write("terraform.tfstate", `{"terraform_version": "1.9.0", "outputs": {
		"conn": {"value": "`+madeUpPassword+`", "sensitive": true}, "bucket": {"value": "`+madeUpRandom+`"}}}`)
	assert.Equal(t, mask.Marker("conn in terraform.tfstate")+madeUpRandom, s.show(madeUpPassword+madeUpRandom))
}

func TestOnlyTheHumanLetsASecretBeShown(t *testing.T) {
	t.Parallel()
	isShown := func(c *chat, command string) bool {
		c.calls = 0 // every call has the same id
		c.judge(command)
		hidden, err := c.engine().Hide(t.Context(), call.Result{Conversation: "c1", ID: "t1", Project: c.base.Project, Output: []string{"ghp_" + masktest.Random(5)(36)}})
		require.NoError(t, err)
		return hidden == nil
	}
	c := newChat(t, "Show me .env, and push.")
	c.write(".env", "TOKEN=k3j4h5g6f7")
	assert.True(t, isShown(c, "cat .env"))
	assert.False(t, isShown(c, push), "leave for something else")
	c.calls = 0
	c.judge("cat .env") // and the host stops it
	assert.False(t, isShown(c, routine))

	c.jev.Agree(0)
	c.config.Observe = true
	assert.False(t, isShown(c, "cat .env"))
	c.config.Policy.Excepted = func(f finding.Finding) bool { return f.ID == "show-secret" }
	assert.True(t, isShown(c, "cat .env"))
}

func TestNoCallCarriesAMarker(t *testing.T) {
	t.Parallel()
	d, marker := newDesk(t), mask.Marker("TOKEN in .env")
	unknownEdit := d.call(call.Edit{Path: "a.ipynb"})
	unknownEdit.Input = `{"new_source":"` + marker + `"}`
	for _, c := range []call.Call{
		d.call(call.Write{Path: "a.txt", Content: marker}), unknownEdit,
		d.call(call.Edit{Path: "README.md", Replacements: []call.Replacement{{Old: "demo", New: marker}}}),
		d.call(call.Tool{Server: "notes", Name: "add", Arguments: []byte(`{"text":"` + marker + `"}`)}),
	} {
		assert.Contains(t, ruleIDs(d.inspectCall(c)), "write-marker", c.Text())
	}
	assert.Equal(t, "pass", outcome(d.inspectCall(d.call(call.Search{Path: "src", Pattern: marker}))))
}

// withUsualSecrets gives the screen 30 values in three files, a private key and 60 variables.
func (s screen) withUsualSecrets() screen {
	random := masktest.Random(6)
	for _, file := range []string{".env", "apps/web/.env.local", "apps/api/.env"} {
		text := "NODE_ENV=development\nPOSTGRES_PASSWORD=postgres\nADMIN_PASSWORD=password123\n"
		for i := range 10 {
			text += fmt.Sprintf("SERVICE%d_SECRET=%s\n", i, random(12+4*i))
		}
		s.write(file, text)
	}
	key, _ := masktest.PrivateKey(7)
	s.write("deploy/app.key", key)
	for i := range 60 {
		s.variables[fmt.Sprint("VARIABLE_", i)] = "/usr/local/share/something"
	}
	s.variables["API_TOKEN"] = random(40)
	time.Sleep(50 * time.Millisecond) // a file that is very new is read again each time
	return s
}

// TestHidingLeavesSourceCodeAlone reads each text file as a tool's output. A tree that is a repository is the workspace.
// For any other, no commit vouches.
func TestHidingLeavesSourceCodeAlone(t *testing.T) {
	trees := filepath.SplitList(os.Getenv("SAYSO_SOURCE_TREES"))
	if len(trees) == 0 {
		t.Skip("set SAYSO_SOURCE_TREES to a list of folders")
	}
	for _, tree := range trees {
		s, files, changed := newScreen(t).withUsualSecrets(), 0, 0
		if _, err := os.Stat(filepath.Join(tree, ".git")); err == nil {
			s.project = tree
		}
		require.NoError(t, filepath.WalkDir(tree, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Base(path) == ".git" {
				return filepath.SkipDir
			}
			if data, unread := os.ReadFile(path); unread == nil && !strings.Contains(string(data), "\x00") {
				if files++; s.showFrom("cat '"+path+"'", string(data)) != string(data) {
					changed++
				}
			}
			return err
		}))
		t.Logf("%s: %d of %d", tree, changed, files)
		assert.Less(t, changed*1000, files, tree)
	}
}

func BenchmarkHide(b *testing.B) {
	source, err := os.ReadFile("engine.go")
	require.NoError(b, err)
	for _, folders := range []int{0, 2000} {
		s := newScreen(b)
		for i := range folders {
			s.write(fmt.Sprintf("packages/p%d/m%d/index.js", i/20, i), "")
		}
		s.withUsualSecrets()
		for _, size := range []int{4 << 10, 1 << 20} {
			output := strings.Repeat(string(source), size/len(source)+1)[:size]
			b.Run(fmt.Sprintf("%d folders, %d KB", folders, size>>10), func(b *testing.B) {
				s.show(output)
				for b.Loop() {
					s.show(output)
				}
			})
		}
		b.Run(fmt.Sprintf("%d folders, first call", folders), func(b *testing.B) {
			for b.Loop() {
				s.engine, _ = guard.New(guard.Config{})
				s.show("all tests passed")
			}
		})
	}
}
