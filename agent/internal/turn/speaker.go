package turn

import (
	"cmp"
	"context"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/heed"
	"omen/agent/internal/report"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/i18n"
	"omen/store"
)

// This file alone decides who speaks. A turn begins with the channel's persona, which
// chat.PersonaOf gives. The floor then goes to a persona whom the message names or replies
// to, and later to any persona whom a skill switches to. In a scene, the rules of
// heed.Scene pass it around the cast.

// giveFloor has a persona speak from now on. An id that is not in the cast changes nothing.
func (t *turn) giveFloor(id string) {
	t.Persona = cmp.Or(t.Cast.ByID(id), t.Persona)
}

// addressees has the ids of those who are to answer a message. first is empty for the
// channel's own persona, and only a scene has others.
type addressees struct {
	first  string
	others []string
	reason report.Reason
}

func (a addressees) equal(b addressees) bool {
	return a.first == b.first && slices.Equal(a.others, b.others)
}

func (t *turn) addresseesOf(ctx context.Context, m chat.Message) addressees {
	if t.Persona == nil || !t.HasScene() {
		return t.addressee(ctx, m)
	}
	m.Name = t.SpeakerOf(m)
	repliedTo := ""
	if p := t.repliedTo(ctx, m); p != nil {
		repliedTo = p.ID
	}
	answerers, reason := t.recentScene(ctx).Answerers(m, repliedTo)
	ids := (&persona.Set{Personas: answerers}).IDs()
	return addressees{first: ids[0], others: ids[1:], reason: reason}
}

// reasonToSpeak returns why the persona who has the floor has it.
func (t *turn) reasonToSpeak() report.Reason {
	switch {
	case !t.isPrompted():
		return report.SpokeFirst
	case t.isRetry() && len(t.speeches) == 1:
		return report.Retried
	case len(t.speeches) > 1 && !t.HasScene():
		return report.Switched
	case len(t.Spoken) > 0 && !t.answersPlayer():
		return report.CalledOn
	case t.addressedFor != "":
		return t.addressedFor
	case t.IsCued():
		return report.Cued
	case t.Newest().To != "":
		return report.Addressed
	}
	return report.ChannelsOwn
}

// owedSpeakers returns those whom the turn's messages have addressed after the first.
func (t *turn) owedSpeakers() []string {
	if !t.isPrompted() {
		return nil
	}
	return t.Fresh[0].AlsoTo
}

// nextInScene returns who speaks after the speech under way, or nil. A retry is one speech.
func (t *turn) nextInScene() (next *persona.Persona, isOwed bool) {
	if !t.HasScene() || t.isRetry() {
		return nil, false
	}
	speeches := append(slices.Clone(t.Spoken), t.speech().snapshot())
	return heed.Scene{Cast: t.SceneCast()}.NextSpeaker(t.owedSpeakers(), speeches)
}

// addressee returns the persona whom a message names or replies to, if that is not the channel's
// own. An addressee gets the one turn.
func (t *turn) addressee(ctx context.Context, m chat.Message) addressees {
	own := addressees{reason: report.ChannelsOwn}
	if t.Persona == nil || t.IsLocked() {
		return own
	}
	named := t.Cast.CalledBy(m.Text)
	p := cmp.Or(t.Cast.ByID(m.To), named)
	reason := report.Addressed
	if p == nil {
		p = t.repliedTo(ctx, m)
		reason = report.RepliedTo
	} else if p == named {
		reason = report.Named
	}
	if p == nil || p == t.Persona {
		return own
	}
	return addressees{first: p.ID, reason: reason}
}

// repliedTo returns the persona to whose post a message replies, or nil.
func (t *turn) repliedTo(ctx context.Context, m chat.Message) *persona.Persona {
	if m.Quote == nil || !m.Quote.WithBot {
		return nil
	}
	quoted, _ := t.storedMessage(ctx, m.Quote.ID) // If the store has failed, the turn's own write reports that.
	if quoted.Seq == 0 && m.Quote.Masked {
		return t.Cast.Find(m.Quote.Name)
	}
	return t.Cast.ByID(quoted.Persona)
}

var personaMissed = i18n.Text{
	EN: "🎭 This channel's character is gone, so %s speaks here now",
	JA: "🎭 このチャンネルのキャラクターがいなくなったため、%sに交代しました",
}

var personaBarred = i18n.Text{
	EN: "🔞 This channel's character speaks only in age-restricted channels, so %s speaks here",
	JA: "🔞 このチャンネルのキャラクターは年齢制限のあるチャンネルでだけ話せるため、%sが代わりに話します",
}

// announceMissedPersona tells people, once, that the persona whom they chose no longer exists,
// or may not speak here.
func (t *turn) announceMissedPersona() {
	chosen := cmp.Or(t.Session.Persona, t.Server.Persona)
	if chosen == "" || t.Cast.ByID(chosen) != nil || t.Session.Missed == chosen || t.HasScene() {
		return
	}
	t.missedPersona = chosen
	notice := personaMissed
	if t.Cast.Barred(chosen) != nil {
		notice = personaBarred
	}
	t.speech().addNotes(notice.In(t.MemberLang, t.Persona.Name.In(t.MemberLang)))
}

// successorOf returns the id of the persona to whom a stored reply handed over, or "".
func (t *turn) successorOf(reply store.Message) string {
	if reply.Text != "" || len(reply.Steps) == 0 {
		return ""
	}
	lastCalls := reply.Steps[len(reply.Steps)-1].Calls
	hasSwitched := slices.ContainsFunc(lastCalls, func(call store.Call) bool { return call.Name == skill.ChangeChatMode })
	next := t.Cast.ByID(t.Session.Persona)
	if !hasSwitched || next == nil || next == t.Persona {
		return ""
	}
	return next.ID
}

// handOver ends the speech under way and begins the next persona's, as two personas do not
// share a post. The first ownNotes notes stay with the speech that ends, if it has any words.
func (t *turn) handOver(ctx context.Context, ownNotes int) error {
	ending := t.speech()
	if ending.snapshot().Said() == "" {
		ownNotes = 0
	}
	later := slices.Clone(ending.notes[ownNotes:])
	ending.notes = ending.notes[:ownNotes]
	if err := t.closeSpeech(ctx); err != nil {
		return err
	}
	t.speeches = append(t.speeches, &speech{notes: later})
	t.openSpeech(ctx)
	return nil
}
