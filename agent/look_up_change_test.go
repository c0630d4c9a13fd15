package agent

import (
	"slices"
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// This file tests how a look-up follows an answer through later news.

func TestChangesAreFollowedToTheLatest(t *testing.T) {
	r := rigTold(t, "I get my haircuts at Snips", "I ditched Snips for Clippers", "I quit my choir", "I swapped Clippers for Shears")
	r.reads(map[string]float64{"Snips": 5, "Clippers": 5.5, "Shears": 6, "choir": -6})
	testkit.Contains(t, r.cueFor("Where do I get my haircuts?"), "“Shears”")
}

func TestNewsNeedNotNameTheRelation(t *testing.T) {
	r := rigTold(t, "my daughter goes to Oakfield", "we switched from Oakfield to Elmwood")
	r.reads(map[string]float64{"Oakfield": 1, "Elmwood": 2})
	testkit.Contains(t, r.cueFor("Which school does my daughter go to?"), "“Elmwood”")
}

func TestAFactThatWasReplacedIsNotGiven(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("changed", "")
	r.confide("Aki", "I live in Tokyo. I keep bees", "I drink coffee every morning")
	r.confide("Aki", "I moved to Osaka", "I switched to tea")
	r.reads(map[string]float64{"Tokyo": 8, "Osaka": -11}) // A plain move counts whatever the odds.
	testkit.Contains(t, r.cueFor("Where do I live?"), "“Osaka”")
	r.reads(map[string]float64{"coffee": 8, "tea": 2})
	testkit.Contains(t, r.cueFor("What do I drink?"), "“tea”")
}

func TestNewsOfSomethingElseChangesNoAnswer(t *testing.T) {
	r := rigTold(t, "I get my haircuts at Snips", "I get my bread at Crumbs now")
	r.reads(map[string]float64{"Snips": 1, "Crumbs": -5})
	testkit.Contains(t, r.cueFor("Where do I get my haircuts?"), "“Snips”")
}

func TestAValueThatHasEndedIsNotGivenAsTheAnswer(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "秋の旅行は台湾に行く")
	r.confide("春", "台湾はやめて沖縄になった")
	r.smallModel("both", "台湾")
	r.say(hall, "春", "私の旅行の行き先どこだっけ？")
	testkit.Contains(t, r.model.Latest().Last().Content, "「春さんは『台湾はやめて沖縄になった』って言ってたね」")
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

func TestAHometownOutlastsNewsOfAnotherPlace(t *testing.T) {
	r := rigTold(t, "私は宮崎出身です", "引っ越し先は函館になった")
	r.reads(map[string]float64{"宮崎": 2, "函館": 1})
	testkit.Contains(t, r.cueFor("私の出身どこだっけ？"), "答えは「宮崎」")
}

func TestNewsNeedsNoWordForAChange(t *testing.T) {
	for _, c := range []struct{ told, later, question, old, newer string }{
		{"my bowling average is 140", "bowling average 165, not bad at all", "What is my bowling average?", "140", "165"},
		{"社員旅行の行き先は鳥羽", "社員旅行、結局ヌメアだって", "私の社員旅行の行き先はどこだっけ？", "鳥羽", "ヌメア"},
	} {
		r := rigTold(t, c.told, c.later)
		r.reads(map[string]float64{c.old: 10, c.newer: 3})
		cue := r.cueFor(c.question)
		testkit.Contains(t, cue, c.newer)
		testkit.Lacks(t, cue, c.old)
	}
}

func TestNewsWithLittleInCommonNeedsBetterOdds(t *testing.T) {
	for _, c := range []struct {
		later string
		odds  float64
		want  string
	}{
		{"we have waved Wojtek off, and Colleen starts soon", 1, "“Colleen”"},
		{"big news, it is someone called Colleen now", 1, "“Wojtek”"},
		{"big news, it is someone called Colleen now", 5, "“Colleen”"},
	} {
		r := rigTold(t, "our contractor is Wojtek", c.later)
		r.reads(map[string]float64{"Wojtek": 8, "Colleen": c.odds})
		testkit.Contains(t, r.cueFor("What is the name of my contractor?"), c.want)
	}
}

func TestTheModelJudgesAChangeWithBothNotesAndBothAnswers(t *testing.T) {
	r := rigTold(t, "I am reading Emma", "I finished Emma, on to Kidnapped")
	r.reads(map[string]float64{"Emma": 4, "Kidnapped": 1})
	testkit.Contains(t, r.cueFor("What book am I reading?"), "“Kidnapped”")
	requests := r.model.Requests()
	judged := requests[slices.IndexFunc(requests, isWeighingOfChange)].Last().Content
	testkit.Contains(t, judged, "Earlier: I am reading Emma", "Later: I finished Emma", "from “Emma” to “Kidnapped”")
}

func TestANewNumberMayContainTheOld(t *testing.T) {
	r := rigTold(t, "my rent is 900", "rent went up to 1900")
	r.answersPlainly("900", "1900")
	testkit.Contains(t, r.cueFor("How much is my rent?"), "“1900”")
}

func TestAPlainYesIsEnoughForNewsWithLittleInCommon(t *testing.T) {
	r := rigTold(t, "our contractor is Wojtek", "big news, it is someone called Colleen now")
	r.answersPlainly("Wojtek", "Colleen")
	testkit.Contains(t, r.cueFor("What is the name of my contractor?"), "“Colleen”")
}

func TestNoLinkMakesUpForAClearNo(t *testing.T) {
	r := rigTold(t, "my travel companion is Fumie", "my travel companion Fumie wants to see Ise instead")
	r.reads(map[string]float64{"is Fumie": 8, "Ise": -1.5})
	testkit.Lacks(t, r.cueFor("Who is my travel companion?"), "Ise")
}

// answersPlainly has the stand-in give no odds. It finds the old answer first, and agrees to any change.
func (r *rig) answersPlainly(old, newer string) {
	r.model.Answer(func(req fake.Request) fake.Answer {
		switch {
		case isWeighing(req) && strings.Contains(req.Last().Content, newer):
			return fake.Say("no")
		case isWeighing(req), isWeighingOfChange(req):
			return fake.Say("yes")
		case isExtraction(req):
			return fake.Say(old)
		case isExtractionOfNew(req):
			return fake.Say(newer)
		}
		return labelling("story", "{}")(req)
	})
}

func TestOneMoreNameOrPlaceReplacesNothing(t *testing.T) {
	for _, c := range []struct{ told, later, question, answer, mistake string }{
		{"息子は小3。名前は大和", "うちのデグーが息子にばかり懐く。名前コタロウ", "息子の名前は何だっけ？", "大和", "コタロウ"},
		{"尾道に住んでる", "実家は松山にある", "私はどこに住んでるっけ？", "尾道", "松山"},
		{"尾道に住んでる", "旅行の行き先は京都に変更した", "私はどこに住んでるっけ？", "尾道", "京都"},
	} {
		r := rigTold(t, c.told, c.later)
		r.reads(map[string]float64{c.answer: 8, c.mistake: 4})
		testkit.Contains(t, r.cueFor(c.question), "答えは「"+c.answer+"」")
	}
}

func TestAnAmountInTheSameUnitIsMoreReadilyTakenForAChange(t *testing.T) {
	r := rigTold(t, "店の開店は9時", "開店を11時まで遅らせてもらった")
	r.reads(map[string]float64{"9時": 8, "11時": 1.5})
	testkit.Contains(t, r.cueFor("私の店の開店は何時だっけ？"), "答えは「11時」")
}

func TestNoAddedDateIsOfferedAsTheNewAmount(t *testing.T) {
	r := rigTold(t, "my rent is 600", "my rent went up to 700 this month")
	r.reads(map[string]float64{"600": 8, "700": 5})
	testkit.Contains(t, r.cueFor("How much is my rent?"), "“700”")
	requests := r.model.Requests()
	testkit.Contains(t, requests[slices.IndexFunc(requests, isExtractionOfNew)].Last().Content, "this month")
}

func TestARelationWhoIsIntroducedAnewMayHaveANewName(t *testing.T) {
	r := rigTold(t, "my girlfriend is called Anna", "I have a girlfriend called Beth")
	r.reads(map[string]float64{"Anna": 5, "Beth": 4})
	testkit.Contains(t, r.cueFor("What is my girlfriend called?"), "“Beth”")
}

func TestANameThatTheModelCompletesStillCountsAsCopied(t *testing.T) {
	r := rigTold(t, "my favourite game is valorant", "quit valorant, it is all stardew now")
	r.model.Answer(func(req fake.Request) fake.Answer {
		switch {
		case isExtraction(req):
			return fake.Say("valorant")
		case isExtractionOfNew(req):
			return fake.Say("stardew valley")
		}
		return fake.Say("yes")
	})
	testkit.Contains(t, r.cueFor("What is my favourite game?"), "is “stardew”")
}

func TestNewsOfAnotherThingThatWasToldReplacesNothing(t *testing.T) {
	r := rigTold(t, "風呂上がりに飲むのは牛乳", "晩酌は日本酒", "医者に叱られて、晩酌はビールに切り替えた")
	r.reads(map[string]float64{"牛乳": 8, "ビール": 4})
	testkit.Contains(t, r.cueFor("私が風呂上がりに飲むものは？"), "答えは「牛乳」")
}

func TestAnAnswerThatEndsAsTheOldOneDoesIsMoreReadilyTakenForAChange(t *testing.T) {
	r := rigTold(t, "配属は整形外科", "今週から配属が小児科だって")
	r.reads(map[string]float64{"整形外科": 8, "小児科": 1.5})
	testkit.Contains(t, r.cueFor("私の配属は何科だっけ？"), "答えは「小児科」")
}

func TestNewsIsReadAgainInItsClauseIfTheModelPicksWordsOfAnother(t *testing.T) {
	r := rigTold(t, "花火は佐藤と行く", "佐藤が風邪だから、花火は高橋と行くわ。浴衣も新しく買ったんだよね")
	reads := reading(map[string]float64{"佐藤": 8, "高橋": 4})
	r.model.Answer(func(req fake.Request) fake.Answer {
		if isWeighing(req) && strings.Contains(req.Last().Content, "高橋") {
			return fake.Say("no")
		}
		if isExtractionOfNew(req) && strings.Contains(req.Last().Content, "浴衣") {
			return fake.Say("浴衣")
		}
		return reads(req)
	})
	testkit.Contains(t, r.cueFor("私は花火に誰と行くんだっけ？"), "答えは「高橋」")
}

func TestNeitherANameNorADislikeIsReplacedByAnotherOfItsKind(t *testing.T) {
	for _, c := range []struct{ told, later, question, answer, mistake string }{
		{"劇団の名前は「夜更かし」", "同窓会で久々に「のっぽ」って呼ばれた", "私の劇団の名前は？", "夜更かし", "のっぽ"},
		{"レオパのマシュを飼ってる", "彼女ができた。名前は沙耶", "私のペットの名前は？", "マシュ", "沙耶"},
		{"セロリが嫌い", "朝食はトマトに変えた", "私の嫌いな食べ物は？", "セロリ", "トマト"},
	} {
		r := rigTold(t, c.told, c.later)
		r.reads(map[string]float64{c.answer: 12, c.mistake: 5})
		cue := r.cueFor(c.question)
		testkit.Contains(t, cue, c.answer)
		testkit.Lacks(t, cue, c.mistake)
	}
}

func TestANicknameARemedyAndAnInvitationMayChange(t *testing.T) {
	for _, c := range []struct{ told, later, question, old, newer string }{
		{"Call me Bean", "Actually, call me Dez", "What is my nickname?", "Bean", "Dez"},
		{"アレルギーの薬はアレグラ", "薬をビラノアに変えた", "私のアレルギーの薬は何だっけ？", "アレグラ", "ビラノア"},
		{"友達が誘ってくれた飲み会は金曜日", "飲み会は土曜日に変更になった", "友達が誘ってくれた飲み会は何曜日だっけ？", "金曜日", "土曜日"},
	} {
		r := rigTold(t, c.told, c.later)
		r.reads(map[string]float64{c.old: 12, c.newer: 5})
		_, outcome, _ := strings.Cut(r.cueFor(c.question), c.question)
		testkit.Contains(t, outcome, c.newer)
	}
}

func TestAMemoryOfOldTimesIsNoChange(t *testing.T) {
	r := rigTold(t, "夫は測量の仕事をしてる", "夫とは学生の頃、バイト先の本屋で知り合った")
	r.reads(map[string]float64{"測量": 12, "本屋": 3})
	testkit.Contains(t, r.cueFor("私の夫の仕事は何だっけ？"), "答えは「測量")
}

func TestASecondChangeNeedsBetterOddsThanTheFirst(t *testing.T) {
	r := rigTold(t, "my hideout is the attic", "my hideout is the cellar these days", "popped into the salon on the way back")
	r.reads(map[string]float64{"attic": 12, "cellar": 6, "salon": 4.5})
	testkit.Contains(t, r.cueFor("Where is my hideout?"), "“cellar”")
}
