package heed

import "omen/agent/internal/chat"

// followsUpByVoice returns the id of the persona for whom a voice message is meant, or "".
// Its words are unknown, and learning them sends the member's voice to a service. So it
// counts only if it comes straight after the member's own exchange with the character.
func followsUpByVoice(m chat.Message, t *talk) string {
	repliesToMember := m.Quote != nil && m.Quote.Author != m.Author
	if t == nil || t.wasUnprompted || repliesToMember || len(t.between) > 0 || t.asides > 0 {
		return ""
	}
	return t.persona.ID
}
