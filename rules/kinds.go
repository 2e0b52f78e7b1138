package rules

import (
	"slices"
	"strings"
)

// Kinds lists the kinds of effect that a rule judges. It is nil for one that judges any.
func (s Stack) Kinds(id string) (kinds []string) {
	for _, set := range s.sets() {
		for _, f := range set.files {
			module, err := f.module()
			if err != nil {
				continue // it was reported when its layer was compiled
			}
			for _, rule := range module.Rules {
				if found, ok := findingID(rule); ok && found == id {
					kinds = append(kinds, strings.TrimPrefix(module.Package.Path.String(), "data.sayso."))
				}
			}
		}
	}
	if slices.Contains(kinds, anyKind) {
		return nil
	}
	return kinds
}
