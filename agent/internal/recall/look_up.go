package recall

import (
	"context"
	"slices"

	"omen/agent/internal/prompt"
	"omen/agent/internal/statement"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/i18n"
	"omen/store"
)

// This file looks up the answer to a member's question about themselves. A small model that acts
// a part and is shown several memories mixes them up, and invents what is not among them. So
// neutral requests read the memories first, and the character is told only the outcome.

// fewNotes is how many notes a small model keeps apart.
const fewNotes = 3

// Inquiry is a member's message, and what has come to mind for it.
type Inquiry struct {
	Channel string
	Message store.Message
	// Window has the conversation so far.
	Window []store.Message
	Found  memory.Recollection
}

// LookUp returns nil unless the message asks for something that its author has told, or alone
// could have. With an error it still returns the likeliest lines.
func LookUp(ctx context.Context, routes []llm.Route, in Inquiry) (*prompt.Answer, error) {
	asked, isQuestion := statement.Ask(in.Message.Text)
	if !isQuestion {
		return nil, nil
	}
	asked = asked.Knowing(readingsOf(in))
	notes := notesFor(asked, in)
	if answer, isGiven := nameAskedFor(asked, notes); isGiven {
		return &answer, nil
	}
	r := reader{routes: routes, question: in.Message.Text, asked: asked}
	// On a server that keeps one prompt, a request would push out the character's.
	mayAsk := !llm.Leading(ctx, routes).KeepsOnePrompt()
	switch {
	case !asked.IsOfSelf && mayAsk:
		return r.answerIfSure(ctx, notes, goesOnQuizzing(in))
	case !asked.IsOfSelf:
		return nil, nil
	case !mayAsk:
		return likeliestLines(notes), nil
	}
	answer, err := r.answer(ctx, notes)
	if err != nil {
		return likeliestLines(notes), err
	}
	return answer, nil
}

func likeliestLines(notes []note) *prompt.Answer {
	answer := &prompt.Answer{}
	for _, n := range notes[:min(len(notes), fewNotes)] {
		answer.Lines = append(answer.Lines, n.Line)
	}
	return answer
}

// nameAskedFor answers "What is my cat called?" without a model, if one cat has been introduced
// and there has been no news of it.
func nameAskedFor(asked statement.Question, notes []note) (_ prompt.Answer, isGiven bool) {
	var answers []prompt.Answer
	for _, n := range notes {
		for _, clause := range n.clauses() {
			if clause.IsChange() && asked.IsOfRelationIn(clause) {
				return prompt.Answer{}, false
			}
			if asked.AsksNameIn(clause) {
				answers = append(answers, prompt.Answer{Lines: []memory.Line{n.Line}, Words: clause.Name()})
			}
		}
	}
	if len(answers) != 1 {
		return prompt.Answer{}, false
	}
	return answers[0], true
}

// goesOnQuizzing reports whether a Japanese question follows the member's questions about
// themselves, after which 私の is left out.
func goesOnQuizzing(in Inquiry) bool {
	if !i18n.IsJapanese(in.Message.Text) {
		return false
	}
	earlier := linesOf(in.Channel, in.Window)
	for _, line := range earlier[:min(len(earlier), mostRecent)] {
		asked, isQuestion := statement.Ask(line.Text)
		if line.Who != in.Message.Author || !isQuestion {
			return false
		}
		if asked.IsOfSelf {
			return true
		}
	}
	return false
}

// answerIfSure is for a question that may as well be about the world or the character. It
// returns nil unless a note that plainly bears on the question has the answer.
func (r reader) answerIfSure(ctx context.Context, notes []note, isQuiz bool) (*prompt.Answer, error) {
	bearing := bestOf(notes)
	if !isQuiz {
		bearing = those(notes, func(n note) bool { return r.asked.Touches(statement.Read(n.withHistory())) })
	}
	found, err := r.find(ctx, bearing)
	if found != nil {
		found, err = r.followChanges(ctx, found, notes)
	}
	if err != nil || found == nil || !found.isTraced {
		return nil, err
	}
	return found.answer(), nil
}

// answer reads the best few notes first, as the model errs less among few and a slow machine
// takes long to read them all.
func (r reader) answer(ctx context.Context, notes []note) (*prompt.Answer, error) {
	best := bestOf(notes)
	found, err := r.find(ctx, best)
	if found == nil && err == nil && len(best) < len(notes) {
		found, err = r.find(ctx, notes)
	}
	if found != nil {
		found, err = r.followChanges(ctx, found, notes)
	}
	if found == nil {
		return &prompt.Answer{}, err
	}
	return found.answer(), err
}

// followChanges returns a newer answer than the one found, if later notes give one. Among
// notes that disagree, a small model takes the one that is worded most like the question.
func (r reader) followChanges(ctx context.Context, found *finding, notes []note) (*finding, error) {
	if r.asked.IsOfPast() {
		return found, nil
	}
	value := statement.Read(found.words)
	changes := those(notes, func(n note) bool {
		return n.Time.After(found.source.Time) && slices.ContainsFunc(n.clauses(), func(clause statement.Reading) bool {
			return clause.SharedWords(value) > 0 && n.IsChange() || r.asked.MayBeChangedBy(clause)
		})
	})
	newer, err := r.find(ctx, changes)
	if newer == nil {
		return found, err
	}
	return newer, nil
}
