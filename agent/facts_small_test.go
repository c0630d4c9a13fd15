package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

// This file tests how facts are kept and used with a model in routed mode.

func isLookUp(req fake.Request) bool {
	return strings.HasPrefix(req.System(), "You are given notes") || strings.HasPrefix(req.System(), "ある人が前に話したことのメモ")
}

// smallModel has the stand-in propose facts, judge every doubtful pair, and answer look-ups as given.
func (r *rig) smallModel(verdict, lookedUp string, proposed ...fact) {
	r.model.Answer(func(req fake.Request) fake.Answer {
		switch {
		case isLookUp(req):
			return fake.Say(lookedUp)
		case strings.HasPrefix(req.System(), "A person said one thing earlier"):
			return fake.Say(verdict)
		case strings.Contains(req.Last().Content, "<transcript>"):
			return digest("They talked.", proposed...)
		}
		return labelling("story", "{}")(req)
	})
}

func (r *rig) confide(who string, messages ...string) {
	for _, text := range messages {
		r.say(hall, who, text)
	}
	r.endAndSummarise(hall)
}

func TestARunOnFactGivesWayToTheMembersOwnWords(t *testing.T) {
	for name, newAnyRig := range map[string]func(*testing.T) *rig{
		"routed": func(t *testing.T) *rig { return newRoutedRig(t, rigOptions{}) },
		"native": func(t *testing.T) *rig { return newRig(t, rigOptions{}) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newAnyRig(t)
			r.smallModel("both", "", fact{About: "Aki", Text: "Aki has a cat and works as a nurse"})
			r.confide("Aki", "I have a cat called Mochi and I work as a nurse")
			testkit.Equal(t, r.facts(hall), []string{"I have a cat called Mochi", "I work as a nurse"})
		})
	}
}

func TestAQuestionGroundsNoFact(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "unknown", fact{About: "Aki", Text: "Aki's dog's name is Rex"})
	r.confide("Aki", "What is my dog's name?")
	testkit.Equal(t, r.facts(hall), nil)
}

func TestAStatementReplacesTheOneThatItOutdates(t *testing.T) {
	for verdict, want := range map[string][]string{
		"changed": {"妹は札幌に住んでる", "大阪に引っ越したよ", "ギターはやめた"},
		"both":    {"妹は札幌に住んでる", "ギターを弾いてる", "大阪に引っ越したよ", "ギターはやめた"},
	} {
		r := newRoutedRig(t, rigOptions{})
		r.smallModel(verdict, "")
		r.confide("春", "東京に住んでる", "妹は札幌に住んでる", "ギターを弾いてる")
		r.confide("春", "大阪に引っ越したよ", "ギターはやめた")
		testkit.Equal(t, r.facts(hall), want)
	}
}

func TestARelativeDateIsStoredAsADate(t *testing.T) {
	r := newRoutedRig(t, rigOptions{change: func(c *Config) { c.Zone = time.UTC }})
	r.smallModel("both", "")
	r.confide("Aki", "I have an interview in 10 days")
	facts, err := r.store.Facts(t.Context(), hall.Channel)
	testkit.Must(t, err)
	testkit.Equal(t, facts[0].Text, "I have an interview on "+facts[0].Time.UTC().AddDate(0, 0, 10).Format("Monday 2 January 2006"))
}

func TestTheCharacterIsToldOnlyWhatTheLookUpFound(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "my sister is called Ana", "I work as a nurse", "I keep bees")
	r.confide("Haru", "I work as a pilot")

	r.smallModel("both", "nurse")
	r.say(hall, "Aki", "What do I do for a living?")
	requests := r.model.Requests()
	testkit.Lacks(t, requests[len(requests)-2].Last().Content, "pilot")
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

func TestDeletingAMessageTakesItsFactsAndTheReplyThatUsedThem(t *testing.T) {
	for name, text := range map[string]string{"repeated": "my cat is called Zabaglione", "translated": "猫の名前はザバイオーネです"} {
		t.Run(name, func(t *testing.T) {
			r := newRoutedRig(t, rigOptions{})
			r.smallModel("both", "")
			told := message("Aki", text)
			r.send(hall, told)
			r.confide("Aki", "I keep bees")
			r.model.Answer(func(fake.Request) fake.Answer { return fake.Say("Zabaglione") })
			r.say(hall, "Aki", "What is my cat called?")

			r.smallModel("both", "unknown")
			testkit.Must(t, r.Deleted(t.Context(), hall.Channel, []string{told.ID}))
			r.Settle(t.Context())
			testkit.Equal(t, r.facts(hall), []string{"I keep bees"})
			testkit.Lacks(t, r.prompt(hall, "Aki", "hello again"), "Zabaglione")
		})
	}
}

func TestAYearOfFactsIsKeptAndChosenFromByRelevance(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.talk(hall, "Aki", "I keep bees", "ok", digest("s", fact{About: "Aki", Text: "keeps bees"}))
	var year store.Correction
	for day := range 498 {
		year.Facts.Add = append(year.Facts.Add, store.Fact{About: "id:Aki", Name: "Aki", Text: fmt.Sprint("owns item", day), Time: time.Now(), People: []string{"id:Aki"}})
	}
	session, err := r.store.Session(t.Context(), hall.Place)
	testkit.Must(t, err)
	testkit.Must(t, r.store.Correct(t.Context(), hall.Place, session.Revision, year))
	r.talk(hall, "Aki", "I play the oboe", "ok", digest("s", fact{About: "Aki", Text: "plays the oboe"}))
	testkit.Equal(t, len(r.facts(hall)), 500)

	got := r.prompt(hall, "Aki", "How are my bees?")
	testkit.Contains(t, got, "keeps bees")
	if shown := strings.Count(got, "owns item"); shown > 60 {
		t.Errorf("%d unrelated facts are in the prompt", shown)
	}

	r.talk(hall, "Aki", "I own a kite", "ok", digest("s", fact{About: "Aki", Text: "owns a kite"}))
	testkit.Equal(t, len(r.facts(hall)), 500)
	testkit.Equal(t, r.facts(hall)[0], "owns item0")
}

func TestAnAnswerThatFailsItsCheckIsNotPassedOn(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "父が万年筆をくれた")
	r.model.Answer(func(req fake.Request) fake.Answer {
		if strings.HasPrefix(req.System(), "You are given a note of") {
			return fake.Say("wrong")
		}
		return fake.Say("万年筆")
	})
	r.say(hall, "春", "父の仕事って何だっけ")
	testkit.Contains(t, r.model.Latest().Last().Content, "聞いていない")
	testkit.Lacks(t, r.model.Latest().Last().Content, "万年筆")
}

func TestANameIsFoundInTheMessageAfterThePet(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "my mom keeps sending pics of our beagle", "his names tank and hes shaped like one")
	r.smallModel("both", "tank")
	r.say(hall, "Aki", "whats my dogs name")
	testkit.Contains(t, r.model.Latest().Last().Content, "“tank”")
}

func TestAValueThatHasEndedIsNotGivenAsTheAnswer(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "秋の旅行は台湾に行く")
	r.confide("春", "台湾はやめて沖縄になった")
	r.smallModel("both", "台湾")
	r.say(hall, "春", "私の旅行の行き先どこだっけ？")
	testkit.Contains(t, r.model.Latest().Last().Content, "「春さんは台湾はやめて沖縄になったって言ってたね」")
}

func TestAQuestionOnOnesOwnLifeCallsNoSkillByItsWordingAlone(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(labelling("question", "{}"))
	for _, question := range []string{"whats my major", "what dorm am i in", "What am I reading at the moment?", "What time do I get up?"} {
		r.say(hall, "Aki", question)
		testkit.Contains(t, r.model.Latest().Last().Content, "has not told you that")
	}

	r.model.Answer(labelling("fortune", "{}"))
	r.say(hall, "Aki", "when am I getting married?")
	testkit.Lacks(t, r.model.Latest().Last().Content, "has not told you that")
}

func TestAFactThatAlsoTellsSomethingElseOutlastsAChange(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("changed", "")
	r.confide("Aki", "I live in Leeds with my cat Mochi")
	r.confide("Aki", "I moved to York")
	testkit.Equal(t, r.facts(hall), []string{"I live in Leeds with my cat Mochi", "I moved to York"})

	// Like a small model, the stand-in takes the old value whenever it sees that.
	r.model.Answer(func(req fake.Request) fake.Answer {
		if strings.Contains(req.Last().Content, "Leeds") {
			return fake.Say("Leeds")
		}
		return fake.Say("York")
	})
	r.say(hall, "Aki", "Where do I live?")
	testkit.Contains(t, r.model.Latest().Last().Content, "“York”")
	r.say(hall, "Aki", "Where did I live before?")
	testkit.Contains(t, r.model.Latest().Last().Content, "“Leeds”")
}

func TestAChangeIsFoundByTheWordsOfWhatItReplaced(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("changed", "")
	r.confide("Aki", "I get my haircuts at Snips", "I keep bees")
	r.confide("Aki", "I ditched Snips for Clipper's")
	r.smallModel("changed", "Clipper's")
	before := len(r.model.Requests())
	r.say(hall, "Aki", "Where do I get my haircuts?")
	first := r.model.Requests()[before+slices.IndexFunc(r.model.Requests()[before:], isLookUp)].Last().Content
	testkit.Contains(t, first, "Clipper's")
	testkit.Lacks(t, first, "bees")
}

func TestANameThatWasIntroducedMakesAQuestionOneOfMemory(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "my sister Ana is a vet", "I have 3 bicycles")
	r.smallModel("both", "3")
	r.say(hall, "Aki", "How old is Ana?")
	testkit.Contains(t, r.model.Latest().Last().Content, "has not told you that")
}

func TestTheClockIsReadOnlyToAMessageAboutTime(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	reading := regexp.MustCompile(`\d\d:\d\d`)
	for text, want := range map[string]bool{"hello there": false, "what time is it?": true, "こんばんは": false, "いま何時？": true} {
		r.say(hall, "Aki", text)
		if got := r.model.Latest().Last().Content; reading.MatchString(got) != want {
			t.Errorf("%q was answered from %q", text, got)
		}
		r.endAndSummarise(hall)
	}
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

func TestAShortAnswerIsKeptWithItsQuestion(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.model.Answer(fake.Script(fake.Say("You never told me. What is it?")))
	r.say(hall, "Aki", "What is my cat called?")
	r.smallModel("both", "Mochi")
	r.say(hall, "Aki", "Mochi")
	r.say(hall, "Aki", "So what is my cat called?")
	testkit.Contains(t, r.model.Latest().Last().Content, "“Mochi”")
	r.endAndSummarise(hall)
	testkit.Equal(t, r.facts(hall), []string{"What is my cat called? → Mochi"})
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
	r.confide("春", "昔は花屋で働いてた。切手を集めてる")
	r.smallModel("both", "花屋の店員")
	r.say(hall, "春", "私は昔どこで働いてたっけ？")
	testkit.Contains(t, r.model.Latest().Last().Content, "「春さんは昔は花屋で働いてたって言ってたね」")
}

func TestANameThatTheModelDoubtsIsGivenInItsClause(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "猫のきなこが窓辺で寝てる")
	r.model.Answer(func(req fake.Request) fake.Answer {
		if isLookUp(req) {
			return fake.Say("不明")
		}
		return fake.Say("wrong")
	})
	r.say(hall, "春", "うちの猫の名前は？")
	testkit.Contains(t, r.model.Latest().Last().Content, "「春さんは猫のきなこが窓辺で寝てるって言ってたね」")
}

func TestAReplyDoesNotTellTheMembersLifeAsItsOwn(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "私の出身は金沢です")
	replyTo := func(written string) string {
		r.model.Answer(func(req fake.Request) fake.Answer {
			if isLookUp(req) {
				return fake.Say("金沢")
			}
			return fake.Say(written)
		})
		return r.say(hall, "春", "私の出身どこだっけ？")
	}
	testkit.Equal(t, replyTo("はい、私の出身は金沢です。私は金沢の雨が好きです。"), "はい、春さんの出身は金沢です。私は金沢の雨が好きです。")
	testkit.Equal(t, replyTo("私は金沢だと覚えています。"), "私は金沢だと覚えています。")
	testkit.Equal(t, replyTo("金沢だったね、私は金沢に行きたい"), "金沢だったね、私は金沢に行きたい")
	testkit.Equal(t, replyTo("あなたの出身についての情報はありません。"), "春さんは「金沢」って言ってたね。")
	testkit.Equal(t, replyTo("金沢だね。「春さんは金沢って言ってたね。」"), "金沢だね。")
	testkit.Equal(t, replyTo("金沢だね。「最高！」って言ってたね。"), "金沢だね。「最高！」って言ってたね。")
	// The answer may be given twice, but not the remark that follows it.
	testkit.Equal(t, replyTo("私は金沢だと覚えています。私は金沢の雨が好きです。"), "私は金沢だと覚えています。")
	testkit.Equal(t, replyTo("まだ聞いておられません。"), "春さんは「金沢」って言ってたね。")
}

func TestAKanjiThatTheModelMiscopiesIsPutRight(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("春", "私の出身は金沢で、金曜に帰省する")
	r.smallModel("both", "はい、出身は「金沲」です。")
	r.say(hall, "春", "私の出身どこだっけ？")
	testkit.Contains(t, r.model.Latest().Last().Content, "答えは「金沢」")
}
