//go:build unix

package shell_test

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/sayso-guard/sayso/guard/shell"
)

func zshSandbox(t *testing.T) sandbox {
	zsh, err := exec.LookPath("zsh")
	if err != nil {
		t.Skip("needs zsh")
	}
	return newSandbox(t, shell.Zsh, zsh, "-f", "+o", "nomatch", "-c")
}

func TestForeseesWhatZshRuns(t *testing.T) { zshSandbox(t).compareFile(t, "testdata/zsh.txt") }

func TestForeseesGeneratedZshScripts(t *testing.T) {
	zshSandbox(t).compareGenerated(t, generator{
		statements: slices.Concat(simpleStatements, []string{
			"print -r -- W", "print -l W W", "print -v V W", "read -A a <<< W", "a[3]=W", "a+=W", "shift a", "set -A a W W", "V=p/q.r",
			"echo W | read V", "repeat 2 ok W", "setopt shwordsplit", "cd sub .",
		}),
		compounds: slices.Concat(compoundStatements, []string{"for V (W W) { S; }", "repeat 2 { S; }", "() { S; }"}),
		words: slices.Concat(words, []string{
			"$a", `"$a"`, "$a[1]", "${a[2]}", "${a[-1]}", `"${a[1,2]}"`, "$#a", "$V[1]", "${V[2,-1]}", "${=V}", "${~V}", "k${^a}", "$V:h", "${V:t}",
			`"$V:r"`, "${V:e}", "${V:a}", "${a:u}", "${(s: :)V}", `"${(@)a}"`, "${(j:,:)a}", "${(f)V}", "${(U)V}", "${${V}[1]}", "*.txt(N)", "$argv[1]",
		}),
	})
}
