package turn

import (
	"slices"

	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/store"
)

// This file hands a turn's speeches over to be read aloud.

func (t *turn) speaksAloud() bool {
	mode := chat.VoiceMode(t.Session)
	cameByVoice := slices.ContainsFunc(t.Fresh, func(m store.Message) bool { return m.IsVoice })
	return mode == chat.VoiceAlways || mode == chat.VoiceMatch && cameByVoice
}

// readAloud takes a speech that has just been stored and posted, and returns at once.
func (t *turn) readAloud(s *speech) {
	if !t.speaksAloud() || s.wasWrittenEarlier || t.runner.Stops.IsStoppedIn(t.channel()) {
		return
	}
	record := s.snapshot()
	state := t.State
	state.Persona = t.Cast.ByID(record.Persona) // After a switch, the next persona has the floor already.
	if state.Persona == nil || chat.WordsToPost(record) == "" {
		return
	}
	reply := aloud.Reply{
		Place: t.Session.Place, Audience: t.audience, Speaker: t.runner.Faces.Speaker(state),
		Seq: record.Seq, Said: record.Said(), Voice: state.Voice(), Lang: t.MemberLang,
	}
	for _, m := range t.Fresh {
		reply.Askers = append(reply.Askers, m.Author)
	}
	t.runner.Aloud.Read(reply)
}
