// Package persona reads the characters and providers of personas.yaml.
package persona

import (
	"slices"

	"omen/agent/life"
	"omen/internal/fault"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// Persona is one character. It is never changed once loaded.
type Persona struct {
	ID          string      `json:"id"`
	Name        i18n.Text   `json:"name"`
	Description i18n.Text   `json:"description"`
	Prompt      i18n.Text   `json:"prompt"`
	Examples    []i18n.Text `json:"examples"`
	// Dialogues are sample exchanges, which the model is shown as earlier turns.
	Dialogues []Dialogue `json:"dialogues,omitempty"`
	// Aliases are other names by which members ask for the persona.
	Aliases []string `json:"aliases,omitempty"`
	// Looks describes the persona's appearance, by which members may also ask for it.
	Looks i18n.Text `json:"looks,omitzero"`
	// Voice is the speech service's name or number for the persona's voice.
	Voice i18n.Text `json:"voice,omitzero"`
	// Nickname, if set, is what {{char}} stands for.
	Nickname  string      `json:"nickname"`
	Greetings []i18n.Text `json:"greetings"`
	// Rules replace Omen's instructions on how to reply. In them, {{original}}
	// stands for those instructions.
	Rules i18n.Text `json:"rules"`
	// Reminder is put after the newest message, like a card's post-history instructions.
	Reminder i18n.Text `json:"reminder"`
	// Manner says briefly how the persona speaks. It follows every message in routed mode.
	Manner i18n.Text `json:"manner,omitzero"`
	// Respell has the right spelling of words that a model gets wrong in its replies.
	Respell []Respelling `json:"respell,omitempty"`
	Lore    []Lore       `json:"lore"`
	Book

	Provider    string   `json:"provider"`
	Model       string   `json:"model"`
	Temperature *float64 `json:"temperature"`
	MaxTokens   int      `json:"max_tokens"`
	Skills      []string `json:"skills"`
	// Research runs the persona's look-ups outside the request that writes its reply.
	Research bool `json:"research"`
	// Think makes the persona write a hidden thought before each reply.
	Think bool `json:"think"`
	// Reflect has the model write advice on staying in character, between turns.
	Reflect bool `json:"reflect"`
	// Avatar is a web address, a file's path, builtin:NAME, a stored picture, or empty.
	Avatar string      `json:"avatar"`
	Life   *life.Rules `json:"life"`
	// Own marks a persona that belongs to a server. It may use only built-in skills.
	Own bool `json:"-"`
	// NSFW marks a persona that speaks only in age-restricted channels.
	NSFW bool `json:"nsfw,omitempty"`
	// HasOwnModel is set if the file names a provider or a model for the persona. A channel's
	// choice of model then does not apply.
	HasOwnModel bool `json:"-"`
	// FromCard is the name of the card from which the persona was imported.
	FromCard string `json:"from_card,omitempty"`
}

// Dialogue is something that a person might say, and the persona's reply.
type Dialogue struct {
	User  i18n.Text `json:"user"`
	Reply i18n.Text `json:"reply"`
}

// Gifts lists what people can do for the persona.
func (p *Persona) Gifts() []life.Gift {
	if p.Life == nil {
		return nil
	}
	return p.Life.Gifts
}

// Set is the content of a valid personas file. It is never changed once loaded.
type Set struct {
	// Personas are in the file's order.
	Personas  []*Persona
	Default   *Persona
	Providers map[string]Provider
	// Skills and MCP hold the owner's HTTP skills and MCP servers, by name.
	Skills map[string]HTTPSkill
	MCP    map[string]MCPServer
	// Variables names the environment variables that the file refers to.
	Variables []string
	// Warnings describe problems that did not stop the file from loading.
	Warnings []string
	// MinorFaults are the Warnings with their lines, in both languages.
	MinorFaults fault.List
}

// ByID returns the persona with the id, or nil.
func (s *Set) ByID(id string) *Persona {
	if i := slices.IndexFunc(s.Personas, func(p *Persona) bool { return p.ID == id }); i >= 0 {
		return s.Personas[i]
	}
	return nil
}

// Find returns the persona with an id or a name, or nil. A name may be in either
// language, and in any case or width.
func (s *Set) Find(name string) *Persona {
	if p := s.ByID(name); p != nil {
		return p
	}
	folded := spelling.Fold(name)
	for _, p := range slices.Backward(s.Personas) { // A server's personas come last, and take precedence.
		for _, known := range []string{p.ID, p.Name.EN, p.Name.JA} {
			if folded != "" && spelling.Fold(known) == folded {
				return p
			}
		}
	}
	return nil
}

// IDs lists the personas' ids in the file's order.
func (s *Set) IDs() []string {
	ids := make([]string, len(s.Personas))
	for i, p := range s.Personas {
		ids[i] = p.ID
	}
	return ids
}

// AllNames returns all that the persona may be called. Some of the names may be empty.
func (p *Persona) AllNames() []string {
	return slices.Concat([]string{p.ID, p.Name.EN, p.Name.JA, p.Nickname}, p.Aliases)
}
