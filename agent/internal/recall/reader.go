package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"omen/agent/internal/fewshot"
	"omen/agent/internal/mark"
	"omen/agent/internal/statement"
	"omen/agent/llm"
	"omen/internal/clip"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/internal/spelling"
)

// This file has a model find an answer among notes, and check what it has found.

const (
	// noteLength and questionLength are in characters.
	noteLength     = 300
	questionLength = 400
	// noteTokens is for all the notes of one request.
	noteTokens = 1000
)

// reader works on one question.
type reader struct {
	routes []llm.Route
	// question is what the model is asked, and asked is what it is about.
	question string
	asked    statement.Question
	// told has all the notes, even those that cannot answer the question alone.
	told []note
}

// find returns nil if the notes, which are the likeliest first, do not have the answer.
func (r reader) find(ctx context.Context, notes []note) (*finding, error) {
	words, err := r.extract(ctx, notes)
	if words == "" {
		return nil, err
	}
	found := trace(withKanjiRepaired(words, notes), r.question, notes)
	isOnQuestion := r.asked.IsPlainlyOn(found.source.Reading) || found.source.replaced != ""
	if found.isCopied && (isOnQuestion || statement.HasEnded(found.words, found.source.Text)) {
		return found, nil
	}
	return r.check(ctx, found)
}

// check returns nil if a finding's note does not bear it out. A small model would sooner take
// any word from a note than say that it has found none.
func (r reader) check(ctx context.Context, found *finding) (*finding, error) {
	verdict, err := r.ask(ctx, promptsFor(r.question).check, func(llm.Room) string {
		return checkQuestion(found.source.withHistory(), r.question, found.words)
	})
	if err != nil || strings.HasPrefix(spelling.Fold(verdict), wrong) {
		return nil, err
	}
	return found, nil
}

// extract returns the model's answer, or "" if it has none.
func (r reader) extract(ctx context.Context, notes []note) (string, error) {
	if len(notes) == 0 {
		return "", nil
	}
	prompts := promptsFor(r.question)
	words, err := r.ask(ctx, prompts.extract, func(room llm.Room) string {
		return prompts.layout.write(r.question, fitting(room, notes)...)
	})
	if isUnknown(words) {
		return "", err
	}
	return bareAnswer(words), err
}

// answerSentence captures the answer in 「はい、娘の名前は千尋です」, which a model may write though it is asked for a few words.
var answerSentence = lazyregexp.New(`^(?:はい、)?(?:[^、。]*[^、。ぁ-ゖ]は、?)?([^、。]+?)(?:です|でした)。?$`)

func bareAnswer(reply string) string {
	return strings.Trim(answerSentence.ReplaceAllString(reply, "$1"), `"“”「」『』.。`)
}

// ask returns the first line of the model's reply.
func (r reader) ask(ctx context.Context, task fewshot.Task, question func(llm.Room) string) (string, error) {
	build := func(room llm.Room) llm.Request { return task.Request(room, question(room)) }
	reply, err := llm.Chat{Routes: r.routes, Build: build}.Run(ctx)
	if err != nil {
		return "", err
	}
	line, _, _ := strings.Cut(strings.TrimSpace(reply.Text), "\n")
	return line, nil
}

// fitting returns the texts of the first notes that fit. They are in order of time, so that
// they are the same for the next question, and come from the prompt cache.
func fitting(room llm.Room, notes []note) (texts []string) {
	tokens := min(noteTokens, room.Context/4)
	notes = filter(notes, func(n note) bool {
		tokens -= room.Tokens(clip.To(n.Text, noteLength))
		return tokens >= 0
	})
	slices.SortStableFunc(notes, func(a, b note) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Seq, b.Seq)) })
	for _, n := range notes {
		texts = append(texts, mark.Line(clip.To(n.Text, noteLength)))
	}
	return texts
}

func isUnknown(words string) bool {
	text := lexicon.Normalize(words)
	signs := []string{unknownInEnglish, "not mentioned", "not specified", unknownInJapanese, "未知", "わかりません", "記載", "メモに"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}
