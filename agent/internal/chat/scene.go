package chat

import (
	"omen/agent/persona"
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
