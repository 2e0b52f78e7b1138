package guard_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
)

// BenchmarkGitFacts judges calls that lose nothing, in a clean repository of 100,000 files.
func BenchmarkGitFacts(b *testing.B) {
	d := newDesk(b)
	d.prepare(`
		for i in $(seq 1000); do mkdir -p pkg/$i; (cd pkg/$i; touch $(seq -f %g.c 100)); done
		git config gc.auto 0; git add -A; git commit -qm many; git branch merged; git remote add origin https://example.com/a
		git switch -qc topic; echo a > new.c; git add new.c; git commit -qm new; git switch -q main; sleep 1; git status -s`)
	for _, command := range []string{
		"git checkout -b fresh", "git switch topic", "git merge topic", "git checkout -B merged", "git branch -D merged", "git push",
		"git stash", "git checkout -- pkg/1/1.c", "git clean -fd", "git reset --hard",
	} {
		b.Run(command, func(b *testing.B) {
			for b.Loop() {
				d.inspect(command)
			}
		})
	}
	for name, command := range map[string]func(int) string{
		"64 of one":   func(int) string { return "git reset --hard" },
		"64 distinct": func(i int) string { return fmt.Sprint("git checkout -- pkg/", i+1) },
	} {
		b.Run(name, func(b *testing.B) {
			var asked atomic.Int64
			for b.Loop() {
				var calls sync.WaitGroup
				for i := range 64 {
					calls.Go(func() { asked.Add(int64(len(d.inspect(command(i)).Findings))) })
				}
				calls.Wait()
			}
			b.ReportMetric(float64(asked.Load())/float64(b.N), "asks/op")
		})
	}
}
