package sheet

import "omen/internal/i18n"

// Kind says how a field is written in YAML, and so how it is edited.
type Kind string

// These kinds hold their value in an Entry's Text.
const (
	// Line is a string.
	Line Kind = "line"
	// Plain is a number or a length of time, which needs no quotes.
	Plain Kind = "plain"
	// Flag is "true" or empty.
	Flag Kind = "flag"
	// Choice is one of the field's Choices, or empty.
	Choice Kind = "choice"
	// Picture names a picture.
	Picture Kind = "picture"
	// Words is a list of strings, one to a line.
	Words Kind = "words"
	// Checks is like Words, but picks among choices.
	Checks Kind = "checks"
	// Hidden is a string that is kept, and not edited.
	Hidden Kind = "hidden"
)

// These kinds hold their value in an Entry's Children.
const (
	// Text is a string in English, in Japanese, or in both.
	Text Kind = "text"
	// Group has the field's Fields.
	Group Kind = "group"
	// Amounts has a number for each need of a life.
	Amounts Kind = "amounts"
	// List has any number of the field's Item.
	List Kind = "list"
	// Map is a List whose items have names.
	Map Kind = "map"
)

// Field describes one key of a persona.
type Field struct {
	Key         string
	Kind        Kind
	Label, Help i18n.Text
	// Example is shown in an empty input.
	Example string
	// Rows is how many lines a Text has room for. With zero it is one line.
	Rows     int
	Required bool
	// IsRare marks a field that most authors can pass over.
	IsRare  bool
	Choices []string

	Fields []*Field
	Item   *Field
	// Add invites an author to add an item, and Naming asks for the name of a Map's item.
	Add, Naming i18n.Text
}

// Part is some fields that are edited together.
type Part struct {
	Key    string
	Label  i18n.Text
	Fields []*Field
}

func in(en, ja string) i18n.Text { return i18n.Text{EN: en, JA: ja} }

// languages are the children of a Text.
var languages = []*Field{
	{Key: i18n.English, Kind: Line, Label: i18n.Same("English")},
	{Key: i18n.Japanese, Kind: Line, Label: i18n.Same("日本語")},
}
