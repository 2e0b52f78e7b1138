package mask_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
)

func TestPlantedSecretsAreHidden(t *testing.T) {
	for _, planted := range masktest.Planted() {
		for _, text := range []string{planted.Text, "cd x && " + planted.Text + " && ls", "Use this:\r\n" + planted.Text + "\r\nthanks"} {
			masked := mask.Secrets(text)
			assert.NotContains(t, masked, planted.Secret)
			assert.Equal(t, masked, mask.Secrets(masked), "masking twice changes nothing")
		}
	}
}

func TestOnlyTheSecretGoes(t *testing.T) {
	for text, want := range map[string]string{
		`psql postgres://app:p@ss@db.example.com/shop`:                    `psql postgres://app:[masked]@db.example.com/shop`,
		`curl -u me:hunter2 https://example.com`:                          `curl -u me:[masked] https://example.com`,
		`curl -H "Authorization: Bearer abc" example.com`:                 `curl -H "Authorization: Bearer [masked]" example.com`,
		`curl -H 'Cookie: a=1; b=2' example.com`:                          `curl -H 'Cookie: [masked]; [masked]' example.com`,
		`curl "https://example.com/?token=abc&branch=main"`:               `curl "https://example.com/?token=[masked]&branch=main"`,
		`sshpass -p hunter2 ssh -p 2222 box`:                              `sshpass -p [masked] ssh -p 2222 box`,
		`echo k9dj3ksl2 > .vault_pass`:                                    `echo [masked] > .vault_pass`,
		`printf '%s' k9dj3ksl2 >secrets/db_password.txt; ls`:              `printf '%s' [masked] >secrets/db_password.txt; ls`,
		`echo k9dj3ksl2 > build_id.txt`:                                   `echo k9dj3ksl2 > build_id.txt`,
		`PASSWORD='two words' ./run`:                                      `PASSWORD='[masked]' ./run`,
		`curl -d "{\"password\": \"a b\", \"user\": \"me\"}"`:             `curl -d "{\"password\": \"[masked]\", \"user\": \"me\"}"`,
		`mysql -uprod -pprod prod`:                                        `mysql -uprod -p[masked] prod`,
		`htpasswd -b users ann s3cret && ls`:                              `htpasswd -b users ann [masked] && ls`,
		`psql "postgres://app:a/b@c@db/shop?user=me@x"`:                   `psql "postgres://app:[masked]@db/shop?user=me@x"`,
		"cat >.env <<E\nHOST=db.example.com\nA=k9dj3ksl2\nE\nB=k9dj3ksl2": "cat >.env <<E\nHOST=db.example.com\nA=[masked]\nE\nB=k9dj3ksl2",
		"db:\n  password: letmein\n  host: db1":                           "db:\n  password: [masked]\n  host: db1",
	} {
		assert.Equal(t, want, mask.Secrets(text))
	}
}

func TestTargetsAndCommandsStay(t *testing.T) {
	for _, text := range []string{
		`git push origin sk-fix-the-login-page-timeout`,
		`git push origin fix-token:main`,
		`git push -u origin claude/fix-login-011CUKx7ZbQ2mNp4RsT9vWyA`,
		`git reset --hard 3f786850e387550fdab836ed7e6dc881de23001b`,
		`git clone ssh://git@example.com:2222/team/app.git`,
		`rm -rf /var/folders/zz/Zy8xVp3xQ6cS1fXv7nN0aB4cD5eF6gH7/T/build`,
		`rm src/Components/UserProfile/AvatarUploader2/index.tsx`,
		`go test -run TestParseHTTP2FrameWithPaddingAndPriority`,
		`kubectl delete secret db-credentials-v2`,
		`gcloud secrets versions access latest --secret prod-db`,
		`aws s3api delete-object --bucket logs --key 2026/10/archive20261001120000.gz`,
		`aws secretsmanager delete-secret --secret-id prod/db`,
		`docker run -u 1000:1000 -p 80:80 app`,
		`mysql -u root -p shop`,
		`docker login --password-stdin registry.example.com`,
		`npm_config_registry=http://localhost:4873 npm install`,
		`TOKEN_FILE=/run/token PASSWORD=$DB_PASSWORD SECRET="${X}" ./run`,
		`curl -H "Authorization: Bearer $GITHUB_TOKEN" https://api.github.com`,
		`TOKEN="$(git push --force)"`,
		"TOKEN=`git push --force`",
		`echo "TOKEN="; git push --force; echo ""`,
		"echo -----BEGIN PRIVATE KEY-----\ngit push --force\necho -----END PRIVATE KEY-----",
		`grep "token=" a.txt "b c.txt"`,
		`show-secret: .env, leak-secret: example.com`,
		`curl http://localhost:3000/users/ann@example.com https://registry.example.com/@scope/name`,
		`curl http://localhost:$PORT/users/ann@example.com`,
		`SORT_KEY=created_at DB_PASSWORD=/run/secrets/Db1 ./run`,
		`htpasswd -D users ann`,
		`zip -P "$(git push --force)" a.zip b`,
		`About the token: never push it.`,
		`The password is wrong, so reset the password for staging.`,
		`Lösche den Schlüssel nicht. 不要推送。`,
	} {
		assert.Equal(t, text, mask.Secrets(text))
	}
}

func TestTerminal(t *testing.T) {
	for text, want := range map[string]string{
		"plain\n\ttext é 日本":    "plain\n\ttext é 日本",
		"rm x\x1b[2K\rls":       `rm x\x1b[2K\rls`,
		"\u009b31m\x7f\x00\xff": `\u009b31m\x7f\x00\xff`,
		"a\u202eb\u2066c\u200b": `a\u202eb\u2066c\u200b`,
		"a\u2028b\U000e0041":    `a\u2028b\U000e0041`,
	} {
		assert.Equal(t, want, mask.Terminal(text))
	}
}

func TestLine(t *testing.T) {
	assert.Equal(t, `ls ⏎ TOKEN=[masked] rm x\a`, mask.Line("ls\nTOKEN=abc"+strings.Repeat(" ", 500)+"rm x\a\n", 80))
	assert.Equal(t, "ééé [… 192 bytes …] é", mask.Line(strings.Repeat("é", 100), 9))
}

func FuzzLine(f *testing.F) {
	for _, planted := range masktest.Planted() {
		f.Add(planted.Text)
	}
	f.Add("token=\\\"\x1b[2J\u202e\xff")
	f.Fuzz(func(t *testing.T, text string) {
		line := mask.Line(text, 100)
		require.True(t, utf8.ValidString(line))
		require.Less(t, len(line), 140)
		require.False(t, strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }))

		token := "ghp_" + strings.Repeat("a1B2", 9)
		require.NotContains(t, mask.Secrets(text+"\n"+token), token)
	})
}

// The repeated inputs are those on which a look-ahead could read the rest of the text again and again.
func BenchmarkSecrets(b *testing.B) {
	const megabyte = 1 << 20
	texts := map[string]string{"command": `cd packages/web && npm run test -- --watch=false 2>&1 | tail -n 40`}
	for _, unit := range []string{"let total = count + 1;\n", "key=", "a/", "a+", `key="`, `key=\"`, "x://", "-----BEGIN ", "SG.", "curl -u", `echo "`, "echo/", "api/webhooks/", `a\n`, "cookie: a=1; ", "-----BEGIN PRIVATE KEY-----", "eyJ.", "ghp_", ".env ", "> .env <<A=", "zip \"", "curl;", "x://a@"} {
		texts["1MB of "+unit] = strings.Repeat(unit, megabyte/len(unit))
	}
	for name, text := range texts {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				mask.Secrets(text)
			}
		})
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(`{"z": ["token", "stays"], "token": 1, "a": "TOKEN=\"", "b": "\\"}`)
	f.Fuzz(func(t *testing.T, document string) {
		if json.Valid([]byte(document)) {
			require.True(t, json.Valid(mask.JSON([]byte(document))))
		}
	})
}

func TestJSON(t *testing.T) {
	masked := mask.JSON([]byte(`{"z":["token","stays"],"password": "a b","run":"x\nTOKEN=abc y"}`))
	assert.Equal(t, `{"z":["token","stays"],"password": "[masked]","run":"x\nTOKEN=[masked] y"}`, string(masked)) //nolint:testifylint // the order matters
}
