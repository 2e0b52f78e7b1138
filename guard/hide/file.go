package hide

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/sayso-guard/sayso/guard/mask"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// codeFiles end the names of settings that are written in a programming language.
var codeFiles = []string{".js", ".php", ".py", ".rb", ".ts"}

type secretFile struct {
	textfile.Watcher
	secrets []secret
	size    int // of their values
}

func (w *workspace) readSecretFile(name string) (*secretFile, error) {
	file := &secretFile{}
	data, err := file.Read(name, maxFile)
	isOutOfReach := func(cause error) bool { return errors.Is(err, cause) }
	if err != nil && !slices.ContainsFunc([]error{fs.ErrNotExist, fs.ErrPermission, textfile.ErrNotRegular, textfile.ErrTooLarge, syscall.ELOOP, syscall.ENOTDIR, syscall.ENXIO}, isOutOfReach) {
		return nil, err
	}
	text, _ := textfile.Decode(data)
	if strings.Contains(text, "\x00") {
		return file, nil
	}
	shownAs := strings.TrimPrefix(name, w.root+"/")
	if slices.Contains(w.logins, name) {
		shownAs = "~" + strings.TrimPrefix(name, w.home)
	}
	written := w.secretsIn(name, text)
	found := slices.Clone(written)
	for _, s := range written {
		found = append(found, mask.Decoded(s)...)
	}
	for _, s := range found {
		file.secrets = append(file.secrets, secret{s.Value, strings.TrimPrefix(s.Name+" in "+shownAs, " in ")})
		file.size += min(len(s.Value), longestValue)
	}
	return file, nil
}

// secretsIn asks the less of a value, the more its file is meant for secrets.
func (w *workspace) secretsIn(name, text string) []mask.Secret {
	switch {
	case w.confidential.Has(name):
		return mask.InConfidentialFile(text)
	case w.kept.Has(name), slices.Contains(w.logins, name):
		return mask.InSecretFile(text)
	}
	read := mask.InConfiguration
	if slices.Contains(codeFiles, path.Ext(name)) {
		read = mask.InCode
	}
	if !w.guarded.Has(name) {
		return mask.Likeliest(read(text))
	}
	return read(text)
}
