package place

import "slices"

// Classifier tells by their names alone which of many files have a label. It is safe for concurrent use.
type Classifier struct {
	all, wanted *Labels
	resolver    *Resolver // only what never changes is read of it
	root        steps
}

// Classifier looks for any of the given labels.
func (r *Resolver) Classifier(labels ...string) Classifier {
	wanted := &Labels{vouches: r.labels.vouches}
	wanted.all = slices.DeleteFunc(slices.Clone(r.labels.all), func(l label) bool { return !slices.Contains(labels, l.name) })
	return Classifier{r.labels, wanted, r, r.workspaceRoot()}
}

// Has takes an absolute path whose folder is resolved.
func (c Classifier) Has(path string) bool {
	is, _ := c.wanted.of(c.resolver.subject(c.resolver.system.split(path), c.root, false))
	return len(is) > 0
}

// IsGenerated reports whether only tools make a folder of this name.
func (c Classifier) IsGenerated(name string) bool { return c.all.IsGenerated(name) }
