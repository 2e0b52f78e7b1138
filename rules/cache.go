package rules

import (
	"maps"
	"slices"
	"strconv"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/open-policy-agent/opa/v1/ast"
)

const (
	maxCached   = 512 // results of one kind of effect
	maxCacheKey = 1 << 10
)

// cache holds the results of rules that depend on their input alone. Most effects
// differ only in fields that the rules never read, such as the name of an ordinary file.
type cache struct {
	fields  [][]string // all that the rules read of the input, each as a path
	results *lru.Cache[string, Result]
}

// newCache returns nil for rules that read the clock.
func newCache(modules map[string]*ast.Module) *cache {
	c, readsClock := &cache{}, false
	c.results, _ = lru.New[string, Result](maxCached) // fails only for a size below 1
	for _, module := range modules {
		ast.WalkRefs(module, func(ref ast.Ref) bool {
			readsClock = readsClock || ref.Equal(ast.NowNanos.Ref())
			if ref.HasPrefix(ast.InputRootRef) {
				c.fields = append(c.fields, fieldOf(ref))
			}
			return false
		})
	}
	if readsClock {
		return nil
	}
	slices.SortFunc(c.fields, slices.Compare)
	c.fields = slices.CompactFunc(c.fields, slices.Equal)
	return c
}

// fieldOf stops at a variable or an index: input.traits[t] reads all of the traits.
func fieldOf(ref ast.Ref) (path []string) {
	for _, term := range ref[1:] {
		name, isName := term.Value.(ast.String)
		if !isName {
			break
		}
		path = append(path, string(name))
	}
	return path
}

// get returns what evaluate gave for an input that is the same in each field that is read.
func (c *cache) get(input map[string]any, evaluate func() (Result, error)) (Result, error) {
	k := key{text: make([]byte, 0, 256)}
	for _, path := range c.fields {
		k.addField(input, path)
	}
	if k.unusable {
		return evaluate()
	}
	result, known := c.results.Get(string(k.text))
	if !known {
		var err error
		if result, err = evaluate(); err != nil {
			return Result{}, err
		}
		c.results.Add(string(k.text), result)
	}
	return Result{slices.Clone(result.Met), slices.Clone(result.Marks)}, nil
}

// key spells no two inputs alike.
type key struct {
	text     []byte
	unusable bool // it is too long, or met a type that it cannot spell
}

func (k *key) addField(value any, path []string) {
	object, isObject := value.(map[string]any)
	if len(path) == 0 || !isObject {
		k.text = append(k.text, byte(len(path)))
		k.add(value)
	} else if field, has := object[path[0]]; has {
		k.addField(field, path[1:])
	} else {
		k.text = append(k.text, '-')
	}
}

func (k *key) add(value any) {
	if k.unusable = k.unusable || len(k.text) > maxCacheKey; k.unusable {
		return
	}
	switch value := value.(type) {
	case bool:
		k.text = strconv.AppendBool(k.text, value)
	case string:
		if k.unusable = len(value) > maxCacheKey; !k.unusable {
			k.text = append(append(strconv.AppendInt(k.text, int64(len(value)), 10), ':'), value...)
		}
	case []any:
		k.text = append(k.text, '[')
		for _, item := range value {
			k.add(item)
		}
		k.text = append(k.text, ']')
	case map[string]any:
		k.text = append(k.text, '{')
		for _, name := range slices.Sorted(maps.Keys(value)) {
			k.add(name)
			k.add(value[name])
		}
		k.text = append(k.text, '}')
	default:
		k.unusable = true
	}
}
