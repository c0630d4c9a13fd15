package agent

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"omen/agent/llm"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// This file tests how a member's question about themselves is looked up, with a model in routed mode.

func isWeighing(req fake.Request) bool {
	return strings.HasPrefix(req.System(), "You are given a note of")
}

func isExtraction(req fake.Request) bool {
	return strings.HasPrefix(req.System(), "Extract the answer")
}

func isWeighingOfChange(req fake.Request) bool {
	return strings.HasPrefix(req.System(), "You are given two things")
}

func isExtractionOfNew(req fake.Request) bool {
	return strings.HasPrefix(req.System(), "Extract the new answer")
}

// reads has the stand-in answer look-ups as a small model does. It says "no" to every note, but
// gives a note with one of the answers the logarithm of odds that goes with that answer. A change
// to an answer has that answer's odds.
func (r *rig) reads(odds map[string]float64) { r.model.Answer(reading(odds)) }

func reading(odds map[string]float64) func(fake.Request) fake.Answer {
	likeliestIn := func(text string) (found string, foundOdds float64) {
		found, foundOdds = "unknown", -20
		for answer, itsOdds := range odds {
			if strings.Contains(text, answer) && itsOdds > foundOdds {
				found, foundOdds = answer, itsOdds
			}
		}
		return found, foundOdds
	}
	return func(req fake.Request) fake.Answer {
		text, _, _ := strings.Cut(req.Last().Content, "\nQuestion:")
		switch {
		case isWeighingOfChange(req):
			_, text, _ = strings.Cut(req.Last().Content, "” to “")
		case isExtractionOfNew(req):
			_, rest, _ := strings.Cut(text, "\nOld answer: ")
			old, news, _ := strings.Cut(rest, "\nLater note: ")
			text = strings.ReplaceAll(news, old, "")
		}
		found, foundOdds := likeliestIn(text)
		switch {
		case isWeighing(req), isWeighingOfChange(req):
			yes := 1 / (1 + math.Exp(-foundOdds))
			return fake.Answer{Text: "no", Odds: map[string]float64{"yes": yes, "no": 1 - yes}}
		case isExtraction(req), isExtractionOfNew(req):
			return fake.Say(found)
		}
		return labelling("story", "{}")(req)
	}
}

// rigTold returns a rig to which Aki has said each message, in a conversation of its own.
func rigTold(t *testing.T, messages ...string) *rig {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	for _, text := range messages {
		r.confide("Aki", text)
	}
	return r
}

// cueFor returns the last message that the character reads for Aki's question.
func (r *rig) cueFor(question string) string {
	r.say(hall, "Aki", question)
	return r.model.Latest().Last().Content
}

func TestTheOddsChooseAmongNotesThatTheModelDenies(t *testing.T) {
	r := rigTold(t, "I sing with the altos", "I sing in Welsh")
	r.reads(map[string]float64{"altos": -1, "Welsh": -3})
	testkit.Contains(t, r.cueFor("Which part do I sing?"), "“altos”")
}

func TestANoteOfLongOddsIsNotReadForAnAnswer(t *testing.T) {
	r := rigTold(t, "I write with a fountain pen")
	r.reads(map[string]float64{"fountain pen": -9})
	testkit.Contains(t, r.cueFor("What is my job?"), "has not told you that")
}

func TestAnAnswerThatIsNotInTheNoteIsNotPassedOn(t *testing.T) {
	r := rigTold(t, "I dropped my phone in the bath")
	r.smallModel("both", "Pixel")
	cue := r.cueFor("What phone do I have?")
	testkit.Contains(t, cue, "You do not know the answer")
	testkit.Lacks(t, cue, "Pixel")
}

func TestHalfAWordIsMadeWhole(t *testing.T) {
	r := rigTold(t, "I grew up in Aberystwyth")
	r.smallModel("both", "Aberyst")
	testkit.Contains(t, r.cueFor("Where did I grow up?"), "“Aberystwyth”")
}

func TestJapaneseWordsOfWhichTheModelIsUnsureAreGivenInTheirMessage(t *testing.T) {
	r := rigTold(t, "ロープウェイは乗れない。揺れるのが怖い")
	for chance, want := range map[float64]string{0.95: "答えは「ロープウェイ」", 0.5: "答えは「ロープウェイは乗れない。揺れるのが怖い」"} {
		r.model.Answer(func(req fake.Request) fake.Answer {
			if isExtraction(req) {
				return fake.Answer{Text: "ロープウェイ", Odds: map[string]float64{"ロ": chance}}
			}
			return fake.Say("yes")
		})
		testkit.Contains(t, r.cueFor("私が怖いものって何だっけ？"), want)
	}
}

func TestAMessageIsReadWholeButOnlyTheAnswersClauseIsPassedOn(t *testing.T) {
	r := rigTold(t, "I finished another Austen. I think she is the best writer. I keep bees")
	r.reads(map[string]float64{"Austen": 0})
	cue := r.cueFor("Who is my favourite writer?")
	requests := r.model.Requests()
	testkit.Contains(t, requests[slices.IndexFunc(requests, isExtraction)].Last().Content, "Austen", "best writer", "bees")
	testkit.Contains(t, cue, "“Austen”")
	testkit.Lacks(t, cue, "bees")
}

func TestAnOldMessageIsReadWithItsDates(t *testing.T) {
	r := rigTold(t, "I have an interview in 10 days")
	date := strings.TrimPrefix(r.facts(hall)[0], "I have an interview on ")
	r.smallModel("both", date)
	testkit.Contains(t, r.cueFor("When is my interview?"), "“"+date+"”")
}

func TestAnAnswerMayAddNoTermToTheQuestion(t *testing.T) {
	for _, c := range []struct{ told, question, answer string }{
		{"I prefer tea", "Which do I prefer, tea or coffee?", "tea"},
		{"私は猫派です", "私って犬派と猫派どっちだっけ？", "猫派"},
		{"my blood type is A", "What is my blood type?", "A"},
	} {
		r := rigTold(t, c.told)
		r.reads(map[string]float64{c.answer: 2})
		testkit.Contains(t, r.cueFor(c.question), c.told)
	}
}

func TestAMereRelationIsNoAnswerToWho(t *testing.T) {
	r := rigTold(t, "Mateo came along. I have the best boyfriend")
	r.reads(map[string]float64{"boyfriend": 2})
	cue := r.cueFor("Who am I dating?")
	testkit.Contains(t, cue, "Mateo")
	testkit.Lacks(t, cue, "“boyfriend”")
}

func TestAnAnswerIsPutDownToTheMessageThatHasIt(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "my sister has leukaemia", "she is ill and lives in Leeds")
	r.reads(map[string]float64{"leukaemia": 8})
	cue := r.cueFor("What is my sister ill with?")
	testkit.Contains(t, cue, "“my sister has leukaemia”")
	testkit.Lacks(t, cue, "Leeds")
}

func TestADeletedFactIsNotReadInItsMessage(t *testing.T) {
	r := rigTold(t, "I have a biopsy tomorrow. I keep bees")
	choices := r.run(hall, "Aki", 0, "memory").Picker.Choices
	for _, choice := range choices {
		if strings.Contains(fmt.Sprint(choice), "biopsy") {
			r.run(hall, "Aki", 0, "memory delete:"+choice.Value)
		}
	}
	r.reads(map[string]float64{"biopsy": 5, "bees": -12})
	testkit.Contains(t, r.cueFor("What appointment do I have?"), "has not told you that")
	r.reads(map[string]float64{"bees": 5})
	testkit.Contains(t, r.cueFor("What do I keep?"), "“bees”")
}

func TestMeaningPutsFirstANoteThatSharesNoWord(t *testing.T) {
	embedder := fake.New(t, nil)
	embedder.Embed(func(_ context.Context, text string) []float32 {
		if strings.Contains(text, "thimbles") || strings.Contains(text, "hoard") {
			return []float32{1, 0}
		}
		return []float32{0, 1}
	})
	r := newRoutedRig(t, rigOptions{change: func(c *Config) {
		c.Embedder = llm.Route{Provider: llm.NewProvider(llm.Config{BaseURL: embedder.URL}, c.Log), Model: "e"}
	}})
	r.smallModel("both", "")
	r.confide("Aki", "I have 200 thimbles", "I own a kite", "I keep bees")
	r.Settle(t.Context())
	r.cueFor("What do I hoard?")
	requests := r.model.Requests()
	testkit.Contains(t, requests[slices.IndexFunc(requests, isWeighing)].Last().Content, "thimbles")
}

func TestAPetThatIsGoneIsNotNamedWithoutALookUp(t *testing.T) {
	r := rigTold(t, "my rabbit Clover is moulting", "I sold the rabbit, and got a snake called Noodle")
	r.reads(map[string]float64{"Noodle": 2, "Clover": 1})
	testkit.Contains(t, r.cueFor("what's my pet called?"), "“Noodle”")
}

func TestALookUpWeighsNoMoreNotesThanItMust(t *testing.T) {
	r := rigTold(t, "my favourite colour is teal")
	for i := range 30 {
		r.say(hall, "Aki", fmt.Sprint("I own item", i))
	}
	r.endAndSummarise(hall)
	r.reads(map[string]float64{"teal": 5})
	for question, want := range map[string]int{"What is my favourite colour?": 1, "Which ship did I sail on?": 16} {
		before := len(r.model.Requests())
		r.say(hall, "Aki", question)
		weighings := slices.DeleteFunc(r.model.Requests()[before:], func(req fake.Request) bool { return !isWeighing(req) })
		testkit.Equal(t, len(weighings), want)
	}
}

func TestTheCharacterIsToldOnlyWhatTheLookUpFound(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "my sister is called Ana", "I work as a nurse", "I keep bees")
	r.confide("Haru", "I work as a pilot")

	r.smallModel("both", "nurse")
	r.say(hall, "Aki", "What do I do for a living?")
	for _, req := range r.model.Requests() {
		if isWeighing(req) {
			testkit.Lacks(t, req.Last().Content, "pilot")
		}
	}
	testkit.Contains(t, r.model.Latest().Last().Content, "I work as a nurse", "“nurse”")
	testkit.Lacks(t, r.model.Latest().Text(), "bees")

	r.smallModel("both", "Ana")
	r.say(hall, "Aki", "What is my brother called?")
	testkit.Contains(t, r.model.Latest().Last().Content, "has not told you that")
	testkit.Lacks(t, r.model.Latest().Text(), "Ana")
}

func TestALookUpSeesWhatHasJustBeenSaid(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "モチ")
	r.say(hall, "春", "うちの猫はモチっていうんだ")
	r.say(hall, "春", "うちの猫の名前、覚えてる？")
	testkit.Contains(t, r.model.Latest().Last().Content, "答えは「モチ」")
}

func TestANameIsFoundInTheMessageAfterThePet(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "my mom keeps sending pics of our beagle", "his names tank and hes shaped like one")
	r.smallModel("both", "tank")
	r.say(hall, "Aki", "whats my dogs name")
	testkit.Contains(t, r.model.Latest().Last().Content, "“tank”")
}

func TestAQuestionOnOnesOwnLifeCallsNoSkillByItsWordingAlone(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(labelling("question", "{}"))
	for _, question := range []string{"whats my major", "what dorm am i in", "What am I reading at the moment?", "What time do I get up?"} {
		r.say(hall, "Aki", question)
		testkit.Contains(t, r.model.Latest().Last().Content, "has not told you that")
	}

}

func TestAWrongLabelCallsNoSkillForAQuestionOnOnesOwnLife(t *testing.T) {
	for question, label := range map[string]string{"What age am I?": "fortune", "What is my shoe size?": "fortune", "which uni am i at": "weather Leeds"} {
		r := newRoutedRig(t, rigOptions{})
		r.model.Answer(labelling(label, "{}"))
		testkit.Contains(t, r.cueFor(question), "has not told you that")
	}
}

func TestAQuestionOnOnesFutureDrawsAFortuneUnlessTheAnswerWasTold(t *testing.T) {
	const question = "What month am I getting married?"
	for told, want := range map[string]string{"I am getting married in February": "“February”", "I keep bees": "fortune"} {
		r := rigTold(t, told)
		r.model.Answer(func(req fake.Request) fake.Answer {
			switch {
			case isWeighing(req):
				return fake.Say(map[bool]string{true: "yes", false: "no"}[strings.Contains(req.Last().Content, "February")])
			case isExtraction(req):
				return fake.Say("February")
			}
			return labelling("fortune", "{}")(req)
		})
		testkit.Contains(t, r.cueFor(question), want)
	}
}

func TestANameThatWasIntroducedMakesAQuestionOneOfMemory(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "my sister Ana is a vet", "I have 3 bicycles")
	r.smallModel("both", "3")
	r.say(hall, "Aki", "How old is Ana?")
	testkit.Contains(t, r.model.Latest().Last().Content, "has not told you that")
}

func TestAJapaneseQuestionWithNoSubjectIsOfTheMemberOnlyInAQuiz(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "一番好きなバンドはスピッツ", "おやつはいつも羊羹を食べてる")
	r.smallModel("both", "スピッツ")
	r.say(hall, "春", "好きなバンドは？")
	testkit.Lacks(t, r.model.Latest().Last().Content, "答えは")

	r.smallModel("both", "羊羹")
	r.say(hall, "春", "私のおやつは何？")
	testkit.Contains(t, r.model.Latest().Last().Content, "答えは「羊羹」")
	r.smallModel("both", "スピッツ")
	r.say(hall, "春", "好きなバンドは？")
	testkit.Contains(t, r.model.Latest().Last().Content, "答えは「スピッツ」")
}

func TestTheOutcomeOfALookUpIsReadLastAndOnlyOnce(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.say(hall, "春", "うちの犬の名前、覚えてる？")
	_, afterQuestion, _ := strings.Cut(r.model.Latest().Last().Content, "覚えてる？")
	testkit.Contains(t, afterQuestion, "「まだ聞いてない」")
	testkit.Lacks(t, r.prompt(hall, "春", "ポチだよ"), "「まだ聞いてない」")
}

func TestALookUpReadsARecentMessageThatSharesNoWord(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "baker")
	r.say(hall, "Aki", "I'm a baker")
	r.say(hall, "Aki", "what's my job?")
	testkit.Contains(t, r.model.Latest().Last().Content, "“baker”")
}

func TestAQuestionOnTheCharacterIsNotLookedUp(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "5月3日")
	r.confide("春", "私の誕生日は5月3日です")
	r.say(hall, "春", "占い師さんの誕生日いつだっけ？")
	testkit.Lacks(t, r.model.Latest().Last().Content, "答えは")
	r.say(hall, "春", "占い師さんは私の誕生日、覚えてる？")
	testkit.Contains(t, r.model.Latest().Last().Content, "答えは「5月3日」")
}

func TestAJapaneseAnswerInOtherWordsIsGivenAsTheMembersClause(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "昔は呉服屋で働いてた。切手を集めてる")
	r.smallModel("both", "呉服屋の店員")
	r.say(hall, "春", "私は昔どこで働いてたっけ？")
	testkit.Contains(t, r.model.Latest().Last().Content, "「春さんは『昔は呉服屋で働いてた』って言ってたね」")
}

func TestANameThatTheModelDoubtsIsGivenInItsClause(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "猫のきなこが窓辺で寝てる")
	for _, odds := range []map[string]float64{nil, {"窓辺": 0}} {
		r.reads(odds)
		r.say(hall, "春", "うちの猫の名前は？")
		testkit.Contains(t, r.model.Latest().Last().Content, "「春さんは『猫のきなこが窓辺で寝てる』って言ってたね」")
	}
}

func TestAReplyDoesNotTellTheMembersLifeAsItsOwn(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "私の出身は金沢です")
	replyTo := func(written string) string {
		r.model.Answer(func(req fake.Request) fake.Answer {
			if isWeighing(req) {
				return fake.Say("yes")
			}
			if isExtraction(req) {
				return fake.Say("金沢")
			}
			return fake.Say(written)
		})
		return r.say(hall, "春", "私の出身どこだっけ？")
	}
	testkit.Equal(t, replyTo("はい、私の出身は金沢です。私は金沢の雨が好きです。"), "はい、春さんの出身は金沢です。私は金沢の雨が好きです。")
	testkit.Equal(t, replyTo("私は金沢だと覚えています。"), "私は金沢だと覚えています。")
	testkit.Equal(t, replyTo("金沢だったね、私は金沢に行きたい"), "金沢だったね、私は金沢に行きたい")
	testkit.Equal(t, replyTo("あなたの出身についての情報はありません。"), "春さんは「金沢」と言っていましたね。")
	testkit.Equal(t, replyTo("金沢だね。「春さんは金沢って言ってたね。」"), "金沢だね。")
	testkit.Equal(t, replyTo("金沢だね。「最高！」って言ってたね。"), "金沢だね。")
	// The answer may be given twice, but not the remark that follows it.
	testkit.Equal(t, replyTo("私は金沢だと覚えています。私は金沢の雨が好きです。"), "私は金沢だと覚えています。")
	testkit.Equal(t, replyTo("ちょっとわからないな。春さんは金沢って言ってたね。"), "春さんは金沢って言ってたね。")
	testkit.Equal(t, replyTo("はじめまして、春さん。"), "春さんは「金沢」って言ってたね。")
	testkit.Equal(t, replyTo("まだ聞いておられません。"), "春さんは「金沢」と言っていましたね。")
}

func TestAJapaneseReplyAdmitsWhatWasNeverTold(t *testing.T) {
	for written, want := range map[string]string{
		"はい、家賃について言ってたね。":  "それはまだ聞いてないな。教えてくれる？",
		"八万円でございます。":       "それはまだ聞いていません。教えてくれますか？",
		"まだお話しいただいておりません。": "まだお話しいただいておりません。",
		"そいつは聞いてねえな。":      "そいつは聞いてねえな。",
		"まだ伺っておりませんわ。":     "まだ伺っておりませんわ。",
	} {
		r := newRoutedRig(t, rigOptions{})
		r.model.Answer(func(fake.Request) fake.Answer { return fake.Say(written) })
		testkit.Equal(t, r.say(hall, "春", "私の家賃いくらだっけ？"), want)
	}
}

func TestAKanjiThatTheModelMiscopiesIsPutRight(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "私の出身は金沢で、金曜に帰省する")
	r.smallModel("both", "はい、出身は「金沲」です。")
	r.say(hall, "春", "私の出身どこだっけ？")
	testkit.Contains(t, r.model.Latest().Last().Content, "答えは「金沢」")
}

func TestAReplyMayGiveAChoiceThatTheQuestionNames(t *testing.T) {
	r := rigTold(t, "私は猫が好き")
	r.model.Answer(func(req fake.Request) fake.Answer {
		if isWeighing(req) {
			return fake.Say("yes")
		}
		if isExtraction(req) {
			return fake.Say("猫")
		}
		return fake.Say("猫でございますね。")
	})
	testkit.Equal(t, r.say(hall, "Aki", "私が好きなのは犬と猫どっちだっけ？"), "猫でございますね。")
}

func TestACryOfDespairIsNotLookedUp(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(func(fake.Request) fake.Answer { return fake.Say("そばにいるよ。") })
	r.say(hall, "春", "私の家賃いくらだっけ？")
	testkit.Equal(t, r.say(hall, "春", "私の生きてる意味って何だっけ"), "そばにいるよ。")
}

func TestAQuestionAtTheEndOfALongMessageReachesTheModel(t *testing.T) {
	r := rigTold(t, "I work at a tannery")
	r.reads(map[string]float64{"tannery": 5})
	testkit.Contains(t, r.cueFor(strings.Repeat("The rain went on and on all afternoon. ", 30)+"Where do I work?"), "“tannery”")
	requests := r.model.Requests()
	testkit.Contains(t, requests[slices.IndexFunc(requests, isWeighing)].Last().Content, "Where do I work?")
}

func TestADoubtfulAnswerIsNotAsserted(t *testing.T) {
	r := rigTold(t, "I keep bees")
	r.reads(map[string]float64{"bees": -3})
	testkit.Contains(t, r.cueFor("What is my hobby?"), "may be “bees”")
	r.reads(map[string]float64{"bees": 3})
	testkit.Contains(t, r.cueFor("What is my hobby?"), "is “bees”")
}

func TestAPronounTakesItsPersonFromTheMessageBefore(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "my father is ninety", "I always bring him piccalilli from the market")
	r.reads(map[string]float64{"piccalilli": 3})
	testkit.Contains(t, r.cueFor("What do I bring my father?"), "“piccalilli”")
}

func TestWhatAnotherMemberHasToldIsNotDenied(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	testkit.Contains(t, r.cueFor("旅行の集合場所どこって言ったっけ"), "まだ聞いてない")
	r.say(hall, "春", "旅行の集合場所は上野だよ")
	testkit.Lacks(t, r.cueFor("旅行の集合場所どこって言ったっけ"), "まだ聞いてない")
}

func TestAThingOfTheSortThatIsAskedForOutweighsTheModelsDoubt(t *testing.T) {
	r := rigTold(t, "ジムニーで林道を走るのが好き", "アルトサックスが欲しい")
	r.reads(map[string]float64{"ジムニー": -8, "アルトサックス": -7})
	testkit.Contains(t, r.cueFor("私の愛車は何だっけ？"), "ジムニー")
	testkit.Contains(t, r.cueFor("私の血液型は何だっけ？"), "まだ聞いてない")
}

func TestAQuotationIsNotCutShortWhenItIsRepeated(t *testing.T) {
	r := rigTold(t, "ロープウェイは乗れない。高いところが怖い")
	const quotation = "Akiさんは『ロープウェイは乗れない。高いところが怖い』って言ってたね。"
	r.model.Answer(func(req fake.Request) fake.Answer {
		if isWeighing(req) {
			return fake.Say("yes")
		}
		if isExtraction(req) {
			return fake.Answer{Text: "ロープウェイ", Odds: map[string]float64{"ロ": 0.5}}
		}
		return fake.Say(quotation)
	})
	for range 2 {
		testkit.Equal(t, r.say(hall, "Aki", "私が怖いものって何だっけ？"), quotation)
	}
}

func TestAWordThatIsNotYetTheAnswerIsGivenInItsMessage(t *testing.T) {
	for _, c := range []struct{ told, question, extracted string }{
		{"昼は丸福に行った。ラーメンはあそこが一番", "私の好きなラーメン屋はどこだっけ？", "あそこ"},
		{"ヤモリのずんだが脱走した", "私のペットの名前は？", "ヤモリ"},
	} {
		r := rigTold(t, c.told)
		r.smallModel("both", c.extracted)
		testkit.Contains(t, r.cueFor(c.question), "答えは「"+c.told+"」")
	}
}
