package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"omen/agent/internal/prompt"
	"omen/agent/internal/statement"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/store"
)

// This file looks up the answer to a member's question about themselves. A small model that acts
// a part and is shown several memories mixes them up, and invents what is not among them. So
// neutral requests read the memories first, and the character is told only the outcome.

const (
	// fewNotes is how many notes a small model keeps apart.
	fewNotes = 3
	// questionsBack is how many of the latest messages may set the subject of a question.
	questionsBack = 3
)

// Inquiry is a member's message, and what has come to mind for it.
type Inquiry struct {
	Channel string
	Message store.Message
	// Character is the name of the one who is asked.
	Character string
	// Window has the conversation so far.
	Window []store.Message
	Found  memory.Recollection
}

// LookUp returns nil unless the message asks for something that its author has told, or alone
// could have. With an error it still returns the likeliest lines.
func LookUp(ctx context.Context, routes []llm.Route, in Inquiry) (*prompt.Answer, error) {
	if asksForOverview(in) {
		return overview(in), nil
	}
	asked, isQuestion := statement.Ask(in.Message.Text)
	if !isQuestion || !asked.MentionsSelf && isOfCharacter(in) {
		return nil, nil
	}
	asked = asked.Knowing(readingsOf(in))
	told := notesFor(asked, in)
	notes := answering(asked, told)
	introduced := nameAskedFor(asked, told)
	if introduced != nil && !introduced.isGuess {
		return introduced.answer(), nil
	}
	r := reader{routes: routes, question: cmp.Or(asked.Direct(), in.Message.Text), asked: asked, told: told}
	// On a server that keeps one prompt, a request would push out the character's.
	mayAsk := !llm.Leading(ctx, routes).KeepsOnePrompt()
	switch {
	case !asked.IsOfSelf && mayAsk:
		return r.answerIfSure(ctx, notes, followsQuestionOfSelf(in))
	case !asked.IsOfSelf:
		return nil, nil
	case !mayAsk:
		return likeliestLines(notes), nil
	}
	found, err := r.search(ctx, notes, introduced)
	switch {
	case err != nil:
		return likeliestLines(notes), err
	case found != nil:
		return found.answer(), nil
	case introduced != nil: // The model doubts that the word is a name, so the whole clause is passed on.
		return introduced.clauseAnswer(), nil
	case asked.AsksOwnName(): // The character has the name under which the member writes.
		return nil, nil
	}
	return &prompt.Answer{}, nil
}

// isOfCharacter recognises 「マサルの誕生日いつだっけ」, which otherwise reads as the member's own.
func isOfCharacter(in Inquiry) bool {
	_, rest, isNamed := strings.Cut(in.Message.Text, in.Character)
	rest = strings.TrimLeft(rest, "さんくちゃ")
	return in.Character != "" && isNamed && (strings.HasPrefix(rest, "の") || strings.HasPrefix(rest, "は"))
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
func nameAskedFor(asked statement.Question, notes []note) *finding {
	var names []*finding
	for _, n := range notes {
		for _, clause := range n.clauses {
			if clause.IsChange() && asked.IsOfRelationIn(clause) {
				return nil
			}
			if asked.AsksNameIn(clause) {
				name, isGuess := clause.Name()
				names = append(names, &finding{words: name, source: n, isTraced: true, isCopied: true, isGuess: isGuess})
			}
		}
	}
	if len(names) != 1 {
		return nil
	}
	return names[0]
}

// followsQuestionOfSelf reports whether a question follows the member's questions about
// themselves, after which "my" or 私の is often left out.
func followsQuestionOfSelf(in Inquiry) bool {
	earlier := linesOf(in.Channel, in.Window)
	for _, line := range earlier[:min(len(earlier), questionsBack)] {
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

// answerIfSure is for a question that may as well be about the world or the character. It returns
// nil unless a note has the answer. The more signs there are that it is the member's, the more notes are read.
func (r reader) answerIfSure(ctx context.Context, notes []note, followsOwnQuestion bool) (*prompt.Answer, error) {
	isLikelyOfSelf := r.asked.MentionsSelf || followsOwnQuestion && r.asked.IsRecalling
	mayBeOfSelf := followsOwnQuestion || r.asked.IsRecalling
	if !isLikelyOfSelf && mayBeOfSelf {
		notes = bestOf(notes)
	} else if !isLikelyOfSelf {
		notes = filter(notes, func(n note) bool { return r.asked.Touches(statement.Read(n.withHistory())) })
	}
	found, err := r.search(ctx, notes, nil)
	if err != nil || found == nil || !found.isTraced {
		return nil, err
	}
	return found.answer(), nil
}

// search returns nil if no note has the answer. It reads the best few notes first, as the model errs
// less among few and a slow machine takes long to read them all. guess may be nil.
func (r reader) search(ctx context.Context, notes []note, guess *finding) (found *finding, err error) {
	if guess != nil {
		found, err = r.check(ctx, guess)
	}
	best := bestOf(notes)
	if found == nil && err == nil {
		found, err = r.find(ctx, best)
	}
	if found == nil && err == nil && len(best) < len(notes) {
		found, err = r.find(ctx, notes)
	}
	if found == nil {
		return nil, err
	}
	return r.followChanges(ctx, found)
}

// followChanges returns a newer answer than the one found, if later notes give one. Among
// notes that disagree, a small model takes the one that is worded most like the question.
func (r reader) followChanges(ctx context.Context, found *finding) (*finding, error) {
	if r.asked.IsOfPast() {
		return found, nil
	}
	later := filter(r.told, func(n note) bool { return n.Time.After(found.source.Time) })
	value := statement.Read(found.words)
	changes := filter(later, func(n note) bool {
		mayChange := func(clause statement.Reading) bool { return r.asked.MayBeChangedBy(clause, found.source.Reading) }
		namesOldValue := n.IsChange() && n.SharedWords(value) > 0
		return namesOldValue || r.asked.MayBeAnsweredBy(n.Reading) && slices.ContainsFunc(n.clauses, mayChange)
	})
	newer, err := r.find(ctx, changes)
	if newer != nil && newer.isCopied { // An answer in the model's own words is too unsure to overrule another.
		return newer, nil
	}
	// Even if the model sees no new value, the old one is not given once it is said to have ended.
	endings := filter(later, func(n note) bool { return statement.HasEnded(found.words, n.Text) })
	if len(endings) > 0 {
		return &finding{words: found.words, source: endings[0], isTraced: true}, err
	}
	return found, err
}
