package mask_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
	"github.com/sayso-guard/sayso/guard/program"
)

func TestFind(t *testing.T) {
	random := masktest.Random(1)
	key, _ := masktest.PrivateKey(2)
	jwt := func(claims string) string {
		return "eyJhbGciOiJIUzI1NiJ9." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + "." + random(43)
	}
	for text, want := range map[string]string{
		jwt(`{"exp":99999999999}`):                 "1 JSON Web Token",
		jwt(`{"sub":"deployer"}`):                  "1 JSON Web Token",
		jwt(`{"sub":"deployer","exp":1300819380}`): "1 JSON Web Token (example)",
		jwt(`{"sub":"1234567890"}`):                "1 JSON Web Token (example)",

		"a\r\nb\r\nuse(\"ghp_" + random(36) + "\")": "3 GitHub token",
		"url=x%3Dghp_" + random(36):                 "1 GitHub token",
		"\x1b[32msk-" + random(40) + "\x1b[0m":      "1 API key",
		"\n" + key:                                  "3 private key",
		`password = "Tr0ub4dor&3x"`:                 "1 password",
		"SESSION_SECRET=" + random(24):              "1 SESSION_SECRET",
		"db: postgres://app:k3j4h5g6f7@db/shop":     "1 password in an address",

		"AKIA" + "IOSFODNN7EXAMPLE":             "1 AWS access key (example)",
		"ghp_" + strings.Repeat("x", 36):        "1 GitHub token (example)",
		"sk-ant-your-key-goes-here":             "1 Anthropic key (example)",
		"sk_live_" + "FAKE" + random(20):        "1 Stripe key (example)",
		`password: "password123"`:               "1 password (example)",
		`token = "test-token-42"`:               "1 token (example)",
		"postgres://postgres:postgres@db/shop":  "1 password in an address (example)",
		"postgres://app:<password>@db.host/app": "1 password in an address (example)",

		"password = request.form.password2":                       "",
		"token: string; secret := sha256Sum":                      "",
		`const tokenKey = "auth-token"; password: "Password"`:     "",
		`apiKey = os.getenv("API_KEY")`:                           "",
		"integrity sha512-" + random(86) + "==":                   "",
		"sourceMappingURL=data:text/json;base64,eyJ" + random(90): "",
		"task-or-project-management-overview-page":                "",
		"-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY":  "",
	} {
		var got []string
		for _, c := range mask.Find(text) {
			got = append(got, fmt.Sprint(c.Line, " ", c.Name, map[bool]string{true: " (example)"}[c.Example]))
		}
		assert.Equal(t, want, strings.Join(got, "; "), text)
	}
}

func TestRandomTokensAreNoExamples(t *testing.T) {
	random := masktest.Random(3)
	for range 2000 {
		for _, token := range []string{"ghp_" + random(36), "AKIA" + strings.ToUpper(random(16)), "glpat-" + random(20)} {
			require.Len(t, mask.Issued(token), 1, token)
		}
	}
}

func TestEachLineOfAKeyIsFoundHoweverItIsPrinted(t *testing.T) {
	key, body := masktest.PrivateKey(4)
	decorated := func(format string) (text string) {
		for i, line := range strings.Split(key, "\n") {
			text += fmt.Sprintf(format, i+9, line)
		}
		return text
	}
	for _, text := range []string{
		key, fmt.Sprintf("%q", key), strings.ReplaceAll(key, "\n", " "), strings.ReplaceAll(key, "\n", "\r\n"),
		decorated("%6d\t%s\n"), decorated("%d→%s\n"), decorated("deploy/keys/app.pem:%d:%s\n"), decorated("-%[2]s\n"), decorated("  \"%[2]s\\n\" +\n"),
	} {
		var got []string
		for _, c := range mask.Issued(text) {
			got = append(got, text[c.Start:c.End])
		}
		assert.Equal(t, body, got, text)
	}
}

func TestInSecretFile(t *testing.T) {
	random := masktest.Random(5)
	opaque := random(32)
	for text, want := range map[string][]string{
		"PORT=3000\nNODE_ENV=development\nHOST=db.internal.example.com\nBUCKET=shop-uploads-2026\nDB_PASSWORD=postgres":    nil,
		"API_KEY=your-api-key-here\nSECRET=changeme123\nTOKEN=${OTHER}\nTLS_KEY=/etc/ssl/app.key\nTOKEN_URL=https://a.b/c": nil,
		"STRIPE_PUBLIC_KEY=" + opaque + "\nCLIENT_ID=" + opaque:                                                            nil,

		"export DB_PASSWORD=a&b(c)9;x # live\r\n":                          {"a&b(c)9;x"},
		`PASSWORD="two \"odd\" words"`:                                     {`two "odd" words`, `two \"odd\" words`},
		"# OLD_TOKEN=k3j4h5g6f7":                                           {"k3j4h5g6f7"},
		"WHATEVER=" + opaque:                                               {opaque},
		"DATABASE_URL=postgres://app:k3j4/h5g6@db/shop":                    {"k3j4/h5g6"},
		"CONN=Server=db;Password=k3j4h5g6f7;Pooling=true":                  {"k3j4h5g6f7"},
		"db:\n  password: k3j4h5g6f7\n  user: shop_admin":                  {"k3j4h5g6f7"},
		`{"id":"` + opaque + `","web":{"client_secret":"k3j4\u0026h5g6"}}`: {"k3j4&h5g6"},
		"define( 'DB_PASSWORD', 'k3j4h5g6f7' );":                           {"k3j4h5g6f7"},
		opaque + "\n":                                                      {opaque},
	} {
		got := map[string]bool{}
		for _, secret := range mask.InSecretFile(text) {
			got[secret.Value] = true
		}
		assert.Len(t, got, len(want), "%s: %v", text, got)
		for _, value := range want {
			assert.Contains(t, got, value)
		}
	}
}

func TestOwnTablesAddPasswords(t *testing.T) {
	own, err := program.Read(fstest.MapFS{"a.toml": {Data: []byte("[\"deploy-tool\"]\npasswords = [{ on = \"-z\" }]\n")}}, "", func(string) bool { return false })
	require.NoError(t, err)
	assert.False(t, program.NewTable(own).Lists("deploy-tool"), "it must not come to count as harmless")
	mask.AddPrograms(own)
	assert.Equal(t, "deploy-tool -z [masked] up; zip -P [masked] a", mask.Secrets("deploy-tool -z abc up; zip -P abc a"))
}

func FuzzFind(f *testing.F) {
	for _, planted := range masktest.Planted() {
		f.Add(planted.Text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		mask.InSecretFile(text)
		end := 0
		for _, c := range mask.Find(text) {
			require.True(t, end <= c.Start && c.Start < c.End && c.End <= len(text))
			end = c.End
		}
	})
}
