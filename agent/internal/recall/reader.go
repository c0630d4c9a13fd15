package recall

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"omen/agent/internal/fewshot"
	"omen/agent/internal/statement"
	"omen/agent/llm"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/internal/spelling"
)

// This file asks the model about one note, or one change, at a time. A small model loses its way among several.

// These are natural logarithms of the odds of a "yes".
const (
	// longestOdds keeps a model that is sure of everything from drowning out a note's bearing.
	longestOdds = 12
	// The odds of a plain "yes" and "no", on a server that gives no others.
	oddsOfYes, oddsOfNo = 3, -7
	// oddsOfYesToChange lets a plain "yes" count with the weakest link, however often the answer has changed.
	oddsOfYesToChange = furtherChangePromise
)

// sureChance is how likely an answer's first token must be for its words to be trusted.
const sureChance = 0.8

// reader works on one question.
type reader struct {
	routes []llm.Route
	// question is what the model is asked, and asked is what it is about.
	question string
	asked    statement.Question
	// weighed has the odds of the texts that the model has seen.
	weighed map[string]float64
}

// weigh returns the logarithm of the odds that a text has the answer. A small model says "no" to half
// of the notes that do have it, but it is far less sure of that than it is of the others.
func (r reader) weigh(ctx context.Context, text string) (float64, error) {
	if odds, isWeighed := r.weighed[text]; isWeighed {
		return odds, nil
	}
	reply, err := r.askOfNote(ctx, tasksFor(r.question).weigh, text)
	if err != nil {
		return 0, err
	}
	odds := oddsIn(reply, oddsOfYes)
	r.weighed[text] = odds
	return odds, nil
}

// weighChange returns the logarithm of the odds that one answer has replaced another.
func (r reader) weighChange(ctx context.Context, old, newer *finding) (float64, error) {
	reply, err := r.ask(ctx, tasksFor(r.question).weighChange, func(length int) string {
		return change{
			question:  clip.Ends(r.question, length/2),
			earlier:   old.evidence(length / 2),
			later:     newer.evidence(length / 2),
			oldAnswer: old.words,
			newAnswer: newer.words,
		}.toWeigh()
	})
	return oddsIn(reply, oddsOfYesToChange), err
}

// oddsIn returns the logarithm of the odds that a reply is "yes". A "yes" that comes with no odds has plainYes.
func oddsIn(reply llm.Reply, plainYes float64) float64 {
	switch {
	case reply.Odds[yes]+reply.Odds[no] > 0:
		return min(max(math.Log(reply.Odds[yes]/reply.Odds[no]), -longestOdds), longestOdds)
	case strings.HasPrefix(spelling.Fold(reply.Text), yes):
		return plainYes
	}
	return oddsOfNo
}

// extract returns the words of a note that answer the question. The model is offered no way to
// decline, as it would take that even when the answer is there.
func (r reader) extract(ctx context.Context, n note) (*finding, error) {
	reply, err := r.askOfNote(ctx, tasksFor(r.question).extract, n.inContext())
	if err != nil {
		return nil, err
	}
	found := r.findingIn(reply, n)
	if found.isCopied {
		return found, nil
	}
	return cmp.Or(r.soleThingOfSort(n), found), nil
}

// extractNew returns the words of a later note that are likeliest to replace an answer.
func (r reader) extractNew(ctx context.Context, news note, old *finding) (*finding, error) {
	// Where no date is looked for, the model would take one that Omen has added for the new amount.
	text := news.undated
	if ofTime.MatchString(lexicon.Normalize(old.words)) {
		text = news.Text
	}
	reply, err := r.ask(ctx, tasksFor(r.question).extractNew, func(length int) string {
		return change{question: r.question, later: clip.To(text, length), oldAnswer: old.words}.toExtract()
	})
	if err != nil {
		return nil, err
	}
	return r.findingIn(reply, news), nil
}

// soleThingOfSort is for when the model has picked out no words. It returns nil unless a note names just
// one thing of the sort that is asked for. Such an answer is given in its clause, as only a list speaks
// for it, but its changes can be followed.
func (r reader) soleThingOfSort(n note) *finding {
	var things []*finding
	for _, word := range r.asked.Sort.ThingsIn(n.Text) {
		thing := trace(word, r.asked, n)
		if thing.isCopied && !slices.ContainsFunc(things, thing.repeats) {
			things = append(things, thing)
		}
	}
	if len(things) != 1 || r.asked.AsksName() {
		return nil
	}
	things[0].mayBeWrongWords = true
	return things[0]
}

// ofTime matches an answer that names a day, a month or a year.
var ofTime = lazyregexp.New(`day\b|\b(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)|\b20\d\d|\d(?:st|nd|rd|th)\b|[年月曜日週]`)

// findingIn holds the model's answer against the note that it has read.
func (r reader) findingIn(reply llm.Reply, n note) *finding {
	words, _, _ := strings.Cut(strings.TrimSpace(reply.Text), "\n")
	if isRefusal(words) {
		return &finding{source: n}
	}
	words = bareAnswer(words)
	found := trace(words, r.asked, n)
	// The answer must be put down to the very message, so that a reply is erased with it.
	if !found.isTraced && n.prequel != nil {
		found = trace(words, r.asked, *n.prequel)
	}
	found.mayBeWrongWords = r.asked.WantsMoreThan(found.words) || i18n.IsJapanese(n.Text) && r.mayHaveMissed(reply, words, found)
	return found
}

// mayHaveMissed is for a Japanese note. The reply is dictated, so the wrong words would be put in the member's mouth.
func (r reader) mayHaveMissed(reply llm.Reply, written string, found *finding) bool {
	isHesitant := len(reply.Odds) > 0 && slices.Max(slices.Collect(maps.Values(reply.Odds))) < sureChance
	isScrap := utf8.RuneCountInString(written) == 1 && (r.asked.AsksName() || found.words != written)
	isOtherSort := r.asked.Sort.IsNamedIn(found.source.Text) && !r.asked.Sort.IsNamedIn(found.words)
	overlooksMarked := !strings.Contains(lexicon.Normalize(found.words), r.asked.Marked(found.source.Reading))
	isOwnName := r.asked.IsSelfIntroduction(found.words, found.source.Text)
	return overlooksMarked || isOwnName || isHesitant || isScrap || isOtherSort || pointingWord.MatchString(written)
}

func (r reader) askOfNote(ctx context.Context, task fewshot.Task, text string) (llm.Reply, error) {
	return r.ask(ctx, task, func(length int) string {
		return noteAndQuestion(clip.To(text, length), r.question)
	})
}

// ask sends what write returns, which is told how many characters of notes there is room for.
func (r reader) ask(ctx context.Context, task fewshot.Task, write func(length int) string) (llm.Reply, error) {
	build := func(room llm.Room) llm.Request {
		// At two tokens to a character, the notes take a quarter of a small context.
		return task.Request(room, write(room.Context/8))
	}
	return llm.Chat{Routes: r.routes, Build: build}.Run(ctx)
}

// pointingWord matches あそこ and the like, which stand for the answer and are not it.
var pointingWord = lazyregexp.New(`^(?:[こそあ](?:れ|っち|いつ)|ここ|そこ|あそこ)$`)

// answerSentence captures the answer in 「はい、娘の名前は千尋です」, which a model may write though it is asked for a few words.
var answerSentence = lazyregexp.New(`^(?:はい、)?(?:[^、。]*[^、。ぁ-ゖ]は、?)?([^、。]+?)(?:です|でした)。?$`)

func bareAnswer(reply string) string {
	// The model may give its reasons in brackets, and those have words of the note.
	reply, _, _ = strings.Cut(reply, " (")
	return strings.Trim(answerSentence.ReplaceAllString(reply, "$1"), `"“”「」『』.。`)
}

func isRefusal(words string) bool {
	text := lexicon.Normalize(words)
	signs := []string{"unknown", "not mentioned", "not specified", "not provide", "no specific", "the note", "不明", "未知", "わかりません", "記載"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
}
