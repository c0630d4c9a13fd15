// Package route decides which move a message calls for, for models that are too
// small to decide that while they play a character.
//
// A classifier scores each move by the message's wording, and a neutral request has the
// model label the message. The two are weighed, and the best move is turned into skill
// calls. Nothing is run here.
package route

import (
	"context"
	"maps"
	"slices"
	"strings"

	"omen/agent/internal/report"
	"omen/agent/internal/statement"
	"omen/agent/internal/toolcall"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/clip"
)

// Stage is who can do what, at the moment when a message arrives.
type Stage struct {
	Speaker *persona.Persona
	Cast    *persona.Set
	// SkillsOf returns what a persona could call here, after locks and allow lists.
	SkillsOf func(*persona.Persona) []skill.Skill
	// Search finds the personas nearest to a description, and reports whether the
	// first is plainly the one meant.
	Search func(ctx context.Context, wanted string) ([]*persona.Persona, bool)
	// Routes are the models that label the message.
	Routes []llm.Route
	// CanDraw is set if the owner has named an image model.
	CanDraw bool
	IsStory bool
}

// Message is what a member sent.
type Message struct {
	Text   string
	Author string
	// Before is the exchange that the message may follow up.
	Before Exchange
	// RepliesElsewhere is set if it replies to a message that is no part of that exchange.
	RepliesElsewhere bool
	// UnseenPicture is set if it has a picture that the speaker's model cannot see.
	UnseenPicture bool
	// EarlierPicture is set if a picture was posted shortly before.
	EarlierPicture bool
}

// Exchange is a message, and what a character did and said in answer to it.
type Exchange struct {
	Message string
	// Author wrote the message.
	Author string
	Calls  []llm.Call
	Reply  string
}

// Plan is what to do before the character speaks. The zero Plan is plain talk.
type Plan struct {
	// Calls are a switch, a skill, or a switch and then a skill.
	Calls []llm.Call
	// Impossible is set if the message asks for something that nobody here can do.
	Impossible bool
	// YieldsToMemory is set if the message is plain talk after all, should a look-up find its answer.
	YieldsToMemory bool
	// Decision is for the reply's report.
	Decision report.Decision
}

// Decide returns the plan for a message.
func Decide(ctx context.Context, stage Stage, message Message) (Plan, error) {
	r := newRouter(stage, message)
	drawing, wantsDrawing := r.drawingPlan()
	if wantsDrawing && !r.asksForLater() {
		return drawing, nil
	}
	if message.UnseenPicture && r.offers(toolcall.ImageAnalysis) {
		return planOf(call(toolcall.ImageAnalysis, arguments{Analysis: r.text})).decided(look, report.ByRules), nil
	}
	roll, wantsRoll := r.dicePlan()
	if wantsRoll && !r.asksForLater() {
		return roll, nil
	}
	if r.text == "" || len(r.offered) == 0 || r.hasOnlyDice() {
		return Plan{}.decided(talk, report.ByRules), nil
	}
	if r.asksToCancel() {
		return Plan{Impossible: true}.decided(talk, report.ByRules), nil
	}
	m, by, err := r.choose(ctx)
	if err != nil {
		return Plan{}, err
	}
	plan, err := r.plan(ctx, m)
	plan.YieldsToMemory = r.yieldsToMemory(m.kind)
	return plan.decided(m.kind, by), err
}

// asksForLater reports whether the message calls for a reminder or a later look-up, and so for nothing now.
func (r *router) asksForLater() bool { return r.laterMove().kind != talk }

// decided returns the plan with the move that led to it, and what chose that move.
func (p Plan) decided(k kind, by report.Decider) Plan {
	p.Decision = report.Decision{Move: report.Move(k), By: by}
	if p.Impossible {
		p.Decision.Move = report.Impossible
	} else if k == talk {
		p.Decision.Move = report.Talk
	}
	return p
}

// choose returns the move that the message calls for. It spares the member the wait
// for a label that could change nothing.
func (r *router) choose(ctx context.Context) (move, report.Decider, error) {
	later := r.laterMove()
	if later.kind != talk && !r.yieldsToErrand(later) {
		return later, report.ByClassifier, nil
	}
	candidates := r.candidates()
	if !r.mayBeErrand() {
		model := llm.Leading(ctx, r.Routes)
		// The router's prompt is read with the first turn, while members are told that the character is waking.
		isWorthAsking := r.needsLabel(candidates) || model.IsWaking(routerName)
		// On a server that keeps one prompt, the router's would push out the character's.
		if !isWorthAsking || model.KeepsOnePrompt() {
			return weigh(candidates, move{}), report.ByClassifier, nil
		}
	}
	label, err := r.askForLabel(ctx)
	if err != nil {
		return move{}, "", err
	}
	if label.kind == custom && r.mayBeErrand() {
		return label, report.ByModel, nil
	}
	if later.kind != talk {
		return later, report.ByClassifier, nil
	}
	return weigh(candidates, label), report.ByModel, nil
}

// Warm trains the classifiers and has the model read the router's prompt, so that no
// member has to wait for either.
func Warm(ctx context.Context, stage Stage) error {
	r := newRouter(stage, Message{Text: "hello"})
	r.background = true
	trainAll(len(r.custom) > 0)
	statement.Prepare()
	if len(r.custom) == 0 && llm.Leading(ctx, r.Routes).KeepsOnePrompt() {
		return nil
	}
	_, err := r.askForLabel(ctx)
	return err
}

// router holds one decision's inputs.
type router struct {
	Stage
	message Message
	// text is the message on one line, cut to the length that is read.
	text    string
	wording wording
	// question is what the message asks, if memory might answer it.
	question statement.Question
	// offered are the speaker's skills, and custom those of them that the owner added.
	offered []skill.Skill
	custom  []skill.Skill
	// offer is what the character's last reply offered to do.
	offer      offer
	background bool
}

// longestMessage is how many characters of a message are read.
const longestMessage = 400

// shortened keeps the start and the end of a long message, as a request stands there.
func shortened(text string) string { return clip.Ends(strings.TrimSpace(text), longestMessage) }

func clippedLine(text string) string { return strings.Join(strings.Fields(shortened(text)), " ") }

func newRouter(stage Stage, message Message) *router {
	r := &router{
		Stage:   stage,
		message: message,
		text:    clippedLine(message.Text),
		wording: readWording(shortened(message.Text), stage.Speaker, stage.Cast.Personas),
		offered: stage.SkillsOf(stage.Speaker),
	}
	r.question, _ = statement.Ask(r.text)
	r.custom = customSkills(r.offered, stage.Cast)
	r.offer = r.lastOffer()
	return r
}

// customSkills returns the skills that the lessons know nothing of, which the model must
// choose by their descriptions. They are the owner's, and any built-in skill with no move.
// A reaction is left out, as it is not worth a request. So are dice and drawings, which rules can tell.
func customSkills(skills []skill.Skill, cast *persona.Set) []skill.Skill {
	taught := slices.AppendSeq([]string{skill.ChangeChatMode, toolcall.Research}, maps.Values(skillFor))
	return slices.DeleteFunc(slices.Clone(skills), func(s skill.Skill) bool {
		switch s.Name {
		case skill.SetReminder, skill.ResearchLater, toolcall.React, toolcall.RollDice, toolcall.DrawPicture:
			// An owner's skill of one of these names may do anything, so its description counts.
			_, isOwners := cast.Skills[s.Name]
			return !isOwners
		}
		return slices.Contains(taught, s.Name)
	})
}

func (r *router) offers(name string) bool {
	_, found := findSkill(r.offered, name)
	return found
}

func findSkill(skills []skill.Skill, name string) (skill.Skill, bool) {
	i := slices.IndexFunc(skills, func(s skill.Skill) bool { return s.Name == name })
	if i < 0 {
		return skill.Skill{}, false
	}
	return skills[i], true
}

func planOf(calls ...llm.Call) Plan { return Plan{Calls: calls} }

func rawCall(name, arguments string) llm.Call {
	return llm.Call{ID: toolcall.NewID(), Name: name, Arguments: arguments}
}
