package agent

import (
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// This file tests look-ups in which the model cannot tell whether a message has the answer.

func TestAMessageOnTheMatterIsQuotedWithNoGuess(t *testing.T) {
	r := rigTold(t, "my father is out at his hives again", "I own a kite")
	r.reads(map[string]float64{"hives": -5})
	testkit.Contains(t, r.cueFor("What is my father's job?"), "make no guess", "“my father is out at his hives again”")
	testkit.Contains(t, r.cueFor("What is my mother's job?"), "has not told you that")
}

func TestOnlyAMessageThatStandsOutIsQuotedWithoutAWordInCommon(t *testing.T) {
	r := rigTold(t, "I miss the library at Spelman", "I own a kite")
	r.reads(map[string]float64{"Spelman": -5, "kite": -12})
	testkit.Contains(t, r.cueFor("Where did I go to college?"), "“I miss the library at Spelman”")
	r.reads(map[string]float64{"Spelman": -5, "kite": -6})
	testkit.Contains(t, r.cueFor("Where did I go to college?"), "has not told you that")
}

func TestAReplyThatGuessesOrCutsTheQuotationIsReplaced(t *testing.T) {
	const english, japanese = "my father is out at his hives again", "父がまた巣箱を見に行った"
	const inOwnWords = "Sorry, I don't know. You just said “my father is out at his hives again”."
	const inOwnManner = "わからないのじゃ。「父がまた巣箱を見に行った！」って言っておったのう。"
	for _, c := range []struct{ told, question, written, want string }{
		{english, "What is my father's job?", inOwnWords + " So he must be a doctor.", inOwnWords},
		{english, "What is my father's job?", "Your father is a doctor.", "I'm not sure. I only remember you saying “" + english + "”."},
		{english, "What is my father's job?", "I'm not sure, but your father is out.", "I'm not sure. I only remember you saying “" + english + "”."},
		{english, "What is my father's job?", "I'm not sure. You said " + english + ", so he is a doctor.", "I'm not sure. I only remember you saying “" + english + "”."},
		{japanese, "父の趣味は何だっけ？", inOwnManner, inOwnManner},
		{japanese, "父の趣味は何だっけ？", "釣りだよ。", "ちょっとわからないな。Akiさんが「" + japanese + "」って言ってたのは覚えてるよ。"},
		{japanese, "父の趣味は何だっけ？", "釣りです。", "ちょっとわかりません。Akiさんが「" + japanese + "」と言っていたのは覚えています。"},
	} {
		r := rigTold(t, c.told)
		r.model.Answer(func(req fake.Request) fake.Answer {
			if isWeighing(req) {
				return fake.Answer{Text: "no", Odds: map[string]float64{"yes": 0.01, "no": 0.99}}
			}
			return fake.Say(c.written)
		})
		testkit.Equal(t, r.say(hall, "Aki", c.question), c.want)
	}
}

func TestAJapaneseNameIsTakenWhereItFollowsTheRelation(t *testing.T) {
	r := rigTold(t, "孫の颯太のおかげで始めた。先生は森さん")
	r.reads(map[string]float64{"颯太": -5})
	testkit.Contains(t, r.cueFor("うちの孫の名前は？"), "答えは「孫の颯太のおかげで始めた")
	r.reads(map[string]float64{"森さん": -5})
	testkit.Contains(t, r.cueFor("うちの孫の名前は？"), "推測しない")
}

func TestJapaneseGoesOnAboutSomeoneWithNoPronoun(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "息子がまた弁当箱を出してない", "ラグビーを始めたから洗濯物が多い")
	r.reads(map[string]float64{"ラグビー": -3})
	testkit.Contains(t, r.cueFor("うちの息子の部活は何だっけ？"), "答えは「ラグビー」")
}

func TestAStoryMadeOfAFewWordsOfAQuotationIsReplaced(t *testing.T) {
	const told = "ロープウェイは乗れない。揺れるのが怖くて、観覧車も吊り橋も避けてる"
	r := rigTold(t, told)
	r.model.Answer(func(req fake.Request) fake.Answer {
		if isWeighing(req) {
			return fake.Say("yes")
		}
		if isExtraction(req) {
			return fake.Answer{Text: "ロープウェイ", Odds: map[string]float64{"ロ": 0.5}}
		}
		return fake.Say("観覧車はきれいだよね。")
	})
	testkit.Equal(t, r.say(hall, "Aki", "私が怖いものって何だっけ？"), "Akiさんは「"+told+"」って言ってたね。")
}

func TestAHintIsNeitherPainfulNorOutdated(t *testing.T) {
	r := rigTold(t, "my father hit me when I was a kid", "my sister works at Tesco. I own a kite", "my sister quit Tesco")
	r.reads(map[string]float64{"hit me": -4, "kite": -4})
	testkit.Contains(t, r.cueFor("What is my father's job?"), "has not told you that")
	cue := r.cueFor("Where does my sister work?")
	testkit.Contains(t, cue, "“my sister quit Tesco”")
	testkit.Lacks(t, cue, "works at")
}

func TestWhatAMemberSaysOfThemselvesIsNoSequel(t *testing.T) {
	r := newRoutedRig(t, rigOptions{})
	r.smallModel("both", "")
	r.confide("Aki", "息子がまた弁当箱を出してない", "私はヨガを始めた")
	r.reads(map[string]float64{"ヨガ": -3})
	testkit.Lacks(t, r.cueFor("うちの息子の部活は何だっけ？"), "ヨガ")
}

func TestAListOfSortsDoesNotPutWordsInAMembersMouth(t *testing.T) {
	r := rigTold(t, "宮崎駿の映画が好き")
	r.reads(map[string]float64{"宮崎": -10})
	testkit.Contains(t, r.cueFor("私の出身どこだっけ？"), "ちょっとわからないな", "『宮崎駿の映画が好き』")
}

func TestAPlainStatementRivalsAThingOfTheSort(t *testing.T) {
	r := rigTold(t, "私の仕事は船頭です", "職場に来た看護師さんが親切だった")
	r.reads(map[string]float64{"船頭": 1, "看護師": -3})
	testkit.Contains(t, r.cueFor("私の仕事は何だっけ？"), "船頭")
}

func TestAHometownIsNotTakenForAHome(t *testing.T) {
	r := rigTold(t, "松本は今朝も雪が降ってる", "実家の長崎から荷物が届いた")
	r.reads(map[string]float64{"松本": -4, "長崎": -3})
	testkit.Contains(t, r.cueFor("私が住んでる街はどこだっけ？"), "松本")
}

func TestAThingOfTheSortIsQuotedIfTheModelOnlyRepeatsTheQuestion(t *testing.T) {
	r := rigTold(t, "サークルは軽音に入ってる")
	r.reads(map[string]float64{"サークル": 2})
	testkit.Contains(t, r.cueFor("私なんのサークル入ってるっけ？"), "答えは「サークルは軽音に入ってる」")
}

func TestAFarLessLikelyNoteIsNotReadAfterTheBest(t *testing.T) {
	r := rigTold(t, "my allergy is acting up", "I keep a gecko")
	r.reads(map[string]float64{"allergy": 0, "gecko": -3})
	testkit.Lacks(t, r.cueFor("What allergy do I have?"), "gecko")
}

func TestAFactAboutTheRoomComesBeforeADoubtfulAnswer(t *testing.T) {
	r := rigTold(t, "I lost my dice on the way to a game")
	r.confide("Haru", gameNight)
	r.reads(map[string]float64{"dice": -6})
	cue := r.cueFor("What day do I have game night?")
	testkit.Contains(t, cue, "Fridays")
	testkit.Lacks(t, cue, "make no guess", "may be")
}

func TestAJapaneseNoteWithNoSignOfTheAnswerIsOnlyQuoted(t *testing.T) {
	for _, c := range []struct{ told, question, mistake string }{
		{"会社がトラックを入れ替えた", "私の会社の名前は何だっけ？", "トラック"},
		{"うちのヤギが彼女にばかり懐く", "私は彼女とどこで会ったっけ？", "ヤギ"},
	} {
		r := rigTold(t, c.told)
		r.reads(map[string]float64{c.mistake: -1.5})
		testkit.Contains(t, r.cueFor(c.question), "答えはわからない")
	}
}

func TestAFearThatTheModelOverlooksIsQuotedAndNotDenied(t *testing.T) {
	r := rigTold(t, "マネキンがまじで怖い")
	r.reads(map[string]float64{"マネキン": -7})
	testkit.Contains(t, r.cueFor("私がビビるものって何だっけ？"), "『マネキンがまじで怖い』")
}
