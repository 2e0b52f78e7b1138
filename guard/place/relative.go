package place

// OfRelative lists the labels that a path within the workspace has by its name alone.
func (l *Labels) OfRelative(path string) []string {
	name := ThisSystem.fold(ThisSystem.split(path))
	is, _ := l.of(subject{local: name, inWorkspace: true})
	return is
}

// SecretPathspecs are git's patterns for the files that may be secrets by their names.
func (l *Labels) SecretPathspecs() (specs []string) {
	for _, last := range l.lastSteps {
		if spec := ":(top,glob)**/" + last.text; last.isTree {
			specs = append(specs, spec+"/**")
		} else {
			specs = append(specs, spec)
		}
	}
	return specs
}
