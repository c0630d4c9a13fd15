package mend

import (
	"testing"

	"omen/internal/testkit"
)

var garden = LookUp{
	Member:   "Aki",
	Question: "私が庭で育ててる野菜は何だっけ？",
	Answer:   "オクラ",
	Lines:    []string{"庭でオクラを育ててる。今朝ナメクジが出た"},
}

func TestAFaithfulJapaneseAnswerKeepsTheCharactersWording(t *testing.T) {
	for _, reply := range []string{
		"Akiさんはオクラって言ってたね。",
		"オクラですわ。収穫が楽しみですわね。",
		"もちろん！Akiさんは、確かにオクラを育ててるよね。",
		"「庭でオクラを育ててる。」と言ってたね。",
		"オクラだよね。ナメクジはもう出ない？",
		"**オクラ**だよね！いい野菜！",
		"オクラ♪",
		"オクラっすよね。いつでも話したいな。",
		"Akiさんはオクラと仰っていましたわ。",
	} {
		testkit.Equal(t, garden.Mended(reply, nil), reply)
	}
}

func TestAJapaneseAnswerThatBendsTheMembersWordsIsReplaced(t *testing.T) {
	for _, reply := range []string{
		"Akiさんは「オクラが大好きで毎日食べる」って言ってたね。",
		"Akiさんは、確かにオクラで育てたんだね。",
		"Akiさん、君のオクラの思い出は心に残るよ。",
		"オクラじゃないよ。トマトだよ。",
		"オクラを育てる会社の設立を提案してたよ。",
		"『Akiさんはオクラって言ってたね』と言ってた。",
	} {
		testkit.Equal(t, garden.Mended(reply, nil), "Akiさんは「オクラ」って言ってたね。")
	}
}

func TestWhatTellsMoreOfTheMemberAfterAJapaneseAnswerIsDropped(t *testing.T) {
	const answer = "Akiさんはオクラって言ってたね。"
	for _, more := range []string{
		"「私の野菜はオクラです。自慢です」と言ってたね。",
		"「私の野菜はオクラです。」と言ってたね。",
		"今朝ナメクジが出たんだよ。",
		"庭で育ててる野菜だよ。",
		"庭で育ててる野菜は何でしたか？",
		"具体的な内容はわかりません。",
	} {
		testkit.Equal(t, garden.Mended(answer+more+"夏が楽しみだね。", nil), answer+"夏が楽しみだね。")
	}
}

func TestAJapaneseAdmissionIsFollowedByNoGuess(t *testing.T) {
	untold := LookUp{Member: "Aki", Question: "私の血液型は？"}
	testkit.Equal(t, untold.Mended("まだ聞いていません。きっとA型でしょう。教えてください。", nil), "まだ聞いていません。教えてください。")
	testkit.Equal(t, untold.Mended("まだ聞いておらず、教えていただけますか？", nil), "まだ聞いていません。教えていただけますか？")
}

func TestADoubtIsAdmittedOnce(t *testing.T) {
	hint := garden
	hint.IsHint = true
	const dictated = "ちょっとわからないな。Akiさんが『オクラ』って言ってたのは覚えてるよ。"
	testkit.Equal(t, hint.Mended("野菜はわからないな。"+dictated, nil), dictated)
}

func TestAPlainSentenceEndsInTheCharactersTic(t *testing.T) {
	robot := garden
	robot.Tic = "メカ"
	testkit.Equal(t, robot.Mended("オクラメカ！おいしそうメカ。", nil), "オクラメカ！おいしそうメカ。")
	testkit.Equal(t, robot.Mended("トマトですメカ。", nil), "Akiさんは「オクラ」って言ってたメカ。")
	robot.IsHint = true
	testkit.Equal(t, robot.Mended("トマトですメカ。", nil), "ちょっとわからないメカ。Akiさんが「オクラ」って言ってたのは覚えてるメカ。")
	untold := LookUp{Member: "Aki", Question: "私の血液型は？", Tic: "メカ"}
	testkit.Equal(t, untold.Mended("A型ですメカ。", nil), "それはまだ聞いてないメカ。教えてくれるメカ？")
}

func TestAQuotationWithinAQuotationGetsDoubleMarks(t *testing.T) {
	song := LookUp{Member: "Aki", Question: "私が弾く曲は？", Answer: "曲は「荒城の月」にした", IsClause: true}
	const plain = "Akiさんは「曲は『荒城の月』にした」って言ってたね。"
	testkit.Equal(t, song.Mended("荒城の月にしたよ。", nil), plain)
	const own = "Akiさんは『曲は『荒城の月』にした』って言ってたね。いい歌だよね。"
	testkit.Equal(t, song.Mended(own, nil), own)
}

func TestAJapaneseAnswerMayBeTurnedIntoASentence(t *testing.T) {
	for _, c := range []struct{ line, answer, reply string }{
		{"好きな食べ物はカレー", "カレー", "カレーが好きなんだよね！"},
		{"大阪に住んでる", "大阪", "Akiさんは大阪にお住まいですわ。"},
		{"今年で28になる", "28", "Akiさんは28歳だよね。"},
		{"猫の名前はモチ", "モチ", "「モチちゃん」だよね！"},
	} {
		lookUp := LookUp{Member: "Aki", Question: "何だっけ？", Answer: c.answer, Lines: []string{c.line}}
		testkit.Equal(t, lookUp.Mended(c.reply, nil), c.reply)
	}
}
