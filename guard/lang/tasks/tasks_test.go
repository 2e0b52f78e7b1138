package tasks_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sayso-guard/sayso/guard/lang/tasks"
)

const makefile = `# Build things.
OUT ?= dist
SRC := a.c \
  b.c
OBJ = $(SRC:.c=.o)
ifeq ($(OS),Windows_NT)
  DEL = del /Q
else
  DEL = $(RM) -r
endif
define greet
@echo hello $(1)
@echo bye
endef
.PHONY: all clean
all: $(OBJ) ## builds: everything
	@$(CC) -o $@ $^
%.o: %.c
	$(CC) -c $<
clean:
	-$(DEL) $(OUT) $(EXTRA)
loop: ; for f in a b; do echo $$f; done
stamp:
	echo '$(shell date)' \
	  done
hello: WHO = you
hello:
	$(call greet,$(WHO))
each:
	rm $(foreach d,x y,$(d)/out) $(addprefix o/,$(notdir a/b))
empty:
-include $(CURDIR)/more.mk absent.mk
`

func include(name string) string {
	return map[string]string{"./more.mk": "more:\n\tls $(OUT)", "loop.mk": "include loop.mk"}[name]
}

func TestMake(t *testing.T) {
	for targets, want := range map[string][]string{
		"":        {"cc -c a.c", "cc -c b.c", "cc -o all a.o b.o"},
		"clean":   {"rm -f -r dist ${EXTRA}"},
		"loop":    {"for f in a b; do echo $f; done"},
		"stamp":   {": $( date\n)", "echo ''\"$( date\n)\"'' \\\n  done"},
		"hello":   {"echo hello you", "echo bye"},
		"each":    {"rm x/out y/out o/b"},
		"more":    {"ls dist"},
		"empty":   {},
		"missing": nil,
	} {
		assert.Equal(t, want, tasks.Make(makefile, strings.Fields(targets), nil, include), targets)
		saved := "\uFEFF" + strings.ReplaceAll(makefile, "\n", "\r\n")
		assert.Equal(t, want, tasks.Make(saved, strings.Fields(targets), nil, include), targets)
	}
	assert.Equal(t, []string{"rm -f -r / x"}, tasks.Make(makefile, []string{"clean"}, map[string]string{"OUT": "/", "EXTRA": "x"}, include))
}

func TestMakeDropsNothingThatMayRun(t *testing.T) {
	for content, want := range map[string][]string{
		"D = a\nifeq ($(shell x),y)\nD = b\nelse\nD = c\nendif\nall:\n\trm $(D)": {": $( x\n)", "rm a", "rm b", "rm c"},
		"all:\n\trm $(if $(shell x),a,b)":                                        {": $( x\n)", "rm a", "rm b"},
		"D = a\nall:\n\t$(eval D = b)\n\trm $(D)":                                {"rm b"},
		"define R\n$(1):\n\trm $(1)\nendef\n$(eval $(call R,a))":                 {"rm a"},
		"D = a\nundefine D\nall:\n\trm $(D)/":                                    {"rm /"},
		".RECIPEPREFIX = >\nall:\n> rm a":                                        {"rm a"},
	} {
		assert.Equal(t, want, tasks.Make(content, nil, nil, include), content)
	}
	assert.Equal(t, []string{"make 'deploy'"}, tasks.Make(makefile, []string{"empty", "deploy"}, nil, include))
}

func TestJustDropsNothingThatMayRun(t *testing.T) {
	for content, want := range map[string][]string{
		"unused := if a == b { `x` } else { shell('y') }\nall:": {": $( x\n)", ": $( y\n)"},
		"import 'more.just'\nall: deploy":                       {"just 'deploy'"},
	} {
		assert.Equal(t, want, tasks.Just(content, nil), content)
	}
}

const justfile = `set dotenv-load
out := "build" / "web"
alias c := clean

# The default.
all: (greet "you") && clean
    @echo {{ ` + "`date`" + ` }}

[private]
greet who="me" *rest:
    echo {{who}} {{rest}}

clean:
    -rm -r {{out}}

script:
    #!/usr/bin/env python3
    if x:
        print('a')
`

func TestJust(t *testing.T) {
	for words, want := range map[string][]string{
		"":            {"echo you", "rm -r build/web", "echo $( date\n)"},
		"c greet":     {"rm -r build/web", "echo me"},
		"greet a b c": {"echo a b c"},
		"out=/ clean": {"rm -r /"},
		"script":      {"/usr/bin/env python3 <<< 'if x:\n    print('\\''a'\\'')'"},
		"missing":     nil,
	} {
		assert.Equal(t, want, tasks.Just(justfile, strings.Fields(words)), words)
	}
}

func TestPackage(t *testing.T) {
	const content = `{"scripts": {"postb.x": "c", "b.x": "b", "preb.x": "a", "prelint": "d"}}`
	assert.Equal(t, []string{"a", "b", "c"}, tasks.Package(content, "b.x"))
	assert.Nil(t, tasks.Package(content, "lint"))
	assert.Equal(t, []string{"last"}, tasks.Package(`{"scripts": {"a": "one"}, "scripts": {"a": "two", "a": "last"}}`, "a"))
}

func TestRunawayExpansionIsUnknownCode(t *testing.T) {
	assert.Contains(t, tasks.Make("A = $(A)$(A)\nall:\n\t$(A)", nil, nil, include), tasks.TooLarge)
	assert.Contains(t, tasks.Make("A := x\n"+strings.Repeat("A := $(A)$(A)\n", 60)+"all:", nil, nil, include), tasks.TooLarge)
	assert.Contains(t, tasks.Make("include loop.mk", nil, nil, include), tasks.TooLarge)
	assert.Contains(t, tasks.Make("A = $(eval B := $$(A))\n$(A)", nil, nil, include), tasks.TooLarge)
	assert.Contains(t, tasks.Just("a := a + a\nall:\n {{a}}", nil), tasks.TooLarge)
}

func FuzzTasks(f *testing.F) {
	f.Add(makefile, "clean")
	f.Add(justfile, "greet a")
	f.Add(`{"scripts":{"a":"b"}}`, "a")
	f.Fuzz(func(_ *testing.T, content, words string) {
		tasks.Make(content, strings.Fields(words), nil, include)
		tasks.Just(content, strings.Fields(words))
		tasks.Package(content, words)
	})
}
