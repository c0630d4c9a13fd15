package persona

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
	"omen/agent/internal/mark"
	"omen/internal/i18n"
)

const (
	// MaxCardText is the largest size of a card without its picture, in bytes.
	MaxCardText = 2 << 20
	// maxLore is how many lore entries a card may have.
	maxLore = 5000
)

// Card is a character in one language, with no say over providers or addresses.
// A server's own persona is stored as a Card in JSON, and an import writes a Card
// into the personas file as YAML.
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
	NSFW        bool     `json:"nsfw,omitempty" yaml:"nsfw,omitempty"`
	Book        `yaml:",inline"`
	Lore        []CardEntry `json:"lore,omitempty" yaml:"lore,omitempty"`
	// Kept has the fields that never reach a prompt, so that an export can restore them.
	Kept map[string]json.RawMessage `json:"kept,omitempty" yaml:"-"`
	// Face is the Digest of the stored avatar, or empty if there is no avatar.
	Face string `json:"face,omitempty" yaml:"-"`
	// Life is a drafted life as ParseLife reads it, or empty. A card's file never carries one.
	Life string `json:"life,omitempty" yaml:"-"`
}

// CardEntry is a card's piece of lore.
type CardEntry struct {
	Trigger `yaml:",inline"`
	Text    string `json:"text" yaml:"text"`
}

// Fault is an error that members may read, in either language. It has a Text, and the Args for that.
type Fault = intake.Fault

func faultf(text i18n.Text, args ...any) error { return intake.Faultf(text, args...) }

var (
	noName      = i18n.Text{EN: "the character has no name", JA: "キャラクターに名前がありません"}
	noPrompt    = i18n.Text{EN: "the character has no description", JA: "キャラクターの設定が書かれていません"}
	longName    = i18n.Text{EN: "the name is longer than %d characters", JA: "名前が%d文字を超えています"}
	tooMuchText = i18n.Text{EN: "the character has more than %d MiB of text, or %d pieces of lore", JA: "設定の量が上限（%d MiB、ロア%d件）を超えています"}
)

// Check returns a Fault for a card that cannot be a persona.
func (c *Card) Check() error {
	data, err := json.Marshal(c)
	switch {
	case c.Name == "":
		return faultf(noName)
	case nameTooLong(c.Name) || nameTooLong(c.Nickname):
		return faultf(longName, MaxName)
	case c.Prompt == "":
		return faultf(noPrompt)
	case len(data) > MaxCardText || len(c.Lore) > maxLore:
		return faultf(tooMuchText, MaxCardText>>20, maxLore)
	}
	return err
}

// Digest returns a hash of eight hexadecimal digits, short enough to go in a name.
func Digest(data []byte) string { return fmt.Sprintf("%.4x", sha256.Sum256(data)) }

// With returns a copy of the set with a server's own personas added. ids[i] is the
// id for cards[i]. These personas use the default provider, and replace any persona
// of the file that has the same id.
func (s *Set) With(ids []string, cards []Card) *Set {
	combined := *s
	combined.Personas = slices.DeleteFunc(slices.Clone(s.Personas), func(p *Persona) bool { return slices.Contains(ids, p.ID) })
	for i, c := range cards {
		p := c.persona(ids[i])
		p.Model = s.Providers[DefaultProvider].Model
		combined.Personas = append(combined.Personas, p)
	}
	combined.Default = combined.ByID(s.Default.ID)
	return &combined
}

// persona converts a card. Members write cards, so every text is made safe for a prompt.
// The texts of a life were made safe when it was drafted.
func (c *Card) persona(id string) *Persona {
	text := func(s string) i18n.Text { return i18n.Same(mark.Text(s)) }
	p := &Persona{
		ID:       id,
		Name:     text(c.Name),
		Nickname: mark.Text(c.Nickname),
		Prompt:   text(c.Prompt),
		Rules:    text(c.Rules),
		Reminder: text(c.Reminder),
		Book:     c.Book,
		Skills:   c.Skills,
		Provider: DefaultProvider,
		NSFW:     c.NSFW,
		Own:      true,
	}
	p.Description = text(p.Macros(i18n.English).Fill(c.Description))
	if c.Face != "" {
		p.Avatar = StoredPicture + c.Face
	}
	if c.Life != "" {
		p.Life, _ = ParseLife(c.Life) // The draft was read in the same way before it was stored.
	}
	for _, greeting := range c.Greetings {
		p.Greetings = append(p.Greetings, text(greeting))
	}
	for _, example := range c.Examples {
		p.Examples = append(p.Examples, text(example))
	}
	for _, entry := range c.Lore {
		lore, _ := lorebook.Compile(entry.Trigger, text(entry.Text), p.Macros(i18n.English).Fill) // The import reported any bad key.
		p.Lore = append(p.Lore, lore)
	}
	return p
}
