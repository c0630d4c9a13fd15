package heed

import (
	"cmp"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/report"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/lexicon"
	"omen/store"
)

// This file has the rules by which a scene's cast takes turns. They ask no model and draw no lots.

const (
	// MaxSpeeches is how many speeches may follow one message.
	MaxSpeeches = 6
	// maxSpeechesEach is how many of those one persona may make.
	maxSpeechesEach = 2
)

// Scene is a cast, which must not be empty, and what it has lately heard and said.
type Scene struct {
	Cast []*persona.Persona
	// Recent has the latest messages, oldest first.
	Recent []store.Message
}

func (s Scene) member(id string) *persona.Persona {
	return (&persona.Set{Personas: s.Cast}).ByID(id)
}

// Answerers returns those who are to answer a message, in order: all whom it addresses, or else
// the one whom it most concerns. It also returns the rule that chose them. repliedTo is the id of
// the persona whose post the message replies to, if any.
func (s Scene) Answerers(m chat.Message, repliedTo string) ([]*persona.Persona, report.Reason) {
	if m.IsCue {
		return []*persona.Persona{cmp.Or(s.member(m.To), s.leftHanging(), s.quietestFirst()[0])}, report.Cued
	}
	text := chat.WithoutPreviews(m.Text)
	a := addressOf(text, s.Cast)
	answerers := a.called
	reason := report.ToSeveral
	switch {
	case a.isToAll:
		answerers = appendNew(answerers, s.quietestFirst()...)
	case answerers != nil:
		reason = report.Named
	case a.isToBoth && len(a.spokenOf) == 2:
		answerers = a.spokenOf
	case a.isToBoth:
		answerers = s.quietestFirst()[max(len(s.Cast)-2, 0):]
	case s.member(repliedTo) != nil:
		return []*persona.Persona{s.member(repliedTo)}, report.RepliedTo
	default:
		concerned, reason := s.mostConcerned(m, text, a)
		return []*persona.Persona{concerned}, reason
	}
	return answerers[:min(len(answerers), MaxSpeeches)], reason
}

func (s Scene) mostConcerned(m chat.Message, text string, a address) (*persona.Persona, report.Reason) {
	partner := s.partnerOf(m)
	if a.spokenOf != nil && (partner == nil || !a.isGossip) {
		return a.spokenOf[0], report.SpokenOf
	}
	if partner != nil && (a.isGossip || secondPerson.MatchString(lexicon.Normalize(text))) {
		return partner, report.Partner
	}
	if expert := s.expertOn(text); expert != nil {
		return expert, report.Expert
	}
	if partner != nil {
		return partner, report.Partner
	}
	return cmp.Or(s.lastSpeaker(), s.Cast[0]), report.NobodyElse
}

// partnerOf returns who spoke to a message's author last: in answer to them, or by their name.
func (s Scene) partnerOf(m chat.Message) (partner *persona.Persona) {
	isAnswering := false
	for i, earlier := range s.Recent {
		if !earlier.IsReply() {
			isInSameBatch := i > 0 && !s.Recent[i-1].IsReply()
			isAnswering = earlier.Author == m.Author || isAnswering && isInSameBatch
			continue
		}
		said := earlier.Said()
		if said != "" && (isAnswering || s.namesPlayer(said, m.Name)) {
			partner = cmp.Or(s.member(earlier.Persona), partner)
		}
	}
	return partner
}

// namesPlayer reports whether a speech has a player's whole name, or calls them by a word of it.
// Such a word may be a common one, as in "Dark Knight", so only a call counts.
func (s Scene) namesPlayer(said, name string) bool {
	if findName(lexicon.Normalize(said), name, nil) != nil {
		return true
	}
	player := chat.AsCharacter(name)
	hasOtherNames := len(chat.NamesInScene(player, s.Cast)) > 1
	return hasOtherNames && slices.Contains(addressOf(said, append(slices.Clone(s.Cast), player)).called, player)
}

// expertOn returns the persona whose description or lore keys have more of a text's rare words
// than any other's, or nil.
func (s Scene) expertOn(text string) (expert *persona.Persona) {
	marks := lexicon.MarksOf(text)
	most := lexicon.Telling - 1
	for _, p := range s.Cast {
		shared := marks.In(lexicon.Read(subjectsOf(p)))
		if shared == most {
			expert = nil
		} else if shared > most {
			expert = p
			most = shared
		}
	}
	return expert
}

// subjectsOf returns the words that say what a persona is about. Its whole prompt would match anything.
func subjectsOf(p *persona.Persona) string {
	const opening = 200
	subjects := []string{
		cmp.Or(p.Description.EN, clip.To(p.Prompt.EN, opening)), cmp.Or(p.Description.JA, clip.To(p.Prompt.JA, opening)),
		p.Looks.EN, p.Looks.JA,
	}
	for _, entry := range p.Lore {
		subjects = append(subjects, entry.Keys...)
	}
	return strings.Join(subjects, "\n")
}

// lastSpeechOf returns an index into Recent, or -1.
func (s Scene) lastSpeechOf(p *persona.Persona) int {
	for i, m := range slices.Backward(s.Recent) {
		if m.Persona == p.ID {
			return i
		}
	}
	return -1
}

// quietestFirst returns the cast, in order of how long each has been silent.
func (s Scene) quietestFirst() []*persona.Persona {
	return slices.SortedStableFunc(slices.Values(s.Cast), func(a, b *persona.Persona) int { return s.lastSpeechOf(a) - s.lastSpeechOf(b) })
}

// lastSpeaker returns nil if none of the cast has spoken.
func (s Scene) lastSpeaker() *persona.Persona {
	last := s.quietestFirst()[len(s.Cast)-1]
	if s.lastSpeechOf(last) < 0 {
		return nil
	}
	return last
}

// leftHanging returns a persona whom the last speech called, or nil.
func (s Scene) leftHanging() *persona.Persona {
	if len(s.Recent) == 0 {
		return nil
	}
	last := s.Recent[len(s.Recent)-1]
	for _, p := range addressOf(last.Said(), s.Cast).called {
		if p.ID != last.Persona {
			return p
		}
	}
	return nil
}

// NextSpeaker returns who follows the speeches that a message has had so far, or nil. Those
// whose answer is owed come first, and then those whom a speech has called. As it goes by stored
// records alone, a turn that is taken up after a crash goes on as it would have.
func (s Scene) NextSpeaker(owed []string, speeches []store.Message) (next *persona.Persona, isOwed bool) {
	if len(speeches) >= MaxSpeeches {
		return nil, false
	}
	for _, id := range owed {
		if p := s.member(id); p != nil && speechesBy(p, speeches) == 0 {
			return p, true
		}
	}
	for i, speech := range speeches {
		a := addressOf(speech.Said(), s.Cast)
		for _, p := range a.called {
			// "Thanks, Mio" needs no answer from someone who has spoken already. A question does.
			count := speechesBy(p, speeches)
			hasCause := count == 0 || count < maxSpeechesEach && slices.Contains(a.asked, p)
			if hasCause && speechesBy(p, speeches[i:]) == 0 {
				return p, false
			}
		}
	}
	return nil, false
}

func speechesBy(p *persona.Persona, speeches []store.Message) (count int) {
	for _, speech := range speeches {
		if speech.Persona == p.ID {
			count++
		}
	}
	return count
}
