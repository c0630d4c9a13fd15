package agent

import (
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// This file tests look-ups in which a question and its answer are worded far apart.

func TestSomeoneWhoIsCalledOtherwiseNeedsTheModelsYes(t *testing.T) {
	r := rigTold(t, "the little one is called Odile and I adore her")
	r.reads(map[string]float64{"Odile": 2})
	testkit.Contains(t, r.cueFor("What is my daughter called?"), "may be “Odile”")
	r.reads(map[string]float64{"Odile": -1})
	testkit.Contains(t, r.cueFor("What is my daughter called?"), "has not told you that")
}

func TestAQuestionOnSomeoneByNameIsNotAnsweredWithTheMembersLife(t *testing.T) {
	r := rigTold(t, "my daughter and her Ilse came round", "I work in a quarry")
	r.reads(map[string]float64{"quarry": 2})
	testkit.Contains(t, r.cueFor("What does Ilse do for work?"), "make no guess")
	testkit.Lacks(t, r.model.Latest().Last().Content, "quarry")
}

func TestADislikeIsNotAnsweredWithAnyThingOfTheSort(t *testing.T) {
	r := rigTold(t, "昨日はカレーを作った", "ホヤは無理。見るのもいや")
	r.reads(map[string]float64{"カレー": -2, "ホヤ": -3})
	testkit.Contains(t, r.cueFor("私の苦手な食べ物は何だっけ？"), "答えは「ホヤ」")
}

func TestTheWordThatJapaneseSinglesOutIsNotLeftOut(t *testing.T) {
	r := rigTold(t, "早起きは平気なのに残業だけは無理")
	r.reads(map[string]float64{"早起き": 2})
	testkit.Contains(t, r.cueFor("私が苦手なことは何だっけ？"), "答えは「早起きは平気なのに残業だけは無理」")
}

func TestAJapaneseAnswerKeepsTheNounsThatLeadUpToIt(t *testing.T) {
	for _, c := range []struct{ told, question, copied, want string }{
		{"父はタクシー運転手をしてる", "父の仕事は何だっけ？", "運転手", "「タクシー運転手」"},
		{"発表会は十一月三日です", "私の発表会はいつだっけ？", "三日", "「十一月三日」"},
		{"オレ看護師なんだ", "私の仕事は何だっけ？", "看護師", "「看護師」"},
		{"父は、あの人消防士だから忙しい", "父の仕事は何だっけ？", "消防士", "「消防士」"},
	} {
		r := rigTold(t, c.told)
		r.reads(map[string]float64{c.copied: 3})
		testkit.Contains(t, r.cueFor(c.question), "答えは"+c.want)
	}
}

func TestAnAmountIsFoundByItsUnit(t *testing.T) {
	r := rigTold(t, "六十八歳で陶芸を始めた")
	r.reads(map[string]float64{"六十八歳": -6.5})
	testkit.Contains(t, r.cueFor("私は何歳だっけ？"), "答えは「六十八歳」")
}

func TestANewAmountNeedsNoWordForAChange(t *testing.T) {
	r := rigTold(t, "my bowling average is 140", "bowling average 165, not bad at all")
	r.reads(map[string]float64{"140": 4, "165": -3})
	testkit.Contains(t, r.cueFor("What is my bowling average?"), "“165”")
}

func TestNewsThatNamesTheOldAnswerFirstIsReadAgain(t *testing.T) {
	r := rigTold(t, "I am reading Emma", "I finished Emma, on to Kidnapped now")
	r.reads(map[string]float64{"Emma": 4, "Kidnapped": 1})
	testkit.Contains(t, r.cueFor("What book am I reading?"), "“Kidnapped”")
}

func TestAPlainReplacementNeedsLittleFromTheModel(t *testing.T) {
	r := rigTold(t, "社員旅行の行き先は鳥羽", "社員旅行の行き先はヌメアに変更になった")
	r.reads(map[string]float64{"鳥羽": 3, "ヌメア": -6.5})
	testkit.Contains(t, r.cueFor("私の社員旅行の行き先はどこだっけ？"), "答えは「ヌメア」")
}

func TestLaterTalkThatOnlyLooksLikeAChangeLeavesTheAnswer(t *testing.T) {
	for _, c := range []struct {
		told, later, question, answer, mistake string
		odds                                   float64
	}{
		{"my sister lives in York", "I moved to Leeds", "Where does my sister live?", "York", "Leeds", -1},
		{"妹は札幌に住んでる", "私は福岡に引っ越した", "私の妹はどこに住んでるっけ？", "札幌", "福岡", -1},
		{"my rent is 900", "paid my rent 3 days late", "How much is my rent?", "900", "3 days", -4},
		{"my favourite book is Emma", "I reread Emma again, and then cooked risotto", "What is my favourite book?", "Emma", "risotto", -1},
		{"大学で化学を専攻してた", "最近は簿記の勉強を始めた", "私は大学で何を勉強してたっけ？", "化学", "簿記", -2},
	} {
		r := rigTold(t, c.told, c.later)
		r.reads(map[string]float64{c.answer: 5, c.mistake: c.odds})
		cue := r.cueFor(c.question)
		testkit.Contains(t, cue, c.answer)
		testkit.Lacks(t, cue, c.mistake)
	}
}

func TestAThingOfTheRightKindIsNotAlwaysTheAnswer(t *testing.T) {
	for _, c := range []struct {
		told, question, mistake string
		odds                    float64
	}{
		{"I live in Leeds", "Where does my sister live?", "Leeds", 1},
		{"I turned 30 on a beach", "When is my birthday?", "30", -1},
		{"昨日ランチに900円使った", "私の家賃はいくらだっけ？", "900円", -6},
		{"40歳までに家を買いたい", "私は何歳だっけ？", "40歳", -8},
		{"私は看護師として働いてる", "田中さんの仕事は何だっけ？", "看護師", 2},
	} {
		r := rigTold(t, c.told)
		r.reads(map[string]float64{c.mistake: c.odds})
		testkit.Lacks(t, r.cueFor(c.question), "“"+c.mistake, "答えは「")
	}
}

func TestAWordBeforeJobIsNotAlwaysAPerson(t *testing.T) {
	r := rigTold(t, "看護師として働いてる")
	r.reads(map[string]float64{"看護師": 5})
	testkit.Contains(t, r.cueFor("私の普段の仕事は何だっけ？"), "答えは「看護師」")
}

func TestTheDictatedLineIsNotRecitedAfterTheAnswer(t *testing.T) {
	const ownWords = "神戸に住んでると言っていました。"
	r := rigTold(t, "私は神戸に住んでる")
	r.model.Answer(func(req fake.Request) fake.Answer {
		switch {
		case isWeighing(req):
			return fake.Say("yes")
		case isExtraction(req):
			return fake.Say("神戸")
		}
		return fake.Say(ownWords + "「Akiさんは神戸って言ってたね」。")
	})
	testkit.Equal(t, r.say(hall, "Aki", "私はどこに住んでるっけ？"), ownWords)
}
