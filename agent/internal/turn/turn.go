// Package turn answers messages. A turn stores its messages, decides who speaks, runs skills,
// and delivers one speech for each persona who has the floor.
package turn

import (
	"context"
	"errors"
	"time"

	"omen/agent/internal/advice"
	"omen/agent/internal/aloud"
	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/erase"
	"omen/agent/internal/inbox"
	"omen/agent/internal/limit"
	"omen/agent/internal/living"
	"omen/agent/internal/lore"
	"omen/agent/internal/models"
	"omen/agent/internal/pictures"
	"omen/agent/internal/prompt"
	"omen/agent/internal/recall"
	"omen/agent/internal/remind"
	"omen/agent/internal/report"
	"omen/agent/internal/rewrite"
	"omen/agent/internal/storage"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/store"
)

// Runner has what turns work with, and keeps no state of its own.
type Runner struct {
	Settings
	// Lifetime ends when the agent stops waiting for its turns.
	Lifetime context.Context
	Now      func() time.Time
	Log      *diag.Log
	Stats    *limit.Stats

	Store         storage.Store
	States        *chat.States
	Conversations Conversations
	Tasks         *erase.Tasks
	Eraser        *erase.Eraser
	Jobs          Jobs
	Stops         *inbox.Stops
	Buttons       rewrite.Buttons
	Rewriter      rewrite.Rewriter
	Aloud         *aloud.Reader

	// These may end a scene's chain of speeches early.
	Inbox    *inbox.Inbox
	Ledger   *limit.Ledger
	TurnPace *limit.Pace

	// These give the prompt its inputs.
	Recall    recall.Searcher
	Lore      *lore.Library
	Overheard *chat.Overheard
	Reactions *chat.Reactions
	Advice    *advice.Board
	Notebook  *prompt.Notebook
	Lives     living.Lives

	Models *models.Pool
	Skills *skill.Library
	Faces  chat.Faces
	Drawer pictures.Drawer
}

// Settings are the owner's choices that bear on a turn.
type Settings struct {
	// Idle is the silence that ends a conversation.
	Idle time.Duration
	// SkillRounds is how often a turn may call skills before it must answer.
	SkillRounds int
	// Home is where the characters live.
	Home string
	// IsDryRun has every skill fail without doing anything.
	IsDryRun bool
}

// Jobs is told of the later work that a turn has stored.
type Jobs interface {
	// Start runs a job at once.
	Start(store.Job)
	// Wake has the store searched for jobs that are due.
	Wake()
}

// turn answers one batch of messages.
type turn struct {
	runner *Runner
	// Input gathers what the prompt is built from, such as t.Fresh and t.Now. Through its
	// chat.State it has t.Session, t.Server, t.Cast and t.Persona, who has the floor.
	prompt.Input
	// lastPrompt says what went into the last request.
	lastPrompt prompt.Report
	// addressedFor is why the message's addressees were chosen. A turn that is taken up from the store does not know.
	addressedFor report.Reason
	// decisions has what the router has decided since the last speech of a scene.
	decisions []report.Decision
	// hasLookedUp is set once memory has been searched for the speaker's Answer, which may have come to nothing.
	hasLookedUp bool
	// waitingSince is when the turn began, or in a scene when the speech before ended.
	waitingSince time.Time

	audience chat.Audience
	// speeches has one speech for each persona who has had the floor. The last is under way.
	speeches  []*speech
	calls     callLog
	reminders remind.TurnLog
	attempt   *Attempt
	// retry is set if a member has asked for the reply to be written again.
	retry *inbox.Retry
	// replaced has the old replies that a retry is to replace.
	replaced []store.Message

	// epoch is the channel's as the turn read it. After an erasure the store refuses the turn's writes.
	epoch int64
	// authors has the ids of each fresh message's author, for skills' allow lists.
	authors [][]string
	// quoted has the stored messages that have been looked up by id.
	quoted map[string]store.Message
	// untoldReactions has the channel's reactions as the turn began, to any persona's posts.
	untoldReactions []chat.Reaction
	// toldReactions has those of which a scene's earlier speakers have been told.
	toldReactions []prompt.Reaction
	// storedLives has the lives of the cast, by persona.
	storedLives map[string]store.Life
	// searched has the sessions whose memory was searched.
	searched []store.Session
	// memories is what was found, before any is left out that the speaker may not use.
	memories memories
	// recent has the messages by which a scene decides who answers.
	recent []store.Message

	// endsConversation is set once a skill has said goodbye.
	endsConversation bool
	// missedPersona is the id of a persona that people are being told is gone.
	missedPersona string
}

func (r *Runner) newTurn(s chat.State, audience chat.Audience, earlier *Attempt) *turn {
	return &turn{
		runner:   r,
		Input:    prompt.Input{State: s, Now: r.Now(), Home: r.Home, HasVisionModel: r.Models.VisionModel != ""},
		audience: audience,
		speeches: []*speech{{}},
		calls:    newCallLog(),
		attempt:  earlier,
		epoch:    s.Session.Epoch,
		quoted:   map[string]store.Message{},

		waitingSince: r.Now(),
	}
}

func (t *turn) channel() string { return t.Session.Channel }

// originOf returns the origin of a line that is one of the channel's stored messages.
func (t *turn) originOf(m store.Message) store.Origin {
	return store.Origin{Channel: t.channel(), First: m.Seq, Last: m.Seq}
}

// isPrompted reports whether the turn answers a message, as against speaking first.
func (t *turn) isPrompted() bool { return len(t.Fresh) > 0 }

// routes returns the models of whoever has the floor.
func (t *turn) routes() []llm.Route { return t.runner.Models.Speaking(t.Cast.Set, t.Persona) }

// run answers the messages that gather puts in t.Fresh, if any. Whatever goes wrong,
// even a panic, people are not left waiting.
func (t *turn) run(ctx context.Context, newest inbox.Item, gather func() error) error {
	t.MemberLang = chat.LanguageOf(newest.Message.Text, "", newest.Place.Lang)
	err := diag.ErrPanicked
	defer func() {
		if err != nil {
			t.fail(ctx, newest.Message, err)
		}
	}()
	err = t.answer(ctx, gather)
	if errors.Is(err, llm.ErrBudget) || errors.Is(err, inbox.ErrStopped) { // Those are no faults for the owner's log.
		return nil
	}
	return err
}

func (t *turn) answer(ctx context.Context, gather func() error) error {
	if err := gather(); err != nil || !t.isPrompted() {
		return err
	}
	return t.withholdRefused(ctx, t.deliver(ctx, t.speakInChain))
}

// deliver has the reply written and posted. Once the reply is out it returns no error,
// as nothing may then have the turn start over.
func (t *turn) deliver(ctx context.Context, write func(context.Context) error) error {
	awaitButtons := t.retireButtons()
	defer awaitButtons()
	stoppable := t.stoppable(ctx)
	t.openSpeech(ctx)
	if err := t.keepIfStopped(ctx, stoppable, write(stoppable)); err != nil {
		return err
	}
	t.inheritTakes()
	err := t.closeSpeech(ctx)
	isFailedRetry := err != nil && t.isRetry() && t.speech().snapshot().Posts == nil
	if t.speech().isOpen() || isFailedRetry {
		return err
	}
	lifetime := t.runner.Lifetime
	if err != nil && (lifetime.Err() != nil || errors.Is(context.Cause(ctx), erase.ErrSuspended)) {
		return err // The reply may be only half posted.
	}
	if err == nil {
		t.runner.Stats.Answered.Add(1)
	} else {
		t.runner.Stats.Failed.Add(1)
	}
	if err := errors.Join(err, t.finish(lifetime)); err != nil && lifetime.Err() == nil {
		t.runner.Log.Error("a turn did not end well", "channel", t.channel(), "error", err)
	}
	return nil
}
