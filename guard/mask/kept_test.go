package mask_test

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/guard/mask/masktest"
)

const (
	oddPassword = "Kx8!mQ2#vLp"
	someUUID    = "7c1e52b9-04ad-4f63-9b8e-d2a6f05c3e71"
	someHex     = "9fceb02d0ae598e95dc970b74767f19372d61af8"
)

func valuesOf(secrets []mask.Secret) (values []string) {
	for _, s := range secrets {
		values = append(values, s.Value)
	}
	return values
}

func TestTheSecretWordMayStandAnywhereInAName(t *testing.T) {
	for name, value := range map[string]string{
		"DB_PASSWORD_PROD": oddPassword, "PASSWORD_ADMIN": "correct horse battery", "DBPASS": oddPassword, "smtpPassword2": oddPassword,
		"API_KEY_2": someHex[:24], "SECRET_KEY_OLD": "q8w7e6r5t4z3u2i1o9p8a7s6d5f4g3", "TOKEN_PROD": someUUID, "TOKEN_BILLING": someUUID,
		"PASSWORD_REPORTS": "Winter!Fox-82", "JWT_KEY": "purple-monkey-dishwasher", "STRIPE_KEY_LIVE": someHex[:24],
	} {
		assert.Contains(t, valuesOf(mask.InVariable(name, value)), value, name)
		assert.Contains(t, valuesOf(mask.InSecretFile(name+"='"+value+"'\n")), value, name)
	}
}

func TestRandomValuesInSecretFiles(t *testing.T) {
	random := masktest.Random(8)(32)
	for text, want := range map[string]string{
		"RPC_URL=https://rpc.acme.io/v2/§":      random,
		"RPC_URL=https://rpc.acme.io/v3/§?a=1":  someHex[:32],
		"TELEGRAM_BOT=7123987654:§":             "AA" + random,
		"HEROKU_API=§":                          someUUID,
		"DSN=app:§@tcp(db:3306)/shop":           "k3j4h5g6f7",
		"db:\n  password: |\n    §\n":           oddPassword,
		"stripe: §":                             random,
		`{"openweather":"§"}`:                   random,
		"kind: Secret\ndata:\n  db: §":          base64.StdEncoding.EncodeToString([]byte(oddPassword)),
		"machine a.io\n login me\n password §":  "plainlettersonly",
		"# reports\ndb.acme.io:5432:*:me:§\r\n": oddPassword,
		"//npm.acme.io/:_authToken=§\n":         random,
	} {
		assert.Contains(t, valuesOf(mask.InSecretFile(strings.Replace(text, "§", want, 1))), want, text)
	}
}

func TestOrdinarySettingsAreNoSecrets(t *testing.T) {
	random := masktest.Random(9)
	for _, text := range []string{
		"PASSWORD_HASHER=argon2id", "TOKEN_LIFETIME=8640000000000", "SECRET_BACKEND=aws-secrets-manager", "PASSWORD_RESET_SUBJECT=Reset it in 2 steps",
		"COOKIE_DOMAIN=shop.acme.io", "SECRET_NAME=prod/Shop2/db", "PROXY_BYPASS=intranet.acme.io", "TOKEN_SIGNING=HS256-v2",
		"TLS_KEY=certs/server.key", `SSH_KEY="keys/deploy_key"`, "PRIVATE_KEY=keys/id_ed25519", "REDIS_KEY=user_sessions", "SESSION_COOKIE=shop_session",
		"GIT_REF=" + someHex, "AZURE_TENANT=" + someUUID, "IMAGE=shop@sha256:" + someHex, "MODEL=Qwen2.5-72B-Instruct-Q4_K_M",
		"AUTHORITY=https://login.acme.io/" + someUUID, "metadata:\n  uid: " + someUUID, "data:\n  user: c2hvcF9hZG1pbg==",
		"DATABASE_URL=postgres://bookstore_app:bookstore_app@localhost/shop", "DB_USER=bookstore_app\nDB_PASSWORD=bookstore_app",
		"DOTENV_PUBLIC_KEY=" + someHex + "\nREGION=encrypted:" + random(60), "JWT_SECRET=test-secret-key-for-ci",
		"password: ENC[AES256_GCM,data:" + random(40) + ",iv:" + random(43) + "=,type:str]\nsops:\n  enc: " + random(60),
		`{"terraform_version":"1.9.0","lineage":"` + someUUID + `"}`,
	} {
		assert.Empty(t, mask.InSecretFile(text), text)
	}
}

func TestCredentialsInSourceCode(t *testing.T) {
	random := masktest.Random(10)(32)
	holdsOne := func(text string) bool {
		return slices.ContainsFunc(mask.Find(text), func(c mask.Credential) bool { return !c.Example })
	}
	for _, text := range []string{
		`const apiKey: string = "§"`, `secret_key: str | None = '§'`, `const API_KEY: &'static str = "§";`, `var apiKey string = "§"`,
		`process.env.API_KEY || "§"`, `env["API_KEY"] ?? "§"`, `os.getenv("API_KEY") or "§"`,
		"<password>§</password>", "- name: DB_PASSWORD\r\n  value: \"§\"", `<add key="ApiKey" value="§"/>`,
	} {
		for _, value := range []string{random, someHex[:32]} {
			assert.True(t, holdsOne(strings.Replace(text, "§", value, 1)), text)
			assert.NotContains(t, mask.Secrets(strings.Replace(text, "§", value, 1)), value, text)
		}
		assert.False(t, holdsOne(strings.Replace(text, "§", "${FROM_VAULT}", 1)), text)
	}
	for _, text := range []string{
		`const TOKEN_KEY = "auth_token_v2"`, `CONFIG_KEY: str = "feature_flags_v2"`, `LABEL_KEY = "settings_i18n_label"`,
		`{"resetPassword":"パスワードを8文字以上で入力"}`, "- name: DB_PASSWORD\n  valueFrom: vault2/shop", "usage: login <password> <host2>",
	} {
		assert.False(t, holdsOne(text), text)
	}
}

func TestNamesSecret(t *testing.T) {
	for name := range strings.FieldsSeq("NPM_TOKEN PGPASSWORD DB_PASSWORD_PROD MYSQL_ROOT_PW apiKey STRIPE_KEY GH_PAT SENTRY_DSN DATABASE_URL SECRETS credentials") {
		assert.True(t, mask.NamesSecret(name), name)
	}
	for name := range strings.FieldsSeq("PWD OLDPWD key keys PATH TOKEN_FILE TOKEN_URL MAX_TOKENS TOKENIZER PUBLIC_KEY AWS_ACCESS_KEY_ID GOOGLE_APPLICATION_CREDENTIALS") {
		assert.False(t, mask.NamesSecret(name), name)
	}
}
