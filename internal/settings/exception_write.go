package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"

	"github.com/sayso-guard/sayso/guard/ledger"
	"github.com/sayso-guard/sayso/guard/place"
	"github.com/sayso-guard/sayso/hooks"
	"github.com/sayso-guard/sayso/internal/paths"
	"github.com/sayso-guard/sayso/internal/textfile"
)

// ExceptionText is the exceptions as they would stand in a config.toml. Each value matches only itself.
func ExceptionText(exceptions []ledger.Exception) string {
	tables := make([]string, len(exceptions))
	for i, e := range exceptions {
		var project string
		if e.Dir != "" {
			project = place.CheckoutOf(e.Dir).All[0]
		}
		lines := []string{"[[exception]]", assignment("rule", e.Rule)}
		for _, key := range [][2]string{{"command", e.Command}, {"path", e.Path}, {"host", e.Host}, {"branch", e.Branch}, {"tool", e.Tool}, {"project", project}} {
			if key[1] != "" {
				lines = append(lines, assignment(key[0], literal(key[1])))
			}
			if key[0] == "command" && e.Options != nil {
				lines = append(lines, assignment("options", e.Options))
			}
		}
		var parts []string
		for _, part := range slices.Sorted(maps.Keys(e.Identity)) {
			parts = append(parts, assignment(part, literal(e.Identity[part])))
		}
		if parts != nil {
			lines = append(lines, "identity = { "+strings.Join(parts, ", ")+" }")
		}
		tables[i] = strings.Join(lines, "\n") + "\n"
	}
	return strings.Join(slices.Compact(tables), "\n")
}

// ExceptionReach says, a line for each, how far the exceptions' commands go beyond the call that they were made from.
func ExceptionReach(exceptions []ledger.Exception) string {
	var lines []string
	for _, e := range exceptions {
		if e.Command != "" && e.Options == nil {
			lines = append(lines, fmt.Sprintf("This covers `%s` with any options and further arguments, not just this call, wherever the other keys match.\n", e.Command))
		}
	}
	return strings.Join(slices.Compact(lines), "")
}

func assignment[T string | []string](key string, text T) string {
	line, _ := toml.Marshal(map[string]T{key: text}) // text always encodes
	return strings.TrimSpace(string(line))
}

// MayExcept says why the user's own file could not excuse these.
func (s *Settings) MayExcept(exceptions []ledger.Exception) error {
	if s.isLocked {
		return errors.New(locked)
	}
	for _, e := range exceptions {
		isSystems := e.Path != "" && slices.ContainsFunc(s.systemPaths, func(pattern string) bool { return mayTouch(pattern, e.Path) })
		if why := cmp.Or(s.against(exception{Rule: e.Rule, from: User}), when(isSystems, "the system settings protect "+e.Path)); why != "" {
			return errors.New(why)
		}
	}
	return nil
}

// UserFile is the user's config.toml, in the case in which it was saved. It need not exist.
func UserFile(home string) string {
	entries, _ := os.ReadDir(paths.Config(home))
	name := ConfigFile
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), ConfigFile) {
			name = entry.Name()
		}
	}
	return filepath.Join(paths.Config(home), name)
}

// Append adds tables to the end of a config.toml, atomically, in the file's own encoding and line ends.
// It changes no byte that was there, and reports whether there was anything to add.
func Append(file, tables string) (bool, error) {
	return hooks.EditFile(file, func(stored string) (string, error) {
		text, err := textfile.Decode([]byte(stored))
		if err != nil {
			return "", err
		}
		plain := strings.ReplaceAll(text, "\r\n", "\n")
		// Further keys after the same lines would make it another exception.
		if strings.HasSuffix("\n"+plain, "\n"+tables) || strings.Contains("\n"+plain, "\n"+tables+"\n[") {
			return stored, nil
		}
		added := "\n" + tables
		if plain == "" {
			added = tables
		} else if !strings.HasSuffix(plain, "\n") {
			added = "\n" + added
		}
		if plain != text {
			added = strings.ReplaceAll(added, "\n", "\r\n")
		}
		if _, problems := (source{ConfigFile, text + added}).parse(); problems != nil {
			return "", errors.Join(problems...)
		}
		if order, isUTF16 := byteOrders[stored[:min(len(stored), 2)]]; isUTF16 {
			added, err = unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(added)
		}
		if len("\ufeff"+stored+added) > maxConfig {
			err = fmt.Errorf("it would be over %d KB", maxConfig>>10)
		}
		return stored + added, err
	})
}

var byteOrders = map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian}
