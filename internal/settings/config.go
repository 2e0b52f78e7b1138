package settings

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/sayso-guard/sayso/jev"
	"github.com/sayso-guard/sayso/policies"
)

// MaxTimeout keeps a call's whole deadline well inside the hosts' own.
const MaxTimeout = 8 * time.Second

// config is one config.toml. What the file leaves out is nil or empty.
type config struct {
	Observe  bool `toml:"observe"`
	Delegate bool `toml:"delegate"`

	Approve   *approval `toml:"approve"`
	Evolution *bool     `toml:"evolution"`

	Jev       Jev     `toml:"jev"`
	Advice    Advice  `toml:"advice"`
	Undo      Undo    `toml:"undo"`
	Secrets   Secrets `toml:"secrets"`
	Authorize struct {
		Allow   *float64  `toml:"allow"`
		Ask     *float64  `toml:"ask"`
		OnAsk   string    `toml:"on_ask"`
		Timeout *duration `toml:"timeout"`

		Remember      *bool `toml:"remember"`
		PlainRequests *bool `toml:"plain_requests"`
	} `toml:"authorize"`
	Paths  Paths `toml:"paths"`
	Bundle struct {
		Path      string `toml:"path"`
		PublicKey string `toml:"public_key"`
		Algorithm string `toml:"algorithm"`
	} `toml:"bundle"`
	Exceptions []exception `toml:"exception"`
}

// duration is text such as "3.5s", or a number of seconds.
type duration time.Duration

func (d *duration) UnmarshalTOML(written any) error {
	text, isText := written.(string)
	if !isText {
		text = fmt.Sprint(written, "s")
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 || parsed > MaxTimeout {
		return fmt.Errorf(`timeout must be a time such as "3.5s", at most %v`, MaxTimeout)
	}
	*d = duration(parsed)
	return nil
}

// source is the text of a config.toml, for saying where something stands in it.
type source struct{ path, text string }

// parse returns what it could make of the text, and everything wrong with it.
func (s source) parse() (config, []error) {
	var c config
	if tooIntricate(s.text) {
		return c, []error{fmt.Errorf("%s: over %d dotted keys and inline tables", s.path, maxNesting)}
	}
	meta, err := toml.Decode(s.text, &c)
	if parseErr, ok := errors.AsType[toml.ParseError](err); ok {
		return config{}, []error{fmt.Errorf("%s:%d: %s", s.path, parseErr.Position.Line, parseErr.Message)}
	} else if err != nil {
		return config{}, []error{fmt.Errorf("%s: %s", s.path, strings.TrimPrefix(err.Error(), "toml: "))}
	}
	return c, append(s.unknown(meta.Undecoded()), s.invalid(c)...)
}

const maxNesting = 256

var stringsAndComments = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*`)
})

// tooIntricate bounds the depth of keys, in which the TOML parser is quadratic.
func tooIntricate(text string) bool {
	over := func(text string) bool { return strings.Count(text, ".")+strings.Count(text, "{") > maxNesting }
	return over(text) && over(stringsAndComments().ReplaceAllString(text, ""))
}

func (s source) unknown(keys []toml.Key) []error {
	const enough = 5
	var problems []error
	var reported toml.Key
	for _, key := range keys {
		if reported != nil && len(key) >= len(reported) && slices.Equal(key[:len(reported)], reported) {
			continue // it lies in a table that is itself unknown
		}
		reported = key
		known := names(reflect.TypeFor[config](), "")
		// The right name in the wrong table is nearer than any misspelling.
		i := slices.IndexFunc(known, func(name string) bool { return strings.HasSuffix("."+name, "."+key[len(key)-1]) })
		meant := policies.Nearest(key.String(), known)
		if i >= 0 {
			meant = known[i]
		}
		problems = append(problems, fmt.Errorf("%s: unknown setting %s; the nearest is %s", s.at(key...), key, meant))
		if len(problems) == enough {
			break
		}
	}
	return problems
}

// names lists the dotted names of a table's settings.
func names(table reflect.Type, prefix string) []string {
	var all []string
	for field := range table.Fields() {
		name, inner := field.Tag.Get("toml"), field.Type
		if name == "" {
			continue
		}
		if inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		all = append(all, prefix+name)
		if inner.Kind() == reflect.Struct {
			all = append(all, names(inner, prefix+name+".")...)
		}
	}
	return all
}

func (s source) invalid(c config) []error {
	var problems []error
	require := func(ok bool, key, what string) {
		if !ok {
			problems = append(problems, fmt.Errorf("%s: %s %s", s.at(strings.Split(key, ".")...), key, what))
		}
	}
	isBand := func(p *float64) bool { return p == nil || 0 < *p && *p <= 1 }
	require(isBand(c.Authorize.Allow), "authorize.allow", "must be above 0 and at most 1")
	require(isBand(c.Authorize.Ask), "authorize.ask", "must be above 0 and at most 1")
	require(c.Authorize.Allow == nil || c.Authorize.Ask == nil || !(*c.Authorize.Ask > *c.Authorize.Allow),
		"authorize.ask", "must not be above authorize.allow")
	require(slices.Contains([]string{"", "ask", "deny"}, c.Authorize.OnAsk), "authorize.on_ask", `must be "ask" or "deny"`)
	if _, err := (jev.Endpoint{BaseURL: c.Jev.BaseURL}).Resolve(); err != nil {
		problems = append(problems, fmt.Errorf("%s: %w", s.at("jev", "base_url"), err))
	}
	if _, err := jev.NewConnection(jev.Network{Proxy: c.Jev.Proxy}); err != nil {
		problems = append(problems, fmt.Errorf("%s: %w", s.at("jev", "proxy"), err))
	}
	require(0 <= c.Undo.Days && c.Undo.Days <= 3650, "undo.days", "must be from 1 to 3650")
	require(c.Advice.DailyBudget >= 0, "advice.daily_budget", "must not be negative")
	require(c.Advice.SkillTokens >= 0, "advice.skill_tokens", "must not be negative")
	require(c.Jev.DailyBudget >= 0, "jev.daily_budget", "must not be negative")
	require((c.Bundle.Path == "") == (c.Bundle.PublicKey == ""), "bundle", "needs both path and public_key")
	for _, folder := range c.Paths.Workspace {
		require(folder != "", "paths.workspace", "holds an empty path")
	}
	for i, e := range c.Exceptions {
		if err := e.check(); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", s.atException(i), err))
		}
	}
	return problems
}

// at is "path:line" for a key. The TOML package tells a key's line only in an
// error, so the key is decoded into something that refuses every value.
func (s source) at(key ...string) string {
	var value toml.Primitive
	meta, _ := toml.Decode(s.text, &value)
	for _, name := range key {
		tables := make([]map[string]toml.Primitive, 1)
		if meta.PrimitiveDecode(value, &tables[0]) != nil || tables[0] == nil {
			_ = meta.PrimitiveDecode(value, &tables) // an array of tables, or else the key is not found
		}
		for _, table := range tables {
			if inner, ok := table[name]; ok {
				value = inner
			}
		}
	}
	if refused, ok := errors.AsType[toml.ParseError](meta.PrimitiveDecode(value, &refusal{})); ok && refused.Position.Line > 0 {
		return fmt.Sprintf("%s:%d", s.path, refused.Position.Line)
	}
	return s.path
}

type refusal struct{}

func (*refusal) UnmarshalTOML(any) error { return errors.ErrUnsupported }

// atException is "path:line" for the header of the nth exception, from 0.
func (s source) atException(n int) string {
	for i, line := range strings.Split(s.text, "\n") {
		if strings.HasPrefix(strings.ToLower(strings.Join(strings.Fields(line), "")), "[[exception]]") {
			if n--; n < 0 {
				return fmt.Sprintf("%s:%d", s.path, i+1)
			}
		}
	}
	return s.at("exception")
}
