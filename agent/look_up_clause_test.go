package agent

import (
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// This file tests look-ups in messages that tell several things.

func TestAnAnswerThatTheModelOverlooksInAMessageIsFoundInItsClause(t *testing.T) {
	r := rigTold(t, "スマホを運河に落とした。へそくりは古い急須に隠してる")
	r.model.Answer(func(req fake.Request) fake.Answer {
		switch {
		case isExtraction(req):
			return fake.Say("急須")
		case isWeighing(req) && strings.Contains(req.Last().Content, "運河"):
			return fake.Answer{Text: "no", Odds: map[string]float64{"yes": 1e-5, "no": 1}}
		}
		return fake.Say("yes")
	})
	testkit.Contains(t, r.cueFor("私のへそくりはどこだっけ？"), "答えは「急須」")
}

func TestAClauseFitsThoughTheRestOfItsMessageDoesNot(t *testing.T) {
	r := rigTold(t, "セロリだけは食えん。母の料理だと茶碗蒸しが最高")
	r.reads(map[string]float64{"茶碗蒸し": 2})
	testkit.Contains(t, r.cueFor("母の料理で私が好きなのは何だっけ？"), "茶碗蒸しって言ってたね")
}

func TestWhatIsToldBesideAQuestionOrAnotherPersonIsRead(t *testing.T) {
	for _, c := range []struct{ told, question, answer string }{
		{"父は船頭なんだけど、毎日暇なの？って聞かれるらしい", "父の仕事は何だっけ？", "船頭"},
		{"弟の達也にまだ寝てるの？って笑われた", "弟の名前は何だっけ？", "達也"},
		{"尾道住みなんだけど今日寒くない？", "私はどこに住んでるっけ？", "尾道"},
		{"夜勤明け。尾道住みの28歳", "私はどこに住んでるっけ？", "尾道"},
		{"孫に教わって書き込みます。尾道に住んでいます", "私はどこに住んでるっけ？", "尾道"},
		{"母の誕生日に花を送った。実家は尾道", "私の実家はどこだっけ？", "尾道"},
	} {
		r := rigTold(t, c.told)
		r.reads(map[string]float64{c.answer: 2})
		testkit.Contains(t, r.cueFor(c.question), "答えは「"+c.answer+"」")
	}
}

func TestOnlyTheClauseOnTheMatterIsQuotedAndAsItWasWritten(t *testing.T) {
	r := rigTold(t, "姉に前髪を切られた。今日もコナン見てる、やっぱ一番好きなアニメだ")
	r.smallModel("both", "アニメ")
	testkit.Contains(t, r.cueFor("私の好きなアニメは何だっけ？"), "答えは「今日もコナン見てる、やっぱ一番好きなアニメだ」")
}

func TestAQuotationKeepsItsDateForAQuestionOnWhen(t *testing.T) {
	r := rigTold(t, "明日は面接なんだ")
	r.smallModel("both", "面接")
	_, cue, _ := strings.Cut(r.cueFor("私の面接はいつだっけ？"), "答えは")
	testkit.Contains(t, cue, "曜日）は面接")
}

func TestAQuotationKeepsAnAnswerThatNoListHas(t *testing.T) {
	for _, c := range []struct{ told, question, copied, want string }{
		{"昨日はカレーを食べた。好きな食べ物はなれずし", "私の好きな食べ物は何だっけ？", "なれずし", "なれずし"},
		{"みんな猫が好きって言うけど、私は断然ウォンバット", "私の好きな動物は何だっけ？", "猫", "ウォンバット"},
	} {
		r := rigTold(t, c.told)
		r.model.Answer(func(req fake.Request) fake.Answer {
			if isExtraction(req) {
				return fake.Answer{Text: c.copied, Odds: map[string]float64{c.copied: 0.5}}
			}
			return fake.Say("yes")
		})
		_, cue, _ := strings.Cut(r.cueFor(c.question), "答えは")
		testkit.Contains(t, cue, c.want)
	}
}

func TestAMembersSentenceIsNotRecitedWithoutQuotationMarks(t *testing.T) {
	const marked = "Akiさんは『今日は雷すごいね。あれだけは怖い』って言ってたよ。"
	for reply, want := range map[string]string{
		"Akiさんは、今日は雷すごいね。あれだけは怖いだ。": "Akiさんは「今日は雷すごいね。あれだけは怖い」って言ってたね。",
		marked: marked,
	} {
		r := rigTold(t, "今日は雷すごいね。あれだけは怖い")
		r.findsAndReplies("もの", reply)
		testkit.Equal(t, r.say(hall, "Aki", "私が怖いものって何だっけ？"), want)
	}
}

func TestAHomeIsTheMembersThoughASentenceFollowsIt(t *testing.T) {
	r := rigTold(t, "ニュースです。川越に引っ越しました！段ボールの山です")
	r.reads(map[string]float64{"川越": 5})
	testkit.Contains(t, r.cueFor("私の家はどこでしたっけ？"), "答えは「川越」")
}

func TestTheClauseThatRestatesTheQuestionIsReadAgain(t *testing.T) {
	r := rigTold(t, "秋の旅行は松江に決めました。新婚旅行は奄美でした")
	r.reads(map[string]float64{"松江": 5, "奄美": 4})
	testkit.Contains(t, r.cueFor("私たちのハネムーンの行き先はどこでしたか？"), "答えは「奄美」")
}

func TestAnotherTripIsNoHoneymoon(t *testing.T) {
	r := rigTold(t, "家族旅行は伊勢に行った")
	r.reads(map[string]float64{"伊勢": 5})
	testkit.Contains(t, r.cueFor("私の新婚旅行はどこでしたっけ？"), "まだ聞いてない")
}

func TestAJobThatFollowsAnotherPersonIsNoNewJob(t *testing.T) {
	r := rigTold(t, "仕事はエレベーターの点検", "彼女が来てる。名前は瑞穂。図書館の司書してる")
	r.reads(map[string]float64{"エレベーター": 8, "司書": 2})
	testkit.Contains(t, r.cueFor("私の職業は何だっけ？"), "答えは「エレベーター")
}

func TestARelativesNameOutlastsNewsOfThem(t *testing.T) {
	r := rigTold(t, "娘のこはる、なかなか寝ない", "待ち受けを娘が描いた絵に変えました")
	r.reads(nil)
	testkit.Contains(t, r.cueFor("うちの娘の名前は？"), "答えは「娘のこはる")
}

func TestTheMembersOwnNameIsNotGivenForAnotherPerson(t *testing.T) {
	r := rigTold(t, "姪に教わってここに入りました、文子といいます")
	r.reads(map[string]float64{"文子": 5})
	testkit.Contains(t, r.cueFor("私にここを教えてくれたのは誰でしたっけ？"), "答えは「姪に教わって")
}

func TestAJobThatFollowsAnotherPersonIsNotAssertedOfTheMember(t *testing.T) {
	r := rigTold(t, "彼女の美優が怒ってる。ふだんは優しいのに。歯科衛生士だから歯磨きにうるさい")
	r.reads(map[string]float64{"歯科衛生士": 2})
	testkit.Lacks(t, r.cueFor("俺の職業なんだっけ？"), "答えは「歯科衛生士")
}

func TestTheMembersOwnNameIsPassedOverForARelations(t *testing.T) {
	r := rigTold(t, "娘に教わって来ました。のり子と呼んでくださいね", "娘の彩香は看護師です")
	r.reads(map[string]float64{"のり子": 3, "彩香": 2})
	testkit.Contains(t, r.cueFor("私の娘の名前は？"), "答えは「彩香」")
}
