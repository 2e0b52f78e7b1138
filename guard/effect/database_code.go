package effect

import (
	"slices"
	"strings"
)

// Settings that are written as code, such as a knexfile or Django's, are not run. Each "key: value" and
// "key = value" in them is a setting, and a value is a variable of the environment, a string, or the one and else the other.

var (
	codeToken    = lazyRegexp(`(?s)/\*.*?\*/|""".*?"""|'''.*?'''|(?://|#)[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`" + `|[\w.$]+|[=!]=+|=>|\?[?.]|[^ \t\r]`)
	variableName = lazyRegexp(`^(?:[\w.]+\.)?([A-Z][A-Z\d_]+)$`)
	nonWord      = lazyRegexp(`\W|^$`)
	embeddedCode = lazyRegexp(`[$#]\{([^}]*)\}`)
	embeddedRuby = lazyRegexp(`(?s)<%(=?)(.*?)%>`)
)

func tokensOf(code string) []string {
	return slices.DeleteFunc(codeToken().FindAllString(code, -1), func(token string) bool {
		return token[0] == '#' || strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*") || strings.HasPrefix(token, `"""`) || strings.HasPrefix(token, "'''")
	})
}

func unquoted(token string) (text string, isString bool) {
	if len(token) > 1 && strings.IndexAny(token, "\"'`") == 0 {
		return token[1 : len(token)-1], true
	}
	return token, false
}

func settingsInCode(code string) (all []setting) {
	var (
		open       = []setting{{}} // the objects around this point
		key        string
		expression []string
		brackets   int // that the expression has opened
	)
	within := func() setting {
		around := open[len(open)-1]
		return setting{keys: append(slices.Clip(around.keys[:min(len(around.keys), maxDepth)]), key), group: around.group}
	}
	finish := func() {
		if s := within(); key != "" {
			s.text = templateOf(expression)
			all = append(all, s)
		}
		key, expression, brackets = "", nil, 0
	}
	tokens := tokensOf(code)
	for i, token := range tokens {
		switch {
		case token == "{":
			open = append(open, setting{keys: within().keys, group: i + 1})
			key, expression, brackets = "", nil, 0
		case token == "}":
			finish()
			open = open[:max(len(open)-1, 1)]
		case token == "(" || token == "[":
			brackets++
		case token == ")" || token == "]":
			brackets = max(brackets-1, 0)
		case brackets > 0 && key != "":
			expression = append(expression, token)
		case (token == ":" || token == "=") && expression != nil:
			name, _ := unquoted(expression[len(expression)-1])
			expression = expression[:len(expression)-1]
			finish()
			key = strings.ToLower(name)
		case token == "\n" && (expression == nil || tokens[i-1] == "|" || tokens[i-1] == "??"): // the value goes on
		case token == "," || token == ";" || token == "\n":
			finish()
		default:
			expression = append(expression, token)
		}
	}
	finish()
	return all
}

// templateOf writes an expression as a [setting] has it.
func templateOf(expression []string) string {
	// The variable or string in a condition is not the value.
	if slices.Contains(expression, "if") || slices.Contains(expression, "?") {
		return unset
	}
	var name, literal, before string
	for _, token := range expression {
		if token == "(" || token == "[" {
			continue
		}
		text, isString := unquoted(token)
		isKey := isString && len(before) > 1 && !strings.Contains(text, "://") // as in config.get("host")
		if before = ""; !isString && token != "or" {
			before = token
		}
		if found := variableName().FindStringSubmatch(text); found != nil {
			if name == "" && found[1] != "ENV" {
				name = found[1]
			}
		} else if isKey && name == "" {
			name = nonWord().ReplaceAllString(text, "_")
		} else if literal == "" && (isString || strings.Trim(text, "0123456789") == "") {
			literal = embeddedCode().ReplaceAllStringFunc(text, func(code string) string { return templateOf(tokensOf(code[2 : len(code)-1])) })
		}
	}
	switch {
	case name != "":
		return "${" + name + ":-" + literal + "}"
	case literal == "":
		return unset
	}
	return literal
}

// withoutRuby makes YAML of a template such as Rails's database.yml.
func withoutRuby(text string) string {
	return embeddedRuby().ReplaceAllStringFunc(text, func(tag string) string {
		if found := embeddedRuby().FindStringSubmatch(tag); found[1] != "" {
			return strings.ReplaceAll(templateOf(tokensOf(found[2])), unset, "${0}") // YAML has no place for a hole
		}
		return ""
	})
}
