package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/prompt"
	"omen/agent/internal/statement"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/store"
)

// This file looks up the answer to a member's question about themselves. A small model that acts
// a part and is shown several memories mixes them up, and invents what is not among them. So
// neutral requests read the memories first, and the character is told only the outcome.

// questionsBack is how many of the latest messages may set the subject of a question.
const questionsBack = 3

// Inquiry is a member's message, and what has come to mind for it.
type Inquiry struct {
	Channel string
	Message store.Message
	// Character is the name of the one who is asked.
	Character string
	// Window has the conversation so far.
	Window []store.Message
	Found  memory.Recollection
	Zone   *time.Location
}

// isRecent reports whether a line is of the conversation that goes on.
func (in Inquiry) isRecent(line memory.Line) bool {
	return len(in.Window) > 0 && line.Source.Channel == in.Channel && line.Source.Last >= in.Window[0].Seq
}

// LookUp returns nil unless the message asks for something that its author has told, or alone
// could have. With an error it still returns the likeliest lines.
func LookUp(ctx context.Context, routes []llm.Route, in Inquiry) (*prompt.Answer, error) {
	if asksForOverview(in) {
		return overview(in), nil
	}
	asked, isQuestion := statement.Ask(in.Message.Text)
	if !isQuestion || !asked.NamesSelf && isOfCharacter(in) {
		return nil, nil
	}
	followsOwnQuestion := followsQuestionOfSelf(in)
	if followsOwnQuestion {
		asked = asked.AfterOwnQuestions()
	}
	asked = asked.Knowing(readingsOf(in)).Widened()
	notes := ranked(notesFor(asked, in), asked, in.Found.Meaning)
	introduced := nameAskedFor(asked, notes)
	if introduced != nil && !introduced.isGuess {
		return introduced.answer(asked), nil
	}
	r := reader{routes: routes, question: cmp.Or(asked.Direct(), in.Message.Text), asked: asked, weighed: map[string]float64{}}
	s := search{reader: r, notes: notes}
	// On a server that keeps one prompt, a request would push out the character's.
	mayUseModel := !llm.Leading(ctx, routes).KeepsOnePrompt()
	switch {
	case asked.IsOfSelf && mayUseModel:
		return s.answerOrDeny(ctx, in, introduced)
	case asked.IsOfSelf:
		return likeliestLines(s.stillHolding()), nil
	case mayUseModel:
		return s.answerIfSure(ctx, followsOwnQuestion)
	}
	return nil, nil
}

// answerOrDeny is for a question that only the member can have answered. introduced is a guess
// at a name that is asked for, or nil.
func (s search) answerOrDeny(ctx context.Context, in Inquiry, introduced *finding) (*prompt.Answer, error) {
	found, err := s.find(ctx, s.likeliest(manyNotes), leastPromise)
	switch {
	case err != nil:
		return likeliestLines(s.stillHolding()), err
	case introduced != nil && (found == nil || found.isHint() || found.overlooks(introduced)):
		return introduced.clauseAnswer(s.asked), nil
	case found != nil && !found.isHint():
		return found.answer(s.asked), nil
	case s.asked.AsksOwnName(): // The character has the name under which the member writes.
		return nil, nil
	case !s.asked.NamesSelf && othersHaveSpokenOf(s.asked, in):
		return nil, nil
	case found != nil && !found.source.isPainful():
		return found.answer(s.asked), nil
	}
	return &prompt.Answer{Outcome: prompt.Untold}, nil
}

// othersHaveSpokenOf reports whether another member may have told the answer, as with 「合言葉は何だっけ」.
func othersHaveSpokenOf(asked statement.Question, in Inquiry) bool {
	lines := slices.Concat(in.Found.Lines, in.Found.Facts, linesOf(in.Channel, in.Window))
	return slices.ContainsFunc(lines, func(line memory.Line) bool {
		if line.Kind == memory.Replied || line.Kind == memory.Summarised || line.Who == in.Message.Author {
			return false
		}
		told := statement.Join(statement.Parts(clip.To(line.Text, messageLength))...)
		return asked.Touches(statement.Read(told))
	})
}

// answerIfSure is for a question that may as well be about the world or the character. It returns
// nil unless a note has the answer. The more signs there are that it is the member's, the more readily one is taken.
func (s search) answerIfSure(ctx context.Context, followsOwnQuestion bool) (*prompt.Answer, error) {
	notes := s.likeliest(someNotes)
	needed := float64(fairPromise)
	isInQuiz := followsOwnQuestion && s.asked.MayBeOfSelf
	switch {
	case isInQuiz:
		notes = s.likeliest(manyNotes)
		needed = leastPromise
	case !followsOwnQuestion && !s.asked.MayBeOfSelf:
		notes = filter(notes, func(n note) bool { return s.asked.Touches(n.Reading) })
	}
	found, err := s.find(ctx, notes, needed)
	if err != nil || found == nil {
		return nil, err
	}
	if found.isHint() && !(isInQuiz && s.asked.Touches(found.source.Reading)) {
		return nil, nil
	}
	return found.answer(s.asked), nil
}

// isOfCharacter recognises 「マサルの誕生日いつだっけ」, which otherwise reads as the member's own.
func isOfCharacter(in Inquiry) bool {
	_, rest, isNamed := strings.Cut(in.Message.Text, in.Character)
	rest = strings.TrimLeft(rest, "さんくちゃ")
	return in.Character != "" && isNamed && (strings.HasPrefix(rest, "の") || strings.HasPrefix(rest, "は"))
}

func likeliestLines(notes []note) *prompt.Answer {
	if len(notes) == 0 {
		return &prompt.Answer{Outcome: prompt.Untold}
	}
	answer := &prompt.Answer{Outcome: prompt.Unread}
	for _, n := range notes[:min(len(notes), fewNotes)] {
		answer.Lines = append(answer.Lines, n.Line)
	}
	return answer
}

// stillHolding is for when no model can follow the changes. It cuts each note down to its
// facts, and leaves out one that has none if later news may have changed it.
func (s search) stillHolding() (holding []note) {
	for _, n := range s.likeliest(manyNotes) {
		if n.fit != statement.Close {
			continue
		}
		mayChangeIt := func(other note) bool {
			return other.Time.After(n.Time) && other.verdictOn(n.Reading) != statement.Unrelated
		}
		if n.facts != nil {
			n.Text = statement.Join(n.facts...)
		} else if slices.ContainsFunc(s.notes, mayChangeIt) {
			continue
		}
		holding = append(holding, n)
	}
	return holding
}

// nameAskedFor answers "What is my cat called?" without a model, if one cat has been introduced
// and there has been no news of it. After news of a relative, their name is still a good guess.
func nameAskedFor(asked statement.Question, notes []note) *finding {
	var names []*finding
	hasNews := false
	for _, n := range notes {
		for _, clause := range n.clauses {
			hasNews = hasNews || clause.IsChange() && asked.IsOfRelationIn(clause.Reading)
			if asked.AsksNameIn(clause.Reading) {
				name, isGuess := clause.Name()
				names = append(names, &finding{words: name, source: n, isTraced: true, isCopied: true, isGuess: isGuess})
			}
		}
	}
	if len(names) != 1 || hasNews && !asked.AsksOfFamily() {
		return nil
	}
	names[0].isGuess = names[0].isGuess || hasNews
	return names[0]
}

// followsQuestionOfSelf reports whether a question closely follows the member's questions about
// themselves, after which "my" or 私の is often left out.
func followsQuestionOfSelf(in Inquiry) bool {
	earlier := linesOf(in.Channel, in.Window)
	for _, line := range earlier[:min(len(earlier), questionsBack)] {
		if line.Who != in.Message.Author {
			return false
		}
		if statement.AsksOfSelf(line.Text) {
			return true
		}
	}
	return false
}
