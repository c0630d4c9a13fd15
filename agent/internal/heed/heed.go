// Package heed decides whether a message with no mention is meant for a character, in
// channels with `reply: natural`.
//
// Rules find who could be meant: a persona whom the message names, or the one whom its
// author is talking with. A classifier scores the wording, and a model is asked only if the
// score leaves doubt. Nothing is stored.
//
// Scene has the rules that say who of a cast answers, in any reply mode.
package heed

import (
	"cmp"
	"context"
	"slices"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/models"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/store"
)

// DoubtRate is how often a model may be asked about one channel's messages.
var DoubtRate = limit.Rate{Turns: 10, Per: 10 * time.Minute}

// doubtPatience is how long a message, and those behind it, wait for the model's opinion.
const doubtPatience = 20 * time.Second

// Judge is safe for concurrent use.
type Judge struct {
	Store     store.Store
	States    *chat.States
	Inbox     *inbox.Inbox
	Overheard *chat.Overheard
	Models    *models.Pool
	Ledger    *limit.Ledger
	// DoubtPace holds each channel to DoubtRate.
	DoubtPace *limit.Pace
	Log       *diag.Log
	Now       func() time.Time
	// HearsVoice is set if voice messages can be transcribed.
	HearsVoice bool
}

// MeantFor returns the id of the persona for whom a message is meant, or "".
func (j Judge) MeantFor(ctx context.Context, place chat.Place, m chat.Message) (string, error) {
	s, err := j.States.Of(ctx, place.Place)
	if err != nil {
		return "", err
	}
	if s.IsStory() {
		if m = chat.InCharacter(m); m.Text == "" {
			return "", nil
		}
	}
	if s.HasScene() {
		if called := addressOf(m.Text, s.SceneCast()).called; called != nil {
			return called[0].ID, nil
		}
	}
	overheard := j.Overheard.HeardIn(s)
	talk, err := j.talkWith(ctx, s, m.Author, overheard)
	if err != nil {
		return "", err
	}
	if m.Voice != nil && j.HearsVoice {
		return followsUpByVoice(m, talk), nil
	}
	candidates := candidatesFor(s, m, talk, namesOfMembers(m, overheard))
	if len(candidates) == 0 {
		return "", nil
	}
	best := slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
	isMeant := best.score > 0
	if best.isInDoubt() {
		if opinion, wasGiven := j.ask(ctx, s, best.persona, m, talk); wasGiven {
			isMeant = opinion
		}
	}
	if !isMeant {
		return "", nil
	}
	return best.persona.ID, nil
}

// NamesPersona reports whether a text has the name of a persona who could answer in a place.
func (j Judge) NamesPersona(ctx context.Context, place store.Place, text string) bool {
	s, err := j.States.Of(ctx, place)
	return err == nil && len(findNames(spokenWords(text), mayAnswer(s))) > 0
}

// ask returns the model's opinion, unless that would cost too much or take too long.
func (j Judge) ask(ctx context.Context, s chat.State, p *persona.Persona, m chat.Message, talk *talk) (isMeant, wasGiven bool) {
	if allowed, _ := j.DoubtPace.Take(s.Session.Channel); !allowed {
		return false, false
	}
	ctx, cancel := context.WithTimeout(j.Ledger.WithUnstoredBudget(ctx, s.Session.Place), doubtPatience)
	defer cancel()
	routes := j.Models.Speaking(s.Cast.Set, p)
	// On a server that keeps one prompt, the question would push out the character's.
	if llm.Leading(ctx, routes).KeepsOnePrompt() {
		return false, false
	}
	isMeant, err := askModel(ctx, routes, p, m, talk)
	if err != nil {
		j.Log.Debug("the model gave no opinion on whom a message is for", "channel", s.Session.Channel, "error", err)
	}
	return isMeant, err == nil
}
