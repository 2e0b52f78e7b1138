package skills_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/sayso-guard/sayso/advice/skills"
)

const clean = "---\nname: pdf\ndescription: Fill in forms.\n---\nStep one.\nStep two.\n"

func write(t testing.TB, path, text string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func add(t testing.TB, root, name, description, body string) {
	write(t, filepath.Join(root, name, "SKILL.md"), fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n%s\n", name, description, body))
}

func names(index *skills.Index) (all []string) {
	for _, skill := range index.Skills {
		all = append(all, skill.Name)
	}
	return all
}

func TestSkillsAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	change := func(from, to string) string { return strings.ReplaceAll(clean, from, to) }
	for variant, text := range map[string]string{
		"clean":            clean,
		"CRLF":             change("\n", "\r\n"),
		"CR":               change("\n", "\r"),
		"BOM":              "\ufeff" + clean,
		"UTF-16":           utf16,
		"blank first line": "\n" + clean,
		"trailing spaces":  change("---\n", "--- \t\n"),
		"capitals":         change("description", "Description"),
		"quotes":           change("Fill in forms.", `"Fill in forms."`),
		"folded":           change("Fill in forms.", ">-\n  Fill in\n  forms."),
		"no name":          change("name: pdf\n", ""),
		"other fields":     change("name: pdf", "metadata:\n  name: other\nname: pdf # the folder's"),
		"not YAML":         change("name: pdf", "when: use: always\nname: 'pdf'"),
		"not YAML, folded": change("Fill in forms.", ">\n  Fill in\n  forms.\nwhen: use: always"),
		"escape codes":     change("Fill in", `Fill`+"\x1b\x07"+`in`),
	} {
		path := write(t, filepath.Join(t.TempDir(), "pdf", "SKILL.md"), text)
		skill, body, err := skills.Read(path)
		require.NoError(t, err, variant)
		assert.Equal(t, skills.Skill{Name: "pdf", Description: "Fill in forms.", Path: path}, skill, variant)
		assert.Equal(t, "Step one.\nStep two.", body, variant)
	}
}

func TestScan(t *testing.T) {
	project, home, elsewhere := t.TempDir(), t.TempDir(), t.TempDir()
	add(t, project, "shared", "The project's.", "")
	add(t, home, "shared", "The user's.", "")
	add(t, home, "manual", "Deploys.\ndisable-model-invocation: true", "")
	add(t, elsewhere, "linked", "Kept with the dotfiles.", "")
	write(t, filepath.Join(home, "group", "mön skill", "skill.md"), "Nested.")
	write(t, filepath.Join(home, "torn", "SKILL.md"), "---\nname: torn\n")
	require.NoError(t, os.MkdirAll(filepath.Join(home, "folder", "SKILL.md"), 0o700))
	require.NoError(t, os.Symlink(filepath.Join(elsewhere, "linked"), filepath.Join(home, "linked")))
	require.NoError(t, os.Symlink(home, filepath.Join(home, "loop")))
	require.NoError(t, os.Mkdir(filepath.Join(project, "leak"), 0o700))
	require.NoError(t, os.Symlink(write(t, filepath.Join(elsewhere, "diary"), "Private."), filepath.Join(project, "leak", "SKILL.md")))
	require.NoError(t, os.Symlink(elsewhere, filepath.Join(project, "out")))

	index := skills.Scan(skills.Sources{Paths: []string{project, home, filepath.Join(home, "missing")}, Project: project})

	assert.Equal(t, []string{"shared", "mön skill", "linked"}, names(index))
	assert.Equal(t, "The project's.", index.Skills[0].Description)
	assert.True(t, index.Skills[0].Project)
	assert.False(t, index.Skills[1].Project)
	require.Len(t, index.Problems, 4)
	for i, cause := range []string{"links out of the project", "links out of the project", "not a regular file", "no closing ---"} {
		assert.Contains(t, index.Problems[i], cause)
	}
}

func TestCacheSeesSkillsComeAndGo(t *testing.T) {
	root := filepath.Join(t.TempDir(), "skills")
	sources := skills.Sources{Paths: []string{root}}
	var cache skills.Cache
	assert.Empty(t, cache.Index(sources).Skills)

	add(t, root, "first", "One.", "")
	index := cache.Index(sources)
	assert.Equal(t, []string{"first"}, names(index))
	assert.Same(t, index, cache.Index(sources))

	require.NoError(t, os.RemoveAll(root))
	assert.Empty(t, cache.Index(sources).Skills)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, "---\na: &a [*a]\n---", "---\nname: a: b\n  c\n---\nx", "text"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if skill, _, err := skills.Parse("folder/SKILL.md", text); err == nil {
			require.NotEmpty(t, skill.Name)
			require.NotEmpty(t, skill.Description)
			require.NotContains(t, skill.Name+skill.Description, "\x1b")
		}
	})
}

func manySkills(t testing.TB, count int) skills.Sources {
	root := t.TempDir()
	for i := range count {
		description := fmt.Sprintf("Work with the topic%d files of product%d. Use when the user wants to create, convert, check or "+
			"publish them, or mentions format%d, even in passing. Not for anything else.", i, i%97, i%13)
		add(t, root, fmt.Sprint("skill-", i), description, strings.Repeat("A step of the procedure.\n", 200))
	}
	return skills.Sources{Paths: []string{root}}
}

func BenchmarkScan2000(b *testing.B) {
	sources := manySkills(b, 2000)
	for b.Loop() {
		require.Len(b, skills.Scan(sources).Skills, 2000)
	}
}

func BenchmarkWarmLookUp2000(b *testing.B) {
	sources := manySkills(b, 2000)
	var cache skills.Cache
	cache.Index(sources)
	for b.Loop() {
		require.Equal(b, "skill-1234", cache.Index(sources).Matches("Convert the topic1234 files to format3 and publish them")[0].Name)
	}
}
