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
	r.reads(map[string]float64{"カレー": -1, "ホヤ": -2})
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
	for _, line := range []string{"「Akiさんは神戸って言ってたね」。", "『Akiさんは神戸って言ってたね』と言っていました。", "Akiさんは神戸って言ってたね。"} {
		r := rigTold(t, "私は神戸に住んでる")
		r.findsAndReplies("神戸", ownWords+line)
		testkit.Equal(t, r.say(hall, "Aki", "私はどこに住んでるっけ？"), ownWords)
	}
}

func TestARelationsJobIsNotGivenAsTheMembers(t *testing.T) {
	r := rigTold(t, "姉は美容師")
	r.findsAndReplies("美容師", "Akiさんは美容師です。")
	testkit.Equal(t, r.say(hall, "Aki", "私の姉の仕事は何だっけ？"), "Akiさんは「美容師」と言っていましたね。")
}

func TestTheWayToWorkIsNotAnsweredWithTheJob(t *testing.T) {
	r := rigTold(t, "仕事は歯科衛生士", "職場には自転車で通ってる")
	r.reads(map[string]float64{"歯科衛生士": -2, "自転車": -2})
	testkit.Contains(t, r.cueFor("私は職場まで何で通ってるっけ？"), "答えは「自転車」")
}

func TestASumIsNotAnsweredFromAMessageWithNoNumber(t *testing.T) {
	r := rigTold(t, "バイトはパン屋でしてる")
	r.reads(map[string]float64{"パン屋": -1})
	testkit.Contains(t, r.cueFor("私のバイトの時給いくらだっけ？"), "聞いていない")
}

func TestAnotherRelationsNameIsNoAnswer(t *testing.T) {
	r := rigTold(t, "妻の真知子も、小学生の息子も元気です")
	r.reads(map[string]float64{"真知子": 3})
	testkit.Lacks(t, r.cueFor("私の息子の名前は何でしたか？"), "答えは「真知子」")
}

func TestASentenceOfTheModelsOwnIsNoAnswer(t *testing.T) {
	r := rigTold(t, "mum drove up on Sunday and asked a lot of questions")
	r.smallModel("both", "Nothing relevant pertains to questions on geographical locations")
	testkit.Contains(t, r.cueFor("Where did my mum drive up from?"), "You do not know the answer")
}

func TestAChildsAgeIsNotGivenAsTheMembers(t *testing.T) {
	r := rigTold(t, "4歳の娘がいます")
	r.reads(map[string]float64{"4歳": 2})
	testkit.Lacks(t, r.cueFor("私って何歳だっけ？"), "答えは「4歳」")
}

func TestAnAnswerIsNotWorkedIntoAnotherStory(t *testing.T) {
	for reply, want := range map[string]string{
		"私たちの店では、キウイは特におすすめです。":   "Akiさんは「キウイ」と言っていましたね。",
		"もちろんキウイだメカ！":             "もちろんキウイだメカ！",
		"星の記録によれば、あなたの天敵はキウイですね。": "星の記録によれば、あなたの天敵はキウイですね。",
	} {
		r := rigTold(t, "キウイのアレルギーがある")
		r.findsAndReplies("キウイ", reply)
		testkit.Equal(t, r.say(hall, "Aki", "私が食べちゃいけない果物って何だっけ？"), want)
	}
}

// findsAndReplies has the stand-in find an answer in any note, and give the character's reply.
func (r *rig) findsAndReplies(answer, reply string) {
	r.model.Answer(func(req fake.Request) fake.Answer {
		switch {
		case isWeighing(req):
			return fake.Say("yes")
		case isExtraction(req):
			return fake.Say(answer)
		}
		return fake.Say(reply)
	})
}

func TestAParaphraseLeadsToTheNote(t *testing.T) {
	r := rigTold(t, "妻とは図書館で知り合った", "妻と水族館に行った")
	r.reads(map[string]float64{"図書館": -1, "水族館": 0})
	testkit.Contains(t, r.cueFor("私と妻の馴れ初めはどこだっけ？"), "答えは「図書館」")
}

func TestAThingOfTheSortIsKnownByItsEnding(t *testing.T) {
	r := rigTold(t, "もう十年も潜水士をしてる")
	r.reads(map[string]float64{"潜水士": -6})
	testkit.Contains(t, r.cueFor("私の職業は何だっけ？"), "答えは「潜水士」")
}

func TestAPlainStatementOutweighsAWishForAListedThing(t *testing.T) {
	r := rigTold(t, "出身は壱岐", "いつか京都に行きたい")
	r.reads(map[string]float64{"壱岐": -4, "京都": 0})
	testkit.Contains(t, r.cueFor("私の故郷はどこだっけ？"), "答えは「壱岐」")
}

func TestAJapaneseWordIsNeitherCutShortNorAddedTo(t *testing.T) {
	for _, c := range []struct{ told, question, copied, want string }{
		{"今は形成外科の病棟にいる", "私は何科で働いてるっけ？", "形成", "形成外科"},
		{"書道は金曜に通ってる", "私の書道は何曜日だっけ？", "金曜日", "金曜"},
	} {
		r := rigTold(t, c.told)
		r.smallModel("both", c.copied)
		testkit.Contains(t, r.cueFor(c.question), "答えは「"+c.want+"」")
	}
}

func TestAnEnglishParaphraseLeadsToTheNote(t *testing.T) {
	r := rigTold(t, "I am saving for a kayak", "I bought a wallet")
	r.reads(map[string]float64{"kayak": -2, "wallet": -1})
	testkit.Contains(t, r.cueFor("What is my piggy bank for?"), "“kayak”")
}

func TestARelationsPartnerIsNotAnsweredForWithTheRelation(t *testing.T) {
	r := rigTold(t, "娘は薬剤師をしてる")
	r.reads(map[string]float64{"薬剤師": 2})
	testkit.Contains(t, r.cueFor("私の娘の夫の仕事は何だっけ？"), "推測しない")
}
