package effect

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/guard/program"
	"github.com/sayso-guard/sayso/guard/value"
	"github.com/sayso-guard/sayso/internal/paths"
)

// The traits that say how a copy, move or link is made.
const (
	traitInto     = "into"     // the destination is a folder
	traitOnto     = "onto"     // it is the new name, even if it is a folder
	traitSlash    = "slash"    // a source that ends in a slash stands for what is in it
	traitMirror   = "mirror"   // what the source lacks is deleted
	traitSymbolic = "symbolic" // the link is a symbolic one
	traitListed   = "listed"   // the files of note in the tree have effects of their own

	traitTruncated = "truncated" // the tree has more files than are looked at
)

// transfers is for copying, moving and linking, where the destination may be a folder.
func (r *run) transfers(c *program.Clause) {
	sources, to := r.in.Targets(c), r.in.Select(c.To)
	if to == nil {
		return
	}
	destination, traits := to[0], r.in.Traits(c)
	r.spent = true
	if c.As == "remote" && r.transfersRemotely(c, sources, destination) {
		return
	}
	into := len(sources) > 1 || slices.Contains(traits, traitInto) || strings.HasSuffix(destination.Text, "/") ||
		r.IsDir(r.places.Join(r.cmd.Dir, destination.Text)) && !slices.Contains(traits, traitOnto)
	if into && slices.ContainsFunc(sources, isPattern) && r.resolve(destination, place.Writing).Holds != nil {
		sources = r.expand(sources) // here it matters which names arrive
	}
	for _, source := range sources {
		target := destination
		if into {
			target = inFolder(destination, source, traits)
		}
		r.transfer(c.Do, source, target, traits)
		r.mirror(target, traits)
	}
}

func isPattern(name value.Value) bool { return name.Glob }

// inFolder is the name under which source arrives in a folder.
func inFolder(folder, source value.Value, traits []string) value.Value {
	mayEndInSlash := strings.HasSuffix(source.Text, "/") || strings.HasSuffix(source.Text, value.Unknown)
	if !mayEndInSlash || !slices.Contains(traits, traitSlash) {
		folder.Text, folder.Glob = folder.Text+"/"+path.Base(source.Text), folder.Glob || source.Glob
	}
	return folder
}

func (r *run) mirror(target value.Value, traits []string) {
	if slices.Contains(traits, traitMirror) {
		if folder, ok := strings.CutSuffix(target.Text, "/*"); ok { // only the folders that the source has
			target.Text = folder + "/" + value.Name
		}
		r.affect(Effect{Kind: "delete", Traits: []string{"recursive"}}, target.With(target.Text+"/"))
	}
}

func (r *run) transfer(how string, source, target value.Value, traits []string) {
	if slices.Contains(traits, traitSymbolic) {
		r.symlink(source, target, traits)
		return
	}
	written := append(slices.Clip(traits), how)
	files, listing := r.labelledArrivals(source, target)
	for _, name := range files {
		r.writeFile(target.With(target.Text+name), r.readFile(source.With(source.Text+name)), written)
	}
	if listing != "" {
		written = append(slices.Clip(written), listing)
	}
	r.writeFile(target, r.readFile(source), written)
	if how == "copy" {
		return
	}
	arrived := r.resolve(target, place.Writing).Resolved
	r.Footprint.Filled = append(r.Footprint.Filled, arrived)
	if how == "link" {
		// Whoever holds a hard link can change the file under another name.
		r.emit(Effect{Kind: "write", Path: r.resolve(source, place.Writing), Traits: []string{traitEdit, how}})
	} else if source.Text != "" {
		from := r.resolve(source, place.Unlinking)
		r.emit(Effect{Kind: how, Path: from, Traits: traits})
		r.noteMove(from, arrived)
	}
}

func (r *run) symlink(source, target value.Value, traits []string) {
	link, content := r.resolve(target, place.Unlinking), value.From()
	if isLookedInto(link) {
		content = r.readFile(source.With(r.places.Join(path.Dir(link.Resolved), source.Text)))
	}
	r.writeFile(target, content, traits)
	r.places.Link(link, source.Text)
	delete(r.written, link.Resolved)
	r.Footprint.Filled = append(r.Footprint.Filled, link.Resolved)
}

// labelledArrivals lists, as "/a/b", the files in a tree that arrive at a labelled
// path. Those are hidden, as settings are, or take the place of another file.
// The trait says whether the list is whole or was cut off, when either is known.
func (r *run) labelledArrivals(source, target value.Value) (files []string, trait string) {
	if !r.isFolderOnDisk(source) {
		return nil, ""
	}
	tree, top := r.resolve(source, place.Reading), r.resolve(target, place.Writing)
	if top.Place == place.Scratch || top.Partial {
		return nil, ""
	}
	left := place.MaxEntries
	for folders := []string{""}; len(folders) > 0; folders = folders[1:] {
		entries, _ := os.ReadDir(tree.Resolved + folders[0]) // what cannot be listed cannot be copied
		for _, entry := range entries {
			name := folders[0] + "/" + entry.Name()
			hidden := strings.Contains("/"+path.Base(top.Written)+name, "/.") && entry.Name() != ".git"
			if !hidden && !top.Exists {
				continue
			}
			if left--; left < 0 {
				return files, traitTruncated
			}
			switch there := r.resolve(value.Of(top.Written+name), place.Writing); {
			case !hidden && !there.Exists || there.Is("generated"):
			case entry.IsDir():
				folders = append(folders, name)
			case there.Labels != nil:
				files = append(files, name)
			}
		}
	}
	if len(r.written) > 0 { // the call may have added to the tree
		return files, ""
	}
	return files, traitListed
}

func (r *run) isFolderOnDisk(name value.Value) bool {
	return len(name.Text) <= maxPathLength && r.places.IsFolder(r.places.Join(r.cmd.Dir, name.Text))
}

// move is something that was on disk before the call, and where it is by now.
type move struct {
	from *place.Path
	to   string
}

func (r *run) noteMove(from *place.Path, to string) {
	for i, earlier := range r.moved {
		if paths.Within(earlier.to, from.Resolved) {
			r.moved[i].to = to + strings.TrimPrefix(earlier.to, from.Resolved)
		}
	}
	r.Footprint.Moved = append(r.Footprint.Moved, Move{from.Resolved, to})
	if from.Exists {
		r.moved = append(r.moved, move{from, to})
	}
}

// deleteMoved repeats a deletion for what the call has moved into its way, under the name it had.
func (r *run) deleteMoved(deletion Effect) {
	gone := deletion.Path.Named()
	for _, moved := range r.moved {
		if paths.Within(moved.to, gone) {
			deletion.Path = moved.from
			r.delete(deletion)
		}
	}
}
