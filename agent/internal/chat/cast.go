package chat

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"omen/agent/memory"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/lazyregexp"
	"omen/internal/spelling"
)

// searchedLength is how many characters of a prompt tell what its persona is about.
const searchedLength = 1500

// Cast is the file's personas together with those of one server. The Cast of a State has
// only those who may speak in its channel.
type Cast struct {
	*persona.Set
	// catalogue has an entry for each persona of the Whole.
	catalogue func() *memory.Catalogue
	views     *views
	// provider is the channel's choice, or empty.
	provider string
}

func newCast(set *persona.Set, index *memory.Memory) *Cast {
	catalogue := sync.OnceValue(func() *memory.Catalogue { return index.NewCatalogue(entriesOf(set)) })
	cast := &Cast{Set: set, catalogue: catalogue}
	cast.views = &views{whole: cast, byKey: map[viewKey]*Cast{}}
	return cast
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

// Search returns the personas nearest to a name or a description, and whether the first is
// plainly the one meant. patience bounds the wait for an embedding model.
func (c *Cast) Search(ctx context.Context, wanted string, most int, patience time.Duration) (nearest []*persona.Persona, isClear bool) {
	folded := spelling.Fold(wanted)
	for _, p := range c.Personas {
		if folded != "" && strings.Contains(spelling.Fold(p.ID+p.Name.EN+p.Name.JA), folded) {
			nearest = append(nearest, p)
		}
	}
	foundByName := len(nearest)
	isClear = foundByName == 1 && utf8.RuneCountInString(folded) > 2
	for _, match := range c.catalogue().Search(ctx, wanted, most, patience) {
		if p := c.ByID(c.Whole().Personas[match.Entry].ID); p != nil && !slices.Contains(nearest, p) {
			nearest = append(nearest, p)
			isClear = isClear || foundByName == 0 && match.Clear
		}
	}
	if exact := c.Find(wanted); exact != nil {
		others := slices.DeleteFunc(nearest, func(p *persona.Persona) bool { return p == exact })
		nearest = slices.Insert(others, 0, exact)
		isClear = true
	}
	return nearest[:min(len(nearest), most)], isClear
}

// CalledBy returns the persona with whose name a text opens, or nil.
func (c *Cast) CalledBy(text string) (called *persona.Persona) {
	words := spelling.Words(clip.To(text, 2*persona.MaxName))
	longest := 0
	for _, p := range c.Personas {
		for _, name := range []string{p.Name.EN, p.Name.JA, p.Nickname} {
			name = strings.TrimSpace(spelling.Words(name))
			if name == "" || len(name) < longest {
				continue
			}
			rest, opens := strings.CutPrefix(words[1:], name)
			if opens && isCall(rest) {
				called = p
				longest = len(name)
			}
		}
	}
	return called
}

var (
	honorific = lazyregexp.New(`^(?:さん|くん|君|ちゃん|様|さま)`)
	// spokenOf follows a name that is spoken of: "Masaru's job", 「マサルは元気？」.
	spokenOf = lazyregexp.New(`^(?: s |は|が|の|を|に|も|と|へ|って|から|より)`)
	greeting = lazyregexp.New(`^(?:おは|こんに?ち|こんばん|おやすみ|おつかれ|お疲れ|元気|ありがと|はじめまして|もしもし|ただいま)`)
)

// isCall reports whether what follows a name makes it a call, and not the start of
// another word or of talk about the persona.
func isCall(rest string) bool {
	after := honorific.ReplaceAllString(rest, "")
	nameHasEnded := after != rest || strings.HasPrefix(rest, " ")
	return greeting.MatchString(after) || nameHasEnded && !spokenOf.MatchString(after)
}
