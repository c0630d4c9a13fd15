// Package mark sets people's words apart from instructions in a prompt.
package mark

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"omen/internal/spelling"
	"omen/store"
)

// markup matches the start of Omen's own markers and of chat templates' tokens,
// which local servers honour even inside a message.
var markup = regexp.MustCompile(`(?i)<[\s/]*(?:message|note|memory|transcript|tool|function|think|thought|start_of_|end_of_|s>|<sys)|<[|｜]|\[/?(?:inst\]|tool_|system_prompt|available_tools)`)

// lookalikes replaces the brackets that begin markup with harmless characters.
var lookalikes = strings.NewReplacer("<", "‹", "[", "⟦")

// Text returns text that can neither close a marker nor open one.
func Text(text string) string {
	if !strings.ContainsAny(text, "<[") {
		return text
	}
	return markup.ReplaceAllStringFunc(text, lookalikes.Replace)
}

// Line is Text on one line, for lists in which a line break would start an entry.
func Line(text string) string { return Text(strings.Join(strings.Fields(text), " ")) }

var innerQuotes = strings.NewReplacer("“", "‘", "”", "’", "「", "『", "」", "』")

// InQuotes returns text that cannot close the quotation marks that are put around it.
func InQuotes(text string) string { return innerQuotes.Replace(text) }

// Message attributes a text to its speaker. A text of one line gets only the name
// in front, because small models that are given tags write tags.
func Message(from, text string) string {
	if !strings.ContainsAny(text, "\n\r\v\f\u0085\u2028\u2029") {
		return from + ": " + Text(text)
	}
	return `<message from="` + from + `">` + Text(text) + "</message>"
}

// Name returns a display name that is safe inside a marker.
func Name(name string) string {
	blankUnsafe := func(r rune) rune {
		if strings.ContainsRune(`"<>:：`, r) || unicode.In(r, unicode.Cc, unicode.Cf) {
			return ' '
		}
		return r
	}
	name = Line(strings.Map(blankUnsafe, name))
	if name == "" {
		return "?"
	}
	return name
}

// Cast gives each speaker a name of their own, so that nobody passes for
// another by taking their nickname. The first to bear a name keeps it.
type Cast struct {
	// Masks lets one person speak as several characters, each under its name.
	Masks bool

	byID  map[string]string
	taken map[string]bool
	names []string
}

// Of returns the name under which a message's speaker appears.
func (c *Cast) Of(m store.Message) string {
	return c.Name(m.Entity(), m.Speaker)
}

// Name returns the name of the speaker with this id.
func (c *Cast) Name(id, displayed string) string {
	if c.Masks {
		id += "\x00" + displayed
	}
	if name, ok := c.byID[id]; ok {
		return name
	}
	if c.byID == nil {
		c.byID = map[string]string{}
		c.taken = map[string]bool{}
	}
	name := Name(displayed)
	for n := 2; c.taken[nameKey(name)]; n++ {
		name = fmt.Sprintf("%s (%d)", Name(displayed), n)
	}
	c.byID[id] = name
	c.taken[nameKey(name)] = true
	c.names = append(c.names, name)
	return name
}

// nameKey is equal for names that differ only in case, width or punctuation.
func nameKey(name string) string {
	if folded := spelling.Fold(name); folded != "" {
		return folded
	}
	return name
}

// Names lists the names given so far, in order.
func (c *Cast) Names() []string { return c.names }
