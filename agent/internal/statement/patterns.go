package statement

import (
	"regexp"
	"sync"
)

// pattern is compiled at its first use, which spares an idle bot the memory.
type pattern func() *regexp.Regexp

func lazy(expression string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func (p pattern) matches(text string) bool { return p().MatchString(text) }

// group returns what the first group that took part has matched, or "".
func (p pattern) group(text string) string {
	match := p().FindStringSubmatch(text)
	for i := 1; i < len(match); i++ {
		if match[i] != "" {
			return match[i]
		}
	}
	return ""
}
