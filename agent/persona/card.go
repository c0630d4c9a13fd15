package persona

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/internal/mark"
	"omen/internal/i18n"
)

const (
	// MaxCardText is how many bytes a character may have, less its picture.
	MaxCardText = 2 << 20
	// MaxName is in characters.
	MaxName = 80
	maxLore = 5000
)

// Card is a character in one language, with no say over providers or addresses.
// A server's own persona is stored as its JSON, and an import writes its YAML.
type Card struct {
	Name        string   `json:"name" yaml:"name"`
	Nickname    string   `json:"nickname,omitempty" yaml:"nickname,omitempty"`
	Description string   `json:"description,omitempty" yaml:"description,omitempty"`
	Prompt      string   `json:"prompt" yaml:"prompt"`
	Greetings   []string `json:"greetings,omitempty" yaml:"greetings,omitempty"`
	Examples    []string `json:"examples,omitempty" yaml:"examples,omitempty"`
	Rules       string   `json:"rules,omitempty" yaml:"rules,omitempty"`
	Reminder    string   `json:"reminder,omitempty" yaml:"reminder,omitempty"`
	Skills      []string `json:"skills,omitempty" yaml:"skills,flow,omitempty"`
	Book        `yaml:",inline"`
	Lore        []CardEntry `json:"lore,omitempty" yaml:"lore,omitempty"`
	// Kept has the fields that never reach a prompt, for an export.
	Kept map[string]json.RawMessage `json:"kept,omitempty" yaml:"-"`
	// Face stands for a stored avatar's bytes, and is empty if there are none.
	Face string `json:"face,omitempty" yaml:"-"`
}

// CardEntry is a card's piece of lore.
type CardEntry struct {
	Trigger `yaml:",inline"`
	Text    string `json:"text" yaml:"text"`
}

// Fault is a refusal that members may read.
type Fault struct {
	Text i18n.Text
	Args []any
}

func fault(text i18n.Text, args ...any) error { return Fault{text, args} }

func (f Fault) Error() string { return f.Text.In(i18n.English, f.Args...) }

var (
	noName   = i18n.Text{EN: "the character has no name", JA: "キャラクターに名前がありません"}
	noPrompt = i18n.Text{EN: "the character has no description", JA: "キャラクターの設定が書かれていません"}
	longName = i18n.Text{EN: "the name is longer than %d characters", JA: "名前が%d文字を超えています"}
	muchText = i18n.Text{EN: "the character has more than %d MiB of text, or %d pieces of lore", JA: "設定の量が上限（%d MiB、ロア%d件）を超えています"}
)

// Check returns a Fault for a card that cannot be a persona.
func (c *Card) Check() error {
	data, err := json.Marshal(c)
	switch {
	case c.Name == "":
		return fault(noName)
	case max(utf8.RuneCountInString(c.Name), utf8.RuneCountInString(c.Nickname)) > MaxName:
		return fault(longName, MaxName)
	case c.Prompt == "":
		return fault(noPrompt)
	case len(data) > MaxCardText || len(c.Lore) > maxLore:
		return fault(muchText, MaxCardText>>20, maxLore)
	}
	return err
}

// Digest stands for bytes in a name.
func Digest(data []byte) string { return fmt.Sprintf("%.4x", sha256.Sum256(data)) }

// StoredPicture starts the Avatar of a server's own persona.
const StoredPicture = "stored:"

// With returns the set and a server's own characters, which use the default
// provider. One of theirs takes the place of the file's with the same id.
func (s *Set) With(ids []string, cards []Card) *Set {
	with := *s
	with.Personas = slices.DeleteFunc(slices.Clone(s.Personas), func(p *Persona) bool { return slices.Contains(ids, p.ID) })
	for i, c := range cards {
		p := c.persona(ids[i])
		p.Model = s.Providers[DefaultProvider].Model
		with.Personas = append(with.Personas, p)
	}
	with.Default = with.ByID(s.Default.ID)
	return &with
}

func (c *Card) persona(id string) *Persona {
	text := func(s string) i18n.Text { return i18n.Same(mark.Text(s)) }
	p := &Persona{
		ID: id, Name: text(c.Name), Nickname: mark.Text(c.Nickname), Prompt: text(c.Prompt),
		Rules: text(c.Rules), Reminder: text(c.Reminder), Book: c.Book, Skills: c.Skills, Provider: DefaultProvider, Own: true,
	}
	p.Description = text(p.Macros(i18n.English).Fill(c.Description))
	if c.Face != "" {
		p.Avatar = StoredPicture + c.Face
	}
	for _, greeting := range c.Greetings {
		p.Greetings = append(p.Greetings, text(greeting))
	}
	for _, example := range c.Examples {
		p.Examples = append(p.Examples, text(example))
	}
	for _, entry := range c.Lore {
		lore, _ := newLore(entry.Trigger, text(entry.Text), p.Macros(i18n.English)) // the import told of bad keys
		p.Lore = append(p.Lore, lore)
	}
	return p
}

var (
	refusedName = regexp.MustCompile(`(?i)clyde|discord|^(?:everyone|here)$`)
	notInID     = regexp.MustCompile(`[^\pL\pN]+`)
)

// NameRefused reports whether Discord refuses a name for a webhook.
func NameRefused(name string) bool { return refusedName.MatchString(name) }

// ValidID reports whether a persona may have the id.
func ValidID(id string) bool {
	return id != "" && utf8.RuneCountInString(id) <= 64 &&
		!strings.ContainsFunc(id, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' && r != '-' })
}

// IDFor makes an id of a name, of at most so many characters.
func IDFor(name string, most int) string {
	id := []rune(strings.Trim(notInID.ReplaceAllString(strings.ToLower(name), "_"), "_"))
	return cmp.Or(string(id[:min(len(id), most)]), Digest([]byte(name)))
}
