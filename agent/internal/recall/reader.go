package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/internal/fewshot"
	"omen/agent/internal/mark"
	"omen/agent/internal/prompt"
	"omen/agent/internal/statement"
	"omen/agent/llm"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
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
	// question is the member's message, and asked is what it is about.
	question string
	asked    statement.Question
}

// finding is an answer in the model's words, and the note that it seems to come from.
type finding struct {
	words  string
	source note
	// isTraced is set if the note has some of the answer, and isCopied if it has the very words.
	isTraced, isCopied bool
	// isGuess is set for a name that may be a common noun.
	isGuess bool
}

func (f *finding) answer() *prompt.Answer {
	answer := &prompt.Answer{Lines: []memory.Line{f.source.Line}}
	switch {
	case f.isCopied:
		answer.Words = f.words
	case f.isTraced:
		answer.Clause = f.source.clauseLike(f.words)
	}
	return answer
}

// find returns nil if the notes, which are the likeliest first, do not have the answer.
func (r reader) find(ctx context.Context, notes []note) (*finding, error) {
	words, err := r.extract(ctx, notes)
	if words == "" {
		return nil, err
	}
	found := r.trace(respelt(words, notes), notes)
	isOnQuestion := r.asked.IsPlainlyOn(found.source.Reading) || found.source.replaced != ""
	if found.isCopied && isOnQuestion {
		return found, nil
	}
	return r.check(ctx, found)
}

// check returns nil if a finding's note does not bear it out. A small model would sooner take
// any word from a note than say that it has found none.
func (r reader) check(ctx context.Context, found *finding) (*finding, error) {
	verdict, err := r.ask(ctx, checkTask, func(llm.Room) string {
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
	task, layout := englishTask, englishLayout
	if i18n.IsJapanese(r.question) {
		task, layout = japaneseTask, japaneseLayout
	}
	words, err := r.ask(ctx, task, func(room llm.Room) string { return layout.write(r.question, fitting(room, notes)...) })
	words = strings.Trim(words, `"“”「」.。`)
	if isUnknown(words) {
		return "", err
	}
	return words, err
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

// respelt returns the words of a note that an answer misses by one byte, or else the answer. A small
// model writes a rare kanji byte by byte, and may copy 金沢 as 金沲.
func respelt(words string, notes []note) string {
	isCopied := slices.ContainsFunc(notes, func(n note) bool { return strings.Contains(n.Text, words) })
	if isCopied || utf8.RuneCountInString(words) < 2 {
		return words
	}
	for _, n := range notes {
		for start := range n.Text {
			if end := start + len(words); end <= len(n.Text) && differInOneKanjiByte(words, n.Text[start:end]) {
				return n.Text[start:end]
			}
		}
	}
	return words
}

// differInOneKanjiByte takes texts of one length.
func differInOneKanjiByte(a, b string) bool {
	differences := 0
	for i := range len(a) {
		if a[i] != b[i] {
			differences++
		}
	}
	isOtherKanji := func(r rune) bool { return unicode.Is(unicode.Han, r) && !strings.ContainsRune(b, r) }
	return differences == 1 && strings.ContainsFunc(a, isOtherKanji)
}

// trace puts an answer down to the note that has the most of what it adds to the question, or
// else to the likeliest note.
func (r reader) trace(words string, notes []note) *finding {
	added := lexicon.TermsOf(words)
	added.Delete(lexicon.TermsOf(r.question))
	source := notes[0]
	most := 0
	for _, n := range notes {
		if shared := added.Shared(lexicon.TermsOf(n.Text)); shared > most {
			source = n
			most = shared
		}
	}
	// A lone kanji may be the first half of a word.
	isWhole := len(lexicon.Normalize(words)) == 1 || utf8.RuneCountInString(words) > 1
	isCopied := most > 0 && isWhole && strings.Contains(lexicon.Normalize(source.Text), lexicon.Normalize(words))
	return &finding{words: words, source: source, isTraced: most > 0, isCopied: isCopied}
}
