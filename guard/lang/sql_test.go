package lang_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sayso-guard/sayso/guard/lang"
	"github.com/sayso-guard/sayso/guard/value"
)

type callList struct {
	silent
	calls []lang.Call
}

func (l *callList) Call(call lang.Call) (value.Value, bool) {
	l.calls = append(l.calls, call)
	return value.Value{}, false
}

func sqlCalls(t *testing.T, code string) []lang.Call {
	var l callList
	require.NoError(t, lang.Walk(t.Context(), lang.Program{Language: "sql", Code: value.Of(code)}, &l))
	return l.calls
}

func TestSQLTextIsTheWholeStatement(t *testing.T) {
	var texts []string
	for _, call := range sqlCalls(t, "-- a\nDELETE FROM Users /* ; */\n WHERE name = 'B;' ;\nDROP TABLE c\nGO") {
		texts = append(texts, call.Text)
	}
	assert.Equal(t, []string{"DELETE FROM Users /* ; */\n WHERE name = 'B;'", "DROP TABLE c"}, texts)
}

func TestAlwaysTrueConditionIsNoCondition(t *testing.T) {
	for narrows, conditions := range map[bool][]string{
		false: {
			"(1=1)", "TRUE", "1", "x OR 1=1", "id = id", "t.id >= t.id", "((true)) AND 2 > 1", "NOT false", "1 <> 0", "'a' = 'a'",
			"a = 1 OR (b = b AND 1)", "1=1 RETURNING *", "name LIKE '%'", "(1) = (1)", "1 IN (1)", strings.Repeat("(", 999) + "1" + strings.Repeat(")", 999),
		},
		true: {
			"id = 1", "1=1 AND id = 2", "(a OR 1=1) AND b", "id = 'id'", "1 = 0", "id <> id", "NOT true", "? = ?", "a.id = b.id",
			"id IN (SELECT id FROM b WHERE 1=1)", "name LIKE 'a%'", value.Unknown + " = " + value.Unknown, "a BETWEEN 1 AND 2",
		},
	} {
		for _, condition := range conditions {
			_, has := sqlCalls(t, "DELETE FROM t WHERE "+condition)[0].Named["where"]
			assert.Equal(t, narrows, has, condition)
		}
	}
}
