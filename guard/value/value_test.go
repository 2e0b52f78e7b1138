package value_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/guard/value"
)

func TestSourcesKeepEveryRouteThatMayShowMore(t *testing.T) {
	whole := value.From(value.Source{Kind: value.Variable, Name: "KEY"})
	short, long := whole.Through("prefix", "4"), whole.Through("prefix", "99")
	assert.Equal(t, whole.Sources, value.Sources(short, whole))
	assert.Equal(t, short.Sources, value.Sources(short, short.Through("program", "sort"), short))
	assert.Equal(t, []value.Source{short.Sources[0], long.Sources[0]}, value.Sources(short, long))

	var many []value.Value
	for n := range 100 {
		many = append(many, whole.Through("prefix", strconv.Itoa(n)))
	}
	assert.Contains(t, value.Sources(many...), whole.Sources[0])
	assert.Less(t, len(value.Sources(many...)), 10)
}
