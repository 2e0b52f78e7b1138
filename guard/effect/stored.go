package effect

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sayso-guard/sayso/guard/leak"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/git"
)

// fromGit is output of git's, which is read only if it gets to the agent or to a search.
func (r *run) fromGit(name string, read func() *leak.Text) value.Value {
	r.setText(name, read)
	return value.From(value.Source{Kind: patch, Name: name})
}

// storedText is a file as a commit holds it. The word is git's own, as in "HEAD:file".
func (r *run) storedText(word, file string) *leak.Text {
	content, whole := git.Repository{Dir: r.cmd.Dir, Home: r.home}.Blob(r.ctx, word, maxExaminedFile)
	if !whole {
		return leak.Unknown(file)
	}
	return leak.Read(file, content, r.places.Labels().OfRelative(file))
}

// withoutTestKeys unmarks the tokens in tests and documents that the last commit of the repository at dir holds in such a file.
func (r *run) withoutTestKeys(text *leak.Text, dir string) *leak.Text {
	isTest := func(file string) bool {
		labels := r.places.Labels().OfRelative(file)
		return leak.IsExample(labels) && !leak.IsSecret(labels)
	}
	return text.ExceptKnown(isTest, func(secrets []string) string {
		found, _ := git.Repository{Dir: dir, Home: r.home}.WithoutIndex().SearchIn(r.ctx, "HEAD", secrets, isTest)
		return strings.Join(found, "\n")
	})
}

// printsBlobs is for git show COMMIT:FILE. Settings may have held a credential then, and any other file is judged by its name.
func (r *run) printsBlobs() {
	for _, word := range r.in.Operands {
		file := word.Text[strings.LastIndexByte(word.Text, ':')+1:]
		if word.Known() && !isCommit(word) && slices.Contains(r.places.Labels().OfRelative(file), leak.ConfigurationLabel) {
			r.input = append(r.input, r.fromGit(word.Text+" in "+r.cmd.Dir, func() *leak.Text { return r.storedText(word.Text, file) }))
		}
	}
}

// printsBlame is for the lines of the last operand, as they are or as the commit before it holds them.
func (r *run) printsBlame(c *program.Clause) {
	operands, ranges := r.in.Operands, texts(r.in.Select(c.Args))
	if len(operands) == 0 {
		return
	}
	name := operands[len(operands)-1]
	file := r.resolve(name, place.Reading)
	if leak.IsSecret(file.Labels) { // its name says enough
		return
	}
	r.input = append(r.input, r.fromGit(r.cmd.Text+" of "+file.Resolved, func() *leak.Text {
		var text *leak.Text
		if len(operands) > 1 && operands[0].Known() && !strings.Contains(operands[0].Text, "..") && !path.IsAbs(name.Text) {
			text = r.storedText(operands[0].Text+":./"+name.Text, name.Text)
		} else if content, whole := r.asWritten(file.Resolved); whole {
			text = leak.Read(name.Text, content, file.Labels)
		} else {
			return nil
		}
		return r.withoutTestKeys(text, r.cmd.Dir).Only(func(_ string, number int) bool {
			return len(ranges) == 0 || slices.ContainsFunc(ranges, func(lines string) bool { return mayCover(lines, number) })
		})
	}))
}

// mayCover reads "10,20" and "10,+5". Any other range may hold any line.
func mayCover(lines string, number int) bool {
	from, to, _ := strings.Cut(lines, ",")
	first, noFirst := strconv.Atoi(from)
	last, noLast := strconv.Atoi(to)
	if strings.HasPrefix(to, "+") {
		last += first - 1
	}
	return noFirst != nil || noLast != nil || last < first || first <= number && number <= last
}

// searchesCommits adds the files that may be secrets in the commits that git grep is given.
func (r *run) searchesCommits(s *selection) {
	commits := slices.DeleteFunc(texts(r.chosen["commit"]), func(word string) bool {
		return strings.ContainsAny(word, "*?[") || strings.HasPrefix(word, ":") || strings.HasPrefix(word, "-") ||
			slices.Contains(texts(r.chosen["pattern"]), word) || !value.HasHole(word) && r.resolve(value.Of(word), place.Reading).Exists
	})
	if len(commits) == 0 || r.where != "" {
		return
	}
	top, ok := r.places.Repository(r.cmd.Dir)
	if !ok {
		return
	}
	repository, specs := git.Repository{Dir: top, Home: r.home}, r.places.Labels().SecretPathspecs()
	isWanted := func(file string) bool { return s.pathspecs.Match(top + "/" + file) }
	add := func(files []git.StoredFile, whole bool) {
		for _, f := range files {
			if isWanted(f.Name) {
				read := func() *leak.Text { return leak.Read(f.Name, f.Content, r.places.Labels().OfRelative(f.Name)) }
				r.input = append(r.input, r.fromGit(fmt.Sprintf("%s/%s as stored (%d)", top, f.Name, len(r.texts)), read).Through(stepNamed, f.Commit+":"+f.Name))
			}
		}
		if !whole {
			r.input = append(r.input, r.fromGit(r.cmd.Text, func() *leak.Text { return leak.Unknown(top) }))
		}
	}
	if len(commits) > maxPatches || slices.ContainsFunc(commits, value.HasHole) {
		add(repository.EverStored(r.ctx, specs, maxPatchBytes))
		return
	}
	for _, commit := range commits { // one by one, since a word may be none
		add(repository.Stored(r.ctx, []string{commit}, specs, maxPatchBytes))
	}
}
