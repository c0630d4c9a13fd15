package prompt

import (
	"cmp"
	"slices"

	"omen/agent/internal/mark"
	"omen/agent/persona"
)

// steadyMacros do not change from turn to turn: {{user}} has a name while only one
// person has spoken, and the clock stands at the window's start. Where a server's members have
// players, it has none, so that the start of the prompt is the same for all of them.
func (in *Input) steadyMacros() persona.Macros {
	macros := in.Persona.Macros(in.Session.Lang)
	messages := slices.Concat(in.Window, in.Fresh)
	if len(messages) > 0 && !in.IsStory() {
		macros.Now = messages[0].Time.In(in.Zone)
	}
	var speakers []string
	for _, m := range messages {
		if !m.IsReply() && !slices.Contains(speakers, m.Speaker) {
			speakers = append(speakers, m.Speaker)
		}
	}
	isShared := in.Session.Server != "" && len(in.Players) > 0
	if len(speakers) == 1 && !isShared {
		macros.User = mark.Name(speakers[0])
	}
	return macros
}

// FreshMacros are for the texts that stand beside the newest message. {{user}} is whoever
// wrote that message, which in a story is the member's player.
func (in *Input) FreshMacros() persona.Macros {
	macros := in.Persona.Macros(in.Session.Lang)
	macros.Fresh = true
	if len(in.Fresh) > 0 {
		macros.User = mark.Name(in.Newest().Speaker)
	} else if in.IsStory() { // The story goes on from the last member who took part.
		for _, m := range in.Window {
			if !m.IsReply() {
				macros.User = mark.Name(m.Speaker)
			}
		}
	}
	if !in.IsStory() {
		macros.Now = in.Now.In(in.Zone)
		macros.Idle = in.Now.Sub(cmp.Or(in.LastActive, in.Now))
	}
	return macros
}
