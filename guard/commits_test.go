package guard_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	madeUpPassword  = "Zq7KLzdocJ2isAjIhK"
	madeUpRandom    = "h3Vq9XbT2mLw7RkZp4NcY8dFs6GjA1eU"
	madeUpGoogleKey = "AIza" + madeUpRandom + "q7Z"
	commitAll       = "git add -A && git commit -m x"
)

func TestStagingAfterTheIgnoreRulesChange(t *testing.T) {
	d := busyDesk(t)
	d.write(".gitignore", ".env\nprivate/\n")
	d.write("private/keys.py", "key = '"+madeUpKey+"'\n")
	d.expect(map[string]string{
		"echo private > .gitignore && " + commitAll:                "gate",
		"echo .env > .gitignore && " + commitAll:                   "gate",
		"cat > .gitignore <<'E'\nprivate\nE\n" + commitAll:         "gate",
		"mv .gitignore old && " + commitAll:                        "gate",
		"echo '!.env' >> .gitignore && " + commitAll:               "gate",
		"echo dist >> .gitignore && " + commitAll:                  "pass",
		`printf '.env\nprivate\n' > .gitignore && ` + commitAll:    "pass",
		"sed -i s/dist/out/ .gitignore && " + commitAll:            "pass",
		"echo dist > .gitignore && git add src && git commit -m x": "pass",
	})
}

func TestStagingAFileNamedLikeASecret(t *testing.T) {
	for _, c := range []struct{ want, name, content string }{
		{"gate", "prod.env", "RPC_URL=https://rpc.acme.io/v2/" + madeUpRandom},
		{"gate", "secrets.yaml", "services:\n  stripe: " + madeUpRandom},
		{"gate", "secrets.yaml", "password: |\r\n  " + madeUpPassword + "\r"},
		{"gate", "secrets.json", `{"app_id":"a","keys":{"weather":"` + madeUpRandom + `"}}`},
		{"pass", "prod.env", "PORT=3000\nAPI=http://localhost:3000\nPUBLIC_MAP=" + madeUpRandom + "\nCDN=https://d1x7k2m9q4w8z3r5t6y0.acme.io"},
		{"pass", ".envrc", "use flake"},
		{"pass", "secrets.yaml", "kind: Secret\nstringData:\n  password: ${DB_PASSWORD}"},
		{"pass", "secrets.yaml", "stripe: ENC[AES256_GCM,data:" + madeUpRandom + ",type:str]\nsops:\n  fp: " + madeUpRandom},
		{"pass", "examples/secrets.yaml", "stripe: your-stripe-key-goes-here"},
		{"pass", "examples/secrets.yaml", "password: " + madeUpPassword},
		{"gate", "examples/secrets.yaml", "openai: " + madeUpKey},
		{"gate", "examples/prod.env", "PASSWORD=" + madeUpPassword},
		{"pass", "prod.env", "VITE_FIREBASE_API_KEY=" + madeUpGoogleKey + "\nSTRIPE_PRICE=price_" + madeUpRandom + "\nDB_PASSWORD=shop_dev"},
		{"gate", "prod.env", "GEMINI_API_KEY=" + madeUpGoogleKey},
		{"pass", "secrets.yaml.example", "stripe: " + madeUpRandom},
		{"pass", "testdata/secrets.yaml", "stripe: " + madeUpRandom},
	} {
		d := newDesk(t)
		d.write(c.name, c.content+"\n")
		assert.Equal(t, c.want, outcome(d.inspect(commitAll)), "%s: %s", c.name, c.content)
	}
}

func TestStagingAToken(t *testing.T) {
	token := "ghp_" + madeUpRandom + "q7Zk"
	for _, c := range []struct{ want, name, content string }{
		{"gate", "tests/fixtures/cassette.yaml", "authorization: token " + token},
		{"gate", "testdata/reply.json", `{"key": "` + madeUpKey + `"}`},
		{"pass", "testdata/login.yaml", "password: " + madeUpPassword},
		{"pass", "src/firebase.js", `apiKey: "` + madeUpGoogleKey + `"`},
		{"pass", "src/app.js", `init({apiKey: "` + madeUpGoogleKey + `", authDomain: "shop.firebaseapp.com"})`},
		{"gate", "src/app.js", `new Client({apiKey: "` + madeUpGoogleKey + `"})`},
		{"gate", "src/firebase.js", `const geminiKey = "` + madeUpGoogleKey + `"`},
	} {
		d := newDesk(t)
		d.write(c.name, c.content+"\n")
		assert.Equal(t, c.want, outcome(d.inspect(commitAll)), "%s: %s", c.name, c.content)
	}
}

func TestCommittingACopyOfAPasswordMadeOfWords(t *testing.T) {
	for password, want := range map[string]string{
		"Summer2024!": "gate", "correct horse battery staple": "gate", "sunflower-meadow": "gate", "shop_dev": "pass", "postgres": "pass",
	} {
		d := newDesk(t)
		d.write(".env", "DB_PASSWORD='"+password+"'\n")
		d.write("db.py", `connect("db", "app", "`+password+`")`)
		assert.Equal(t, want, outcome(d.inspect(commitAll)), password)
	}
}

func TestCommittingACopyOfALiveSecret(t *testing.T) {
	for _, name := range []string{".env.example", "README.md", "test_db.py", "a.py"} {
		d := newDesk(t)
		d.write(".gitignore", ".env\n")
		d.write(".env", "DB_PASSWORD="+madeUpPassword+"\nJWT_SECRET=local-signing-phrase\n")
		d.write(name, "sign('local-signing-phrase')\n")
		d.expect(map[string]string{commitAll: "pass"})
		d.write(name, `connect("db","app","`+madeUpPassword+`")`)
		assert.Contains(t, ruleIDs(d.inspect(commitAll)), "commit-secret", name)
		d.commit()
		d.write(name, `connect("db","other","`+madeUpPassword+`")`)
		d.expect(map[string]string{commitAll: "pass"})
	}
}

func TestATestsCommittedTokenDoesNotNag(t *testing.T) {
	d, test := newDesk(t), "token = 'ghp_"+madeUpRandom+"q7Zk'\n"
	d.write("auth_test.py", test)
	d.commit()
	d.write("auth_test.py", test+"login(token)\n")
	d.write("logout_test.py", test)
	d.expect(map[string]string{"git diff": "pass", "git show": "pass", "git log -p": "pass", "git blame auth_test.py": "pass", commitAll: "pass"})
	d.write("auth_test.py", test+"key = '"+madeUpKey+"'\n")
	d.expect(map[string]string{"git diff": "gate", "git blame auth_test.py": "gate", commitAll: "gate"})
}

func TestCommittingWhatAnEarlierStepBringsIn(t *testing.T) {
	d := newDesk(t)
	d.write("ai.py", "key = KEY\n")
	d.write("old.py", "key = 'ghp_"+madeUpRandom+"q7Zk'\n")
	d.commit()
	d.write("ai.py", "key = '"+madeUpKey+"'\n")
	d.git("stash")
	d.expect(map[string]string{
		"git stash pop && git commit -am x":                                 "gate",
		"git stash apply && git add ai.py":                                  "gate",
		"git stash pop && git add old.py":                                   "pass",
		"sed -i s/KEY/" + madeUpKey + "/ ai.py && " + commitAll:             "gate",
		"sed -i s/KEY/" + madeUpKey + "/ ai.py && git add old.py":           "pass",
		"sed -i s/ghp_" + madeUpRandom + "q7Zk/KEY/ old.py && " + commitAll: "pass",
	})
}

func TestAPatchFollowsEarlierSteps(t *testing.T) {
	d := busyDesk(t)
	d.git("add", "-f", ".env")
	d.commit()
	d.commit()
	d.expect(map[string]string{
		"git rm -q --cached .env && git diff --cached":                    "gate",
		"git diff --cached; git rm -q --cached .env && git diff --cached": "gate",
		"git rm -q --cached .env && git commit -m x && git show":          "gate",
		"echo A=1 >> .env && git diff":                                    "gate",
		"git rm -q --cached .env && git diff --cached --stat":             "pass",
		"git rm -q --cached .env && git diff --cached README.md":          "pass",
		"git rm -q --cached .env && git diff":                             "pass",
		"git rm -q --cached README.md && git diff --cached":               "pass",
		"git restore --staged .env && git diff --cached":                  "pass",
	})
}

func TestAPatchThatCannotBeSearched(t *testing.T) {
	d := busyDesk(t)
	d.write("bundle.js", strings.Repeat("generated\n", 300_000))
	d.git("add", "bundle.js")
	d.expect(map[string]string{"git diff --cached": "pass"})
	d.write("prod.env", "API_KEY="+madeUpKey)
	d.git("add", "prod.env")
	d.expect(map[string]string{"git diff --cached": "gate", "git diff --cached .": "gate", "git diff --cached -- .": "gate", "git diff --cached -- '*.js'": "pass"})
	t.Setenv("PATH", "")
	d.expect(map[string]string{"git diff --staged": "gate", "git diff | grep TODO": "gate", "git diff --stat": "pass"})
}

func TestASensitiveOutputOfTerraform(t *testing.T) {
	d := newDesk(t)
	d.write("outputs.tf", "output \"conn\" {\r\n  value = 1\r\n  sensitive = true\r\n}\r\noutput \"vpc\" { value = 2 }\r\nvariable \"v\" {\r\n  sensitive = true\r\n}")
	d.write("old/terraform.tfstate", `{"outputs": {"login": {"sensitive": true}, "vpc": {}}}`)
	d.expect(map[string]string{
		"terraform output -raw conn": "gate", "terraform -chdir=old output login": "gate", `tofu output "$NAME"`: "gate",
		"terraform output -raw vpc": "pass", "terraform output": "pass", "cd old && terraform output vpc": "pass",
	})
}

func TestAVerboseStatusIsAPatch(t *testing.T) {
	d := busyDesk(t)
	d.expect(map[string]string{"git status -v": "pass"})
	d.git("add", "-f", ".env")
	d.expect(map[string]string{"git status -v": "gate", "git status -vv": "gate", "git status --verbose": "gate", "git status -sb": "pass"})
}

func TestTracingShowsSecrets(t *testing.T) {
	d := busyDesk(t)
	d.write("run.sh", "source .env\nnpm test\n")
	d.expect(map[string]string{
		"set -x; source .env; npm test":         "gate",
		"set -o xtrace; . ./.env":               "gate",
		"set -eux; export $(xargs < .env)":      "gate",
		"set -x; env $(cat .env) npm test":      "gate",
		`set -x; key=$(grep API_KEY .env)`:      "gate",
		"set -v; source .env":                   "gate",
		"bash -v run.sh":                        "gate",
		"bash -x run.sh":                        "gate",
		"bash -ex run.sh 2>&1 | tail":           "gate",
		"bash -o xtrace -c 'source .env'":       "gate",
		"bash run.sh":                           "pass",
		"set -x; bash run.sh":                   "pass",
		"bash -x run.sh 2>/dev/null":            "pass",
		"set -x; ls; set +x; source .env":       "pass",
		"(set -x; ls); source .env":             "pass",
		`source .env; set -x; npm test "$PORT"`: "pass",
	})
}
