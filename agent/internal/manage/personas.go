package manage

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/store"
)

const (
	maxOwnPersonas = 250
	// maxOwnText bounds the bytes that one server's personas hold in RAM.
	maxOwnText = 32 << 20
	// ownIDLength lets an id fit in a Discord component's.
	ownIDLength = 32
)

var (
	notAPicture  = i18n.Text{EN: "the avatar must be a PNG, JPEG, WebP or GIF picture", JA: "アイコンは PNG、JPEG、WebP、GIF の画像にしてください"}
	castFull     = i18n.Text{EN: "a server may have %d characters, with %d MiB of text in all", JA: "1サーバーのキャラクターは%d人、設定は合計 %d MiB までです"}
	nameTaken    = i18n.Text{EN: "this server already has a character of that name", JA: "同じ名前のキャラクターが、このサーバーにもういます"}
	unknownSkill = i18n.Text{EN: "%s is not a built-in skill. They are: %s", JA: "%s は組み込みスキルではありません。使えるのは %s です"}
)

// ErrNotOwn means that a server has no such persona of its own.
var ErrNotOwn = errors.New("the server has no such persona of its own")

// Personas keeps the personas that belong to one server, which is that of the chat.State.
// It refuses bad input with a persona.Fault.
type Personas struct {
	Store store.Store
}

// ServerPersona is one of a server's own personas, as it is stored.
type ServerPersona struct {
	ID string
	persona.Card
}

func fault(text i18n.Text, args ...any) error { return persona.Fault{Text: text, Args: args} }

// Find returns the server's own persona of a name or an id.
func (m Personas) Find(ctx context.Context, s chat.State, name string) (ServerPersona, error) {
	ids, cards, err := chat.CardsOf(ctx, m.Store, s.Session.ServerKey())
	if err != nil {
		return ServerPersona{}, err
	}
	p := s.Cast.Whole().Find(name)
	if p == nil || !slices.Contains(ids, p.ID) {
		return ServerPersona{}, ErrNotOwn
	}
	return ServerPersona{p.ID, cards[slices.Index(ids, p.ID)]}, nil
}

// idFor returns the id of the server's own persona of a name, or else a free id.
func idFor(cast *chat.Cast, name string) (id string, isTaken bool) {
	cast = cast.Whole()
	for _, p := range cast.Personas {
		if p.Own && strings.EqualFold(p.Name.EN, name) {
			return p.ID, true
		}
	}
	base := persona.IDFor(name, ownIDLength)
	if strings.ContainsFunc(base, func(r rune) bool { return r > 'z' }) {
		base = persona.Digest([]byte(name))
	}
	id = base
	for n := 2; cast.ByID(id) != nil; n++ {
		id = fmt.Sprint(base, "_", n)
	}
	return id, false
}

// Create adds a persona whose name the server does not have yet.
func (m Personas) Create(ctx context.Context, s chat.State, card persona.Card) error {
	id, isTaken := idFor(s.Cast, card.Name)
	if isTaken {
		return fault(nameTaken)
	}
	return m.Save(ctx, s, ServerPersona{id, card}, nil)
}

// Imported is the outcome of Import.
type Imported struct {
	Name string
	// Replaced is set if the card took the place of a persona of the same name.
	Replaced bool
	NSFW     bool
	// LeftOut names the parts of the card that Omen cannot use.
	LeftOut []persona.Fault
}

// Import adds a character card, given as the bytes of its file.
func (m Personas) Import(ctx context.Context, s chat.State, file []byte) (Imported, error) {
	read, err := persona.ReadCard(file, skill.Names())
	if err != nil {
		return Imported{}, err
	}
	id, isTaken := idFor(s.Cast, read.Name)
	if isTaken {
		old, err := m.Find(ctx, s, id)
		if err != nil && !errors.Is(err, ErrNotOwn) {
			return Imported{}, err
		}
		inheritFromReplaced(&read.Card, old.Card)
	}
	err = m.Save(ctx, s, ServerPersona{id, read.Card}, read.Avatar)
	return Imported{Name: read.Name, Replaced: isTaken, NSFW: read.NSFW, LeftOut: read.LeftOut}, err
}

// inheritFromReplaced gives a card the skills, the life and the NSFW mark of the persona that it replaces, and
// that persona's avatar if the card has none.
func inheritFromReplaced(card *persona.Card, old persona.Card) {
	card.Face = cmp.Or(card.Face, old.Face)
	card.Life = old.Life
	card.NSFW = card.NSFW || old.NSFW
	for _, name := range old.Skills {
		if !slices.Contains(card.Skills, name) {
			card.Skills = append(card.Skills, name)
		}
	}
}

// Save stores a persona. A nil avatar keeps the old avatar.
func (m Personas) Save(ctx context.Context, s chat.State, p ServerPersona, avatar []byte) error {
	if err := p.Check(); err != nil {
		return err
	}
	if id, isTaken := idFor(s.Cast, p.Name); isTaken && id != p.ID {
		return fault(nameTaken)
	}
	card, err := json.Marshal(p.Card)
	if err != nil {
		return err
	}
	server := s.Session.ServerKey()
	others, err := m.Store.Personas(ctx, server)
	if err != nil {
		return err
	}
	size := len(card)
	for _, other := range others {
		if other.ID != p.ID {
			size += len(other.Card)
		}
	}
	full := fault(castFull, maxOwnPersonas, maxOwnText>>20)
	if size > maxOwnText {
		return full
	}
	err = m.Store.SavePersona(ctx, server, store.Persona{ID: p.ID, Card: card}, avatar, maxOwnPersonas)
	if errors.Is(err, store.ErrFull) {
		return full
	}
	return err
}

// SetFace notes a new avatar, which must then be given to Save.
func (p *ServerPersona) SetFace(avatar []byte) error {
	if !persona.IsPicture(avatar) {
		return fault(notAPicture)
	}
	p.Face = persona.Digest(avatar)
	return nil
}

// SetSkills takes the names of built-in skills as people type them, or "none".
func (p *ServerPersona) SetSkills(typed []string) error {
	p.Skills = nil
	for _, word := range typed {
		name := spelling.Closest(word, skill.Names())
		if name == "" && word != "none" {
			return fault(unknownSkill, clip.To(word, 40), strings.Join(skill.Names(), ", "))
		}
		if name != "" && !slices.Contains(p.Skills, name) {
			p.Skills = append(p.Skills, name)
		}
	}
	return nil
}

// Export returns a persona as the file of a character card.
func (m Personas) Export(ctx context.Context, s chat.State, p ServerPersona) (name string, data []byte, err error) {
	var avatar []byte
	if p.Face != "" {
		if avatar, err = m.Store.Avatar(ctx, s.Session.ServerKey(), p.ID); err != nil {
			return "", nil, err
		}
	}
	data, extension, err := p.Card.Export(avatar)
	return p.ID + "." + extension, data, err
}

// Delete removes a persona and its avatar.
func (m Personas) Delete(ctx context.Context, s chat.State, id string) error {
	return m.Store.SavePersona(ctx, s.Session.ServerKey(), store.Persona{ID: id}, nil, 0)
}
