package fieldpath

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/kubestatus/kubestatus/internal/phrase"
)

var errUnbalanced = errors.New("has a bracket or a quote without its partner")

// Parse reads a path in any of the three spellings. Its error quotes the path.
func Parse(text string) (Path, error) {
	s := scanner{rest: strings.TrimSpace(text)}
	steps, err := s.path()
	if errors.Is(err, errUnbalanced) {
		return Path{}, fmt.Errorf("%s %w", text, err)
	} else if err != nil {
		return Path{}, fmt.Errorf("%s is not a path: %w", phrase.OneLine(text), err)
	}
	if meant := fromTypedResource(steps); meant != nil {
		return Path{}, fmt.Errorf("%s is how Terraform's typed resources spell it; in the object it is %s", text, Format(meant))
	}
	return Path{text, steps}, nil
}

// MustParse is Parse for a path that is known to be right.
func MustParse(text string) Path {
	path, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return path
}

type scanner struct {
	rest string
	// kubectl is set for JSONPath, in which "#", "@" and "|" are ordinary characters.
	kubectl bool
}

func (s *scanner) path() ([]Step, error) {
	if err := s.unwrap(); err != nil {
		return nil, err
	}
	var steps []Step
	for s.rest != "" {
		step, err := s.step()
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		return nil, errors.New("it names no field")
	}
	// gjson's "#" counts a list at the end of a path, and walks it anywhere else.
	for i, step := range steps {
		if step.Name == count.Name && step.Kind == Each && i+1 < len(steps) && !steps[i+1].gathers {
			steps[i].take, steps[i].plural = elements, true
		}
	}
	return steps, nil
}

// unwrap removes JSONPath's braces and root, so that every step starts with ".", "|" or "[".
func (s *scanner) unwrap() error {
	s.kubectl = strings.IndexAny(s.rest, "{.$") == 0
	if strings.HasPrefix(s.rest, "{") {
		inner, err := s.enclosed('{', '}')
		if err != nil {
			return err
		}
		if s.rest != "" {
			return errors.New("it must be one {expression}; give each value a field of its own")
		}
		s.rest = strings.TrimSpace(inner)
	}
	if s.kubectl {
		s.rest = strings.TrimPrefix(s.rest, "$")
	}
	if s.rest != "" && s.rest[0] != '.' && s.rest[0] != '[' {
		s.rest = "." + s.rest
	}
	return nil
}

func (s *scanner) step() (Step, error) {
	separator := s.rest[0]
	switch {
	case separator == '[':
		return s.bracketed()
	case s.kubectl && strings.HasPrefix(s.rest, ".."):
		descent := s.rest
		s.rest = ""
		return kubectlStep(Opaque, descent, false)
	case separator != '.' && (separator != '|' || s.kubectl):
		return Step{}, fmt.Errorf("a dot is missing before %s", s.rest)
	}
	s.rest = s.rest[1:]
	if strings.HasPrefix(s.rest, "[") {
		return s.bracketed()
	}
	step, err := s.named()
	step.gathers = separator == '|'
	return step, err
}

func (s *scanner) bracketed() (Step, error) {
	inner, err := s.enclosed('[', ']')
	if err != nil {
		return Step{}, err
	}
	inner = strings.TrimSpace(inner)
	if index, err := strconv.Atoi(inner); err == nil {
		return IndexStep(index), nil
	}
	if name, quoted := unquote(inner); quoted {
		return KeyStep(name), nil
	}
	switch {
	case inner == "*":
		return everyElement, nil
	case strings.HasPrefix(inner, "?("):
		return kubectlFilter("[" + inner + "]")
	case strings.ContainsAny(inner, ":,") && strings.Trim(inner, "-0123456789:, ") == "":
		return kubectlStep(Each, "["+inner+"]", true)
	case strings.HasPrefix(inner, "'") && strings.Contains(inner, ","):
		return kubectlStep(Opaque, "["+inner+"]", true)
	}
	return Step{}, fmt.Errorf(`[%s] is not an index, *, a filter or a "quoted name"`, inner)
}

func (s *scanner) named() (Step, error) {
	if !s.kubectl && strings.HasPrefix(s.rest, "#(") {
		s.rest = s.rest[1:]
		condition, err := s.enclosed('(', ')')
		if err != nil {
			return Step{}, err
		}
		var plural bool
		s.rest, plural = strings.CutPrefix(s.rest, "#")
		return gjsonFilter(condition, plural)
	}
	written, name, pattern, err := s.name()
	if err != nil {
		return Step{}, err
	}
	if index, err := strconv.Atoi(written); err == nil && strconv.Itoa(index) == written {
		step := IndexStep(index)
		step.dotted = true
		return step, nil
	}
	switch {
	case written == "*":
		return everyElement, nil
	case s.kubectl:
	case written == "#":
		return count, nil
	case written[0] == '@':
		return gjsonModifier(written)
	case pattern:
		return gjsonPattern(written), nil
	}
	return KeyStep(name), nil
}

// name reads up to the next step, and reports whether it met an unescaped * or ?.
func (s *scanner) name() (written, name string, pattern bool, err error) {
	var plain []byte
	end := 0
	for ; end < len(s.rest); end++ {
		c := s.rest[end]
		if c == '.' || c == '[' || c == '|' && !s.kubectl {
			break
		}
		if c == '\\' && end+1 < len(s.rest) {
			end++
		} else if strings.IndexByte("\\]{}()\"'=!,$ \t\r\n", c) >= 0 {
			return "", "", false, fmt.Errorf(`%q is out of place; a name with that character is written ["name"]`, c)
		}
		pattern = pattern || c == '*' || c == '?'
		plain = append(plain, s.rest[end])
	}
	if end == 0 {
		return "", "", false, errors.New("a name is missing after a dot")
	}
	written, s.rest = s.rest[:end], s.rest[end:]
	return written, string(plain), pattern, nil
}

// enclosed consumes a bracket and its partner, and returns what is between them.
func (s *scanner) enclosed(opener, closer byte) (string, error) {
	depth := 0
	var quote byte
	for i := 0; i < len(s.rest); i++ {
		switch c := s.rest[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == opener:
			depth++
		case c == closer:
			if depth--; depth == 0 {
				inner := s.rest[1:i]
				s.rest = s.rest[i+1:]
				return inner, nil
			}
		}
	}
	return "", errUnbalanced
}

// unquote reads one quoted name. It takes kubectl's ['a\.b'] as well as "a.b".
func unquote(text string) (string, bool) {
	if len(text) < 2 || text[0] != '"' && text[0] != '\'' {
		return "", false
	}
	if name, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return name, true
	}
	var name []byte
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return string(name), i == len(text)-1
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		name = append(name, text[i])
	}
	return "", false
}
