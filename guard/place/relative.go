package place

// OfRelative lists the labels that a path within the workspace has by its name alone.
func (l *Labels) OfRelative(path string) []string {
	name := ThisSystem.fold(ThisSystem.split(path))
	is, _ := l.of(subject{local: name, inWorkspace: true})
	return is
}
