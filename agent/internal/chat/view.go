package chat

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"omen/agent/persona"
	"omen/internal/i18n"
)

// This file fits a server's cast to one channel. A State has only that view, so whatever lists,
// finds or runs a persona obeys the channel's age restriction and its choice of model.

// NobodyMaySpeak is the answer in a channel whose cast is empty.
var NobodyMaySpeak = i18n.Text{
	EN: "My characters are all marked NSFW, so they speak only in age-restricted channels.",
	JA: "キャラクターは全員 NSFW 指定のため、年齢制限のあるチャンネルでだけ話せます。",
}

// viewKey is all about a channel that bears on its cast.
type viewKey struct {
	isAgeRestricted bool
	// provider is the provider chosen for the channel, or empty.
	provider string
}

// views has the views that have been made of one server's cast.
type views struct {
	whole *Cast

	mu    sync.Mutex
	byKey map[viewKey]*Cast
}

// Whole returns all of the server's personas, with those who may not speak in this channel.
// It is for managing them, and never for choosing who speaks.
func (c *Cast) Whole() *Cast { return c.views.whole }

// IsEmpty reports whether no persona may speak in the channel. Default is then a stand-in, who must not.
func (c *Cast) IsEmpty() bool { return len(c.Personas) == 0 }

// Barred returns the persona with an id or a name, if the age restriction keeps it out of the channel.
func (c *Cast) Barred(name string) *persona.Persona {
	unrestricted := c.views.of(viewKey{isAgeRestricted: true, provider: c.provider})
	if p := unrestricted.Find(name); p != nil && c.ByID(p.ID) == nil {
		return p
	}
	return nil
}

// Selectable lists the providers that a channel may choose, by name.
func (c *Cast) Selectable() []string {
	isKeptBack := func(name string) bool { return name == persona.DefaultProvider || !c.Providers[name].Selectable }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.Providers)), isKeptBack)
}

func (v *views) of(key viewKey) *Cast {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.byKey[key] == nil {
		view := *v.whole
		view.Set = fitted(v.whole.Set, key)
		view.provider = key.provider
		v.byKey[key] = &view
	}
	return v.byKey[key]
}

func fitted(whole *persona.Set, key viewKey) *persona.Set {
	set := *whole
	set.Personas = nil
	for _, p := range whole.Personas {
		if p.NSFW && !key.isAgeRestricted {
			continue
		}
		if key.provider != "" && !p.HasOwnModel {
			moved := *p
			moved.Provider = key.provider
			moved.Model = whole.Providers[key.provider].Model
			p = &moved
		}
		set.Personas = append(set.Personas, p)
	}
	if set.Personas == nil {
		set.Default = &persona.Persona{ID: "omen", Name: i18n.Same("Omen"), Provider: whole.Default.Provider, Model: whole.Default.Model}
	} else {
		set.Default = cmp.Or(set.ByID(whole.Default.ID), set.Personas[0])
	}
	return &set
}
