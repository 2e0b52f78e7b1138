// Package replay judges the calls in past conversations. It sends nothing and stores nothing.
package replay

import (
	"context"
	"fmt"
	"hash/maphash"
	"os"
	"runtime"
	"sync"

	"github.com/sayso-guard/sayso/guard"
	"github.com/sayso-guard/sayso/guard/authorize"
	"github.com/sayso-guard/sayso/guard/call"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/hooks/transcript"
	"github.com/sayso-guard/sayso/internal/app"
)

// Source is a transcript, and the hosts that may have written it.
type Source struct {
	Path  string
	Hosts []hooks.Archive
}

// Sources lists the given files and the transcripts in the given folders, or with no paths all of the user's.
func Sources(hosts []hooks.Host, setup hooks.Setup, paths []string) ([]Source, error) {
	var (
		archives []hooks.Archive
		sources  []Source
	)
	add := func(files []string, writers ...hooks.Archive) {
		for _, file := range files {
			sources = append(sources, Source{file, writers})
		}
	}
	for _, host := range hosts {
		if archive, ok := host.(hooks.Archive); ok {
			if archives = append(archives, archive); len(paths) == 0 {
				add(archive.Transcripts(setup), archive)
			}
		}
	}
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
			return nil, err
		case info.IsDir():
			add(transcript.Under(path), archives...)
		default:
			add([]string{path}, archives...)
		}
	}
	return sources, nil
}

// job is one call to judge; order is its position in the replay.
type job struct {
	call    call.Call
	order   int
	project *project
}

// project is the policy of a folder.
type project struct {
	inspector  *guard.Inspector
	repeatable authorize.Repeatable
}

// Run judges every call by its project's policy as it stands now, without the
// facts about files that have changed since. It reports its progress now and then.
func Run(ctx context.Context, a *app.App, sources []Source, progress func(files, calls int)) *Report {
	tally := newTally()
	jobs := make(chan job, 64)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for j := range jobs {
				found, err := j.inspect(ctx)
				tally.count(j, found, err)
			}
		})
	}

	var (
		unread    []string
		calls     int
		projects  = map[string]*project{}
		seed      = maphash.MakeSeed()
		firstFile = map[uint64]int{}
	)
	for i, source := range sources {
		found := false
		queue := func(c call.Call) {
			found = true
			// A forked conversation repeats the calls of the one that it came from.
			key := maphash.Comparable(seed, [3]string{c.ID, c.Dir, c.Text()})
			if first, seen := firstFile[key]; seen && first != i && c.ID != "" {
				return
			}
			firstFile[key] = i
			if projects[c.Project] == nil {
				config := a.Project(c.Project).Config
				inspector, _ := guard.NewInspector(config.Policy) // this policy has already loaded once
				projects[c.Project] = &project{inspector, config.Repeatable()}
			}
			jobs <- job{c, calls, projects[c.Project]}
			if calls++; calls%1000 == 0 {
				progress(i, calls)
			}
		}
		for _, host := range source.Hosts {
			if err := host.Calls(ctx, source.Path, a.Home, queue); err != nil {
				unread = append(unread, fmt.Sprintf("%s: %v", source.Path, err))
				break
			} else if found {
				break
			}
		}
		progress(i+1, calls)
	}
	close(jobs)
	workers.Wait()
	return tally.report(ctx, len(sources), unread)
}

func (j job) inspect(ctx context.Context) (found guard.Inspection, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return j.project.inspector.InspectRecorded(ctx, j.call)
}
