// Package sheet holds a persona as an author edits it: a tree of fields whose values are
// still text, and may be wrong. It reads that tree from YAML, and writes it back over the
// YAML that it came from, so that what the author did not change is left as it was.
package sheet

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"omen/agent/internal/intake"
	"omen/internal/i18n"
)

// Entry is the value of a field. The entry of a whole persona is its sheet.
type Entry struct {
	*Field
	// Path names the entry within its sheet, as in "dialogues.2.user.en". Removing an item changes no other's path.
	Path string
	// Name is the key of an item of a Map.
	Name     string
	Text     string
	Children []*Entry

	// number is an item's position among all the items that its list has had.
	number int
	// itemsMade counts the items that a List or a Map has had.
	itemsMade int
	// isNew marks an item that is not in the YAML.
	isNew bool

	// need is the need that a child of an Amounts is for.
	need *Entry
	// keyInYAML is the key that a child of an Amounts was read from.
	keyInYAML string
}

// All yields the entry and all beneath it.
func (e *Entry) All() iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) { e.walk(yield) }
}

// walk reports false as soon as yield does.
func (e *Entry) walk(yield func(*Entry) bool) bool {
	if !yield(e) {
		return false
	}
	for _, child := range e.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// At returns the entry with a path, or nil.
func (e *Entry) At(path string) *Entry {
	if e.Path == path {
		return e
	}
	for _, child := range e.Children {
		if Within(path, child.Path) {
			return child.At(path)
		}
	}
	return nil
}

// Within reports whether a path is that of an entry, or of one beneath it.
func Within(path, entry string) bool { return strings.HasPrefix(path+".", entry+".") }

// IsEmpty reports whether nothing has been filled in.
func (e *Entry) IsEmpty() bool { return e.Text == "" && e.Name == "" && !e.hasFilledChild() }

func (e *Entry) hasFilledChild() bool {
	return slices.ContainsFunc(e.Children, func(child *Entry) bool { return !child.IsEmpty() })
}

// HasItems reports whether the entry is a List or a Map.
func (e *Entry) HasItems() bool { return e.Item != nil }

// In returns a Text in a language, or in the other if it has only that.
func (e *Entry) In(lang string) string {
	return i18n.Text{EN: e.english().Text, JA: e.japanese().Text}.In(lang)
}

// english and japanese return the children of a Text, which stand in the order of languages.
func (e *Entry) english() *Entry  { return e.Children[0] }
func (e *Entry) japanese() *Entry { return e.Children[1] }

// Set gives the entry the text that an author has typed.
func (e *Entry) Set(text string) {
	e.Text = intake.Tidy(text)
	if e.Kind == Words || e.Kind == Checks {
		e.Text = strings.Join(intake.TidyAll(strings.Split(e.Text, "\n")), "\n")
	}
}

// Lines returns the words of a Words or a Checks.
func (e *Entry) Lines() []string {
	return strings.FieldsFunc(e.Text, func(r rune) bool { return r == '\n' })
}

// AddItem appends an empty item to a List or a Map.
func (e *Entry) AddItem() *Entry {
	item := e.readItem(nil)
	item.isNew = true
	return item
}

// Remove takes out the item with a path, or empties the field with that path.
func (e *Entry) Remove(path string) {
	entry := e.At(path)
	if entry == nil || entry == e {
		return
	}
	parentPath := path[:max(strings.LastIndex(path, "."), 0)]
	if parent := e.At(parentPath); parent != nil && parent.HasItems() {
		parent.Children = slices.DeleteFunc(parent.Children, func(item *Entry) bool { return item == entry })
	} else {
		entry.Replace(nil)
	}
}

// Version is the same for two entries just if they hold the same values.
func (e *Entry) Version() string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(e.canonical()))) }

// canonical writes the values in a form that ignores empty entries and the order of fields.
func (e *Entry) canonical() string {
	var children []string
	for _, child := range e.Children {
		if !child.IsEmpty() {
			children = append(children, child.canonical())
		}
	}
	if !e.HasItems() {
		slices.Sort(children)
	}
	return strconv.Quote(e.Key) + strconv.Quote(e.Name) + strconv.Quote(e.Text) + "{" + strings.Join(children, "") + "}"
}
