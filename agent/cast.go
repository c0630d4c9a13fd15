package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"omen/agent/memory"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/spelling"
	"omen/store"
)

// This file knows which personas a server has, and finds one among many.

const (
	castKeptFor = 10 * time.Minute
	// searchedLength is how much of a prompt tells what its persona is about.
	searchedLength = 1500
)

// cast is the file's personas with those of one server.
type cast struct {
	*persona.Set
	file     *persona.Set
	revision int64
	used     time.Time // under casts.mu

	catalogue func() *memory.Catalogue
}

// casts holds them by server, and under "" that of all who have none of their own.
type casts struct {
	mu       sync.Mutex
	byServer map[string]*cast
}

func (a *Agent) castOf(ctx context.Context, key string, server store.Server) (*cast, error) {
	if server.Cast == 0 {
		key = ""
	}
	file := a.config.Personas.Current()
	a.casts.mu.Lock()
	c := a.casts.byServer[key]
	if c != nil {
		c.used = time.Now()
	}
	a.casts.mu.Unlock()
	if c != nil && c.file == file && c.revision == server.Cast {
		return c, nil
	}

	c = &cast{Set: file, file: file, revision: server.Cast, used: time.Now()}
	if key != "" {
		ids, cards, err := a.cardsOf(ctx, key)
		if err != nil {
			return nil, err
		}
		c.Set = file.With(ids, cards)
	}
	c.catalogue = sync.OnceValue(func() *memory.Catalogue { return a.memory.NewCatalogue(entriesOf(c.Set)) })
	a.casts.mu.Lock()
	defer a.casts.mu.Unlock()
	a.casts.byServer[key] = c
	return c, nil
}

func (c *casts) dropUnused() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.byServer, func(_ string, c *cast) bool { return time.Since(c.used) > castKeptFor })
}

func (a *Agent) cardsOf(ctx context.Context, server string) (ids []string, cards []persona.Card, _ error) {
	stored, err := a.store.Personas(ctx, server)
	for _, p := range stored {
		var card persona.Card
		if err := json.Unmarshal(p.Card, &card); err != nil {
			return nil, nil, fmt.Errorf("read the persona %s: %w", p.ID, err)
		}
		ids, cards = append(ids, p.ID), append(cards, card)
	}
	return ids, cards, err
}

func entriesOf(set *persona.Set) []memory.Entry {
	join := func(texts ...string) string { return strings.Join(slices.Compact(texts), "\n") }
	entries := make([]memory.Entry, len(set.Personas))
	for i, p := range set.Personas {
		entries[i] = memory.Entry{
			Heading: join(p.ID, p.Name.EN, p.Name.JA, p.Description.EN, p.Description.JA, p.Looks.EN, p.Looks.JA, strings.Join(p.Aliases, " ")),
			Text:    join(clip.To(p.Prompt.EN, searchedLength), clip.To(p.Prompt.JA, searchedLength)),
		}
	}
	return entries
}

// search returns the personas nearest to a name or a description, and whether the
// first is plainly the one meant.
func (c *cast) search(ctx context.Context, wanted string, most int, patience time.Duration) (nearest []*persona.Persona, clear bool) {
	folded := spelling.Fold(wanted)
	for _, p := range c.Personas {
		if folded != "" && strings.Contains(spelling.Fold(p.ID+p.Name.EN+p.Name.JA), folded) {
			nearest = append(nearest, p)
		}
	}
	named := len(nearest)
	clear = named == 1 && utf8.RuneCountInString(folded) > 2
	for _, match := range c.catalogue().Search(ctx, wanted, most, patience) {
		if p := c.Personas[match.Entry]; !slices.Contains(nearest, p) {
			nearest, clear = append(nearest, p), clear || named == 0 && match.Clear
		}
	}
	if exact := c.Find(wanted); exact != nil {
		nearest, clear = slices.Insert(slices.DeleteFunc(nearest, func(p *persona.Persona) bool { return p == exact }), 0, exact), true
	}
	return nearest[:min(len(nearest), most)], clear
}

// calledBy returns the persona with whose name a text opens, or nil.
func (c *cast) calledBy(text string) (called *persona.Persona) {
	words, longest := spelling.Words(clip.To(text, 2*persona.MaxName)), 0
	for _, p := range c.Personas {
		for _, name := range []string{p.Name.EN, p.Name.JA, p.Nickname} {
			if name = strings.TrimSpace(spelling.Words(name)); name == "" || len(name) < longest {
				continue
			}
			rest, opens := strings.CutPrefix(words[1:], name)
			if opens && isCall(rest) {
				called, longest = p, len(name)
			}
		}
	}
	return called
}

var (
	honorific = regexp.MustCompile(`^(?:さん|くん|君|ちゃん|様|さま)`)
	// aboutThem goes on after a name that is spoken of: "Masaru's job", 「マサルは元気？」.
	aboutThem = regexp.MustCompile(`^(?: s |は|が|の|を|に|も|と|へ|って|から|より)`)
	greeting  = regexp.MustCompile(`^(?:おは|こんに?ち|こんばん|おやすみ|おつかれ|お疲れ|元気|ありがと|はじめまして|もしもし|ただいま)`)
)

// isCall reports whether what follows a name makes it a call, and not the start of
// another word or of talk about them.
func isCall(rest string) bool {
	after := honorific.ReplaceAllString(rest, "")
	return greeting.MatchString(after) || !aboutThem.MatchString(after) && (after != rest || strings.HasPrefix(rest, " "))
}

func (a *Agent) speakerOf(s state) Speaker {
	p, server := s.persona, s.session.ServerKey()
	return Speaker{ID: p.ID, Name: p.Name.In(s.session.Lang), Face: persona.Stamp(p.Avatar), Avatar: func(ctx context.Context) Picture {
		return a.picture(ctx, server, p, p.Avatar)
	}}
}

// picture is empty if it cannot be read.
func (a *Agent) picture(ctx context.Context, server string, p *persona.Persona, name string) (picture Picture) {
	var err error
	switch {
	case name == "" || persona.IsAddress(name):
		return Picture{Address: name}
	case p.Own:
		picture.Data, err = a.store.Avatar(ctx, server, p.ID)
	default:
		picture.Data, err = persona.ReadPicture(name)
	}
	if err != nil {
		a.warnOnce(name, "a picture could not be read", "persona", p.ID, "error", err)
		return Picture{}
	}
	return picture
}
