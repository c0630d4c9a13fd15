package chat

import (
	"slices"
	"strings"
	"unicode"

	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/store"
)

// MaxSceneCast is how many personas a scene may have.
const MaxSceneCast = 8

// SceneCast returns the personas of the channel's scene, in the order in which they joined.
func (s State) SceneCast() []*persona.Persona { return sceneCastOf(s.Cast.Set, s.Session) }

// HasScene reports whether a scene's cast speaks in the channel, in place of one persona.
func (s State) HasScene() bool { return s.SceneCast() != nil }

// sceneCastOf passes over a persona who no longer exists. A channel that has stopped being
// a story keeps its cast, but has no scene until it is a story again.
func sceneCastOf(set *persona.Set, session store.Session) (cast []*persona.Persona) {
	if session.Style != store.Story {
		return nil
	}
	for _, id := range session.SceneCast {
		if p := set.ByID(id); p != nil {
			cast = append(cast, p)
		}
	}
	return cast
}

// commonWords are the words of a name that nobody is called by.
var commonWords = strings.Fields("the and von van del old young little big great man boy girl one")

// NamesInScene returns what a persona may be called among a cast. Cards often have a full name,
// so any word of it counts that no other member's name has.
func NamesInScene(p *persona.Persona, cast []*persona.Persona) []string {
	names := slices.Concat([]string{p.Name.EN, p.Name.JA, p.Nickname}, p.Aliases)
	for _, word := range wordsOfName(p) {
		isShared := slices.ContainsFunc(cast, func(other *persona.Persona) bool {
			return other != p && slices.Contains(wordsOfName(other), word)
		})
		if !isShared && len(word) > 2 && !slices.Contains(commonWords, strings.ToLower(word)) {
			names = append(names, word)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return strings.TrimSpace(name) == "" })
}

// GoesBy reports whether a name is one that a persona may be called among a cast.
func GoesBy(p *persona.Persona, cast []*persona.Persona, name string) bool {
	folded := spelling.Fold(name)
	return folded != "" && slices.ContainsFunc(NamesInScene(p, cast), func(known string) bool { return spelling.Fold(known) == folded })
}

// AsCharacter returns a persona that has only a player's name, for the rules that read a cast's names.
func AsCharacter(name string) *persona.Persona { return &persona.Persona{Name: i18n.Same(name)} }

// IsSpeakersName reports whether a name would call one of those who speak in the channel.
func (s State) IsSpeakersName(name string) bool {
	speakers := s.SceneCast()
	if speakers == nil {
		speakers = []*persona.Persona{s.Persona}
	}
	return slices.ContainsFunc(speakers, func(p *persona.Persona) bool { return GoesBy(p, speakers, name) })
}

func wordsOfName(p *persona.Persona) []string {
	return strings.FieldsFunc(p.Name.EN+" "+p.Name.JA, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`・＝,()（）"`, r) })
}
