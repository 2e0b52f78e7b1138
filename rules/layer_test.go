package rules_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/bundle"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/rules"
)

const humming = `package sayso.mention

# METADATA
# description: This hums.
# custom:
#   level: 3
#   instead: Whistle.
#   human_only: true
finding contains "mention" if input.loud
`

var hum = rules.Rule{ID: "mention", Level: rules.Irreversible, Reason: "This hums.", Instead: "Whistle.", HumanOnly: true, Layer: "user"}

func layer(text string) rules.Layer {
	return rules.Layer{Name: "user", Modules: map[string]string{"mine.rego": text}}
}

func stack(t *testing.T, texts ...string) rules.Stack {
	t.Helper()
	var s rules.Stack
	for _, text := range texts {
		set, err := layer(text).Compile()
		require.NoError(t, err)
		s = append(s, set)
	}
	return s
}

func evaluate(t *testing.T, s rules.Stack, kind string) []rules.Rule {
	t.Helper()
	result, err := s.Evaluate(t.Context(), kind, map[string]any{"kind": kind, "loud": true})
	require.NoError(t, err)
	return result.Met
}

func TestALayerJudgesItsOwnKind(t *testing.T) {
	s := stack(t, humming)
	assert.Equal(t, []rules.Rule{hum}, evaluate(t, s, "mention"))
	assert.Empty(t, evaluate(t, s, "sing"))

	found, ok := s.Find("mention")
	assert.True(t, ok)
	assert.Equal(t, hum, found)
	all, err := s.All()
	require.NoError(t, err)
	assert.Contains(t, all, hum)
}

func TestPackageAnyJudgesEveryKind(t *testing.T) {
	s := stack(t, strings.Replace(humming, "sayso.mention", "sayso.any", 1))
	assert.Equal(t, []rules.Rule{hum}, evaluate(t, s, "sing"))
}

func TestALayerCannotReachIntoAnother(t *testing.T) {
	s := stack(t, strings.Replace(humming, "input.loud", "not excused\ndefault excused := false", 1), "package sayso.mention\nexcused := true\n")
	assert.Equal(t, []rules.Rule{hum}, evaluate(t, s, "mention"))
}

func TestBadRegoIsRefusedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"package sayso.mention\nfinding contains if {":                                         "mine.rego:2",
		"package sayso.mention\nfinding contains \"x\" if true":                                `mine.rego:2: no METADATA says what the finding "x" means`,
		"package hum\nfinding contains \"x\" if true":                                          "mine.rego:2: findings belong in package sayso.KIND",
		"package sayso.mention\nfinding := 1":                                                  "mine.rego:2: write the rule as",
		"package sayso.mention\n# METADATA\n# description: X.\nfinding contains \"x\" if true": "needs custom.level",
		"package sayso.mention\n# METADATA\n# title: X.\nfinding contains \"x\" if true":       "has no description",
		"package sayso.mention\nx := http.send({\"method\": \"get\", \"url\": input.url})":     "undefined function http.send",
		"package sayso.mention\nx := net.lookup_ip_addr(input.host)":                           "undefined function net.lookup_ip_addr",
		"package sayso.mention\nx := json.match_schema(input, {\"$ref\": input.url})":          "undefined function json.match_schema",
		"package sayso.mention\nx := opa.runtime()":                                            "undefined function opa.runtime",
	} {
		_, err := layer(text).Compile()
		assert.ErrorContains(t, err, want, text)
	}
}

func TestALayerThatFailsIsForTheHumanAndSparesTheOthers(t *testing.T) {
	for text, want := range map[string]string{
		humming + `finding contains concat("", ["made", input.kind]) if true`:                             `the finding "mademention"`,
		humming + `finding contains 7 if true`:                                                            "is not a rule's id",
		humming + "x := 1 if input.loud\nx := 2 if input.loud\n" + `finding contains "mention" if x == 3`: "conflicting values",
		humming + `finding contains "other" if {
			some a in numbers.range(1, 9000)
			some b in numbers.range(1, 9000)
			a + b < 0
		}` + "\n# METADATA\n# description: X.\n# custom: {level: 2}\n" + `finding contains "other" if false`: "they took over",
	} {
		s := stack(t, text, humming)
		for range 2 {
			met := evaluate(t, s, "mention")
			require.Len(t, met, 2, text)
			assert.Equal(t, "policy-failed", met[1].ID)
			assert.True(t, met[1].HumanOnly)
			assert.Contains(t, met[1].Reason, want)
			assert.Equal(t, hum, met[0])
		}
		assert.Empty(t, evaluate(t, s, "sing"), "it has no say in other kinds")
	}
}

func TestALayersTestsAreRun(t *testing.T) {
	l := layer(humming)
	l.Modules["mine_test.rego"] = `package sayso.mention_test
import data.sayso.mention
test_loud if "mention" in mention.finding with input as {"loud": true}
test_quiet if "mention" in mention.finding with input as {}
test_loud if false
test_false := false
test_cases[name] if some name in ["a"]
`
	results, err := l.Test(t.Context())
	require.NoError(t, err)
	var outcomes []string
	for _, result := range results {
		outcome := "ok"
		if result.Err != nil {
			outcome = result.Err.Error()
		}
		outcomes = append(outcomes, result.Location+" "+outcome)
	}
	assert.Equal(t, []string{
		"mine_test.rego:3 ok",
		"mine_test.rego:4 it does not hold",
		"mine_test.rego:5 an earlier test has the same name",
		"mine_test.rego:6 it does not hold",
		"mine_test.rego:7 a test with cases is not supported: use `every`",
	}, outcomes)
}

func keyPair(t *testing.T) (private, public string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	privateDER, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	publicDER, err := x509.MarshalPKIXPublicKey(&key.PublicKey)
	require.NoError(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: privateDER})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: publicDER}))
}

func TestABundleNeedsItsSignature(t *testing.T) {
	private, public := keyPair(t)
	_, stranger := keyPair(t)
	b := bundle.Bundle{
		Data:    map[string]any{"team": map[string]any{"quiet": true}},
		Modules: []bundle.ModuleFile{{URL: "/hum.rego", Path: "/hum.rego", Raw: []byte(strings.Replace(humming, "input.loud", "data.team.quiet", 1))}},
	}
	pack := func() []byte {
		var archive bytes.Buffer
		require.NoError(t, bundle.NewWriter(&archive).Write(b))
		return archive.Bytes()
	}

	_, err := rules.ReadBundle(pack(), public, "ES256")
	require.ErrorContains(t, err, "missing .signatures.json")

	require.NoError(t, b.GenerateSignature(bundle.NewSigningConfig(private, "ES256", ""), "", false))
	read, err := rules.ReadBundle(pack(), public, "ES256")
	require.NoError(t, err)
	read.Name = "user"
	set, err := read.Compile()
	require.NoError(t, err)
	assert.Equal(t, []rules.Rule{hum}, evaluate(t, rules.Stack{set}, "mention"))

	_, err = rules.ReadBundle(pack(), stranger, "ES256")
	require.ErrorContains(t, err, "signature")

	b.Modules[0].Raw = []byte("package sayso.mention\n")
	_, err = rules.ReadBundle(pack(), public, "ES256")
	require.ErrorContains(t, err, "digest mismatch")
}

func FuzzLayer(f *testing.F) {
	f.Add(humming)
	f.Add("package sayso.any\nfinding contains x if some x in input\n")
	f.Add("package sayso.mention\n# METADATA\n# custom: {level: [1]}\nfinding.a contains 1\ndefault test_x := 1")
	f.Fuzz(func(t *testing.T, text string) {
		if set, err := layer(text).Compile(); err == nil {
			for _, rule := range evaluate(t, rules.Stack{set}, "mention") {
				assert.NotEmpty(t, rule.Reason)
			}
		}
	})
}
