package turn

import (
	"context"
	"errors"
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/heed"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/missed"
	"omen/store"
)

// This file runs a scene's chain of speeches. The message stays pending until the chain ends,
// and each speech has its record before it has a post. So the stored replies say how far the
// chain has come: all but the last are finished.

var chainTooFast = i18n.Text{
	EN: "⏳ That was a little too fast for %s to answer too. In a moment, try /scene next.",
	JA: "⏳ ペースが速すぎて、%sは返事ができませんでした。少し待ってから /scene next をどうぞ。",
}

// speakInChain has the persona who has the floor speak, and then any others of a scene.
func (t *turn) speakInChain(ctx context.Context) error {
	for {
		err := t.speak(ctx)
		// The message has had an answer, so a later speaker may have nothing to add.
		mayPass := len(t.speeches) > 1 && t.HasScene() && errors.Is(err, llm.ErrEmpty)
		if err != nil && !mayPass {
			return err
		}
		next, isOwed := t.nextInScene()
		if next == nil || !t.mayGoOn(ctx, next, isOwed) {
			return nil
		}
		if err := t.closeSpeech(ctx); err != nil {
			return err
		}
		t.beginNextSpeech(next.ID)
		t.chooseMemories()
		t.openSpeech(ctx)
		if err := t.save(ctx, t.speech()); err != nil {
			return err
		}
	}
}

// mayGoOn reports whether the limits allow another speech, and counts it against the member's rate.
func (t *turn) mayGoOn(ctx context.Context, next *persona.Persona, isOwed bool) bool {
	newest := t.Newest()
	if t.Now.Sub(newest.Time) > missed.AnswerWithin || chat.IsSilenced(t.audience) || inbox.IsStopped(ctx) {
		return false
	}
	// The characters' talk among themselves neither holds up a player, nor takes their last turn.
	if !isOwed && (t.runner.Inbox.WaitingMessages(t.channel()) > 0 || !t.runner.TurnPace.HasSpare(newest.Author)) {
		return false
	}
	if !t.runner.Ledger.HasRoom(ctx, t.Session.ServerKey()) {
		t.speech().addNewNote(limit.BudgetSpent.In(t.MemberLang))
		return false
	}
	allowed, _ := t.runner.TurnPace.Take(newest.Author)
	if !allowed {
		t.speech().addNewNote(chainTooFast.In(t.MemberLang, next.Name.In(t.MemberLang)))
	}
	return allowed
}

// beginNextSpeech gives the floor to a scene's next speaker, whose prompt has the speech that has just ended.
func (t *turn) beginNextSpeech(speaker string) {
	t.Spoken = append(t.Spoken, t.speech().snapshot())
	t.speeches = append(t.speeches, &speech{})
	t.toldReactions = append(t.toldReactions, t.Reactions...)
	t.Rounds = nil
	t.decisions = nil
	t.waitingSince = t.runner.Now()
	t.HasCopied = false
	t.giveFloor(speaker)
	t.calls.keepRollsOf(speaker, t.Spoken)
}

// answersPlayer reports whether the speech under way is to a player's words, and not to a cue
// or to another character.
func (t *turn) answersPlayer() bool {
	isOwed := slices.Contains(t.owedSpeakers(), t.Persona.ID)
	hasSpoken := slices.ContainsFunc(t.Spoken, func(m store.Message) bool { return m.Persona == t.Persona.ID })
	return !t.IsCued() && (len(t.Spoken) == 0 || isOwed && !hasSpoken)
}

// spareEarlierSpeeches has a retry in a scene replace only the last speech that members have seen.
func (t *turn) spareEarlierSpeeches() {
	last := len(t.replaced) - 1
	if last < 1 || !t.HasScene() {
		return
	}
	for last > 0 && hasPassed(t.replaced[last]) {
		last--
	}
	t.Spoken = slices.Clone(t.replaced[:last])
	t.replaced = t.replaced[last : last+1]
}

// hasPassed reports whether a speaker had nothing to add. A speech that failed has the post of its notice.
func hasPassed(speech store.Message) bool {
	return speech.Text == "" && len(speech.Steps) == 0 && len(speech.Posts) == 0
}

// unfinished returns those of a turn's stored replies that people have not had in full.
func (t *turn) unfinished(replies []store.Message) []store.Message {
	if t.HasScene() && len(replies) > 0 {
		return replies[len(replies)-1:]
	}
	return replies
}

// recentScene returns the cast with what was said before this turn.
func (t *turn) recentScene(ctx context.Context) heed.Scene {
	const lookBack = 40
	last := t.Session.Last
	if t.Session.Pending != 0 { // The turn is starting over.
		last = t.Session.Pending - 1
	}
	if t.recent == nil && t.Session.Conversation != 0 {
		// If the store has failed, the turn's own write reports that.
		recent, _ := t.runner.Store.Messages(ctx, t.channel(), max(last-lookBack, t.Session.Conversation), last)
		t.recent = slices.DeleteFunc(recent, store.Message.IsRoll) // A roll is said to nobody, and nobody answers it.
	}
	return heed.Scene{Cast: t.SceneCast(), Recent: t.recent}
}
