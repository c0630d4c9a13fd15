package statement

import (
	"strings"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file rewrites the ways in which people type, so that the other patterns of this package
// need only the standard forms.

type rewriting struct {
	typed    *lazyregexp.Regexp
	standard string
}

// englishForms has the spellings of chat.
var englishForms = []rewriting{
	{lazyregexp.New(`\bw[aou]t(s?)\b`), "what$1"},
	{lazyregexp.New(`\b(what|where|when|how)'?d\b`), "$1 did"},
	{lazyregexp.New(`\b(what|where|who|when|how)s\b`), "$1's"},
	{lazyregexp.New(`\b(can|don|didn|doesn|isn|haven|won)t\b`), "$1't"},
	{lazyregexp.New(`\bu\.k\b`), "uk"},
	{lazyregexp.New(`\bu\.s\b`), "usa"},
	{lazyregexp.New(`\bu\b`), "you"},
	{lazyregexp.New(`\bur\b`), "your"},
	{lazyregexp.New(`\b(?:rn|atm)\b`), "currently"},
}

// questionEnd tells 「わかりますか」 from 「中国語がわかります」.
const questionEnd = `(?:(?:かしら|か)[。?]*|\?+)$`

// japaneseForms has spaces between words and playful spelling, then the less common words for "I", then
// western Japanese, and then casual and polite endings.
var japaneseForms = []rewriting{
	{lazyregexp.New(`([はがをにのとで]) +([\p{Han}ぁ-ゖァ-ヺ])`), "$1$2"},
	{lazyregexp.New(`([るた何誰]|どこ|いつ|何.)カナ([^ァ-ヺー]|$)`), "${1}かな$2"},

	{lazyregexp.New(`(^|[、。!? ])(?:わたくし|わし|わい|おいら|あたい)([のはがも、\p{Han}]|って)`), "${1}私$2"},
	{lazyregexp.New(`(^|[^ァ-ヺー])(?:ワシ|ワイ|オレ|ボク|ウチ|アタシ|拙者)([のはがも、\p{Han}]|って)`), "${1}私$2"},

	{lazyregexp.New(`([しっんいうえきべ])と(?:(る)|っ([たて]))`), "${1}て$2$3"},
	{lazyregexp.New(`んど(?:(る)|っ([たて]))`), "んで$1$2"},
	{lazyregexp.New(`言う([たて])`), "言っ$1"},
	{lazyregexp.New(`(ん|何|誰|どこ|いつ|いくつ|曜日|歳)や(った|っけ|けど|\??$)`), "${1}だ$2"},
	{lazyregexp.New(`やねん`), "なんだ"},
	{lazyregexp.New(`ねん([。、!]|$)`), "んだ$1"},
	{lazyregexp.New(`([^ぁ-ゖ、。 ]|ん)や([でなわ]?[。!?]*$)`), "${1}だ$2"},

	{lazyregexp.New(`([るたん])かい\?+$`), "$1?"},
	{lazyregexp.New(`(?:(ん)す|っす)(か|けど|よ|ね|[。、!?]|$)`), "${1}です$2"},
	{lazyregexp.New(`(?:ご存[じ知](?:です)?|知ってい?ます)` + questionEnd), "知ってる?"},
	{lazyregexp.New(`お?[わ分]か(?:ります|りです)` + questionEnd), "わかる?"},
	{lazyregexp.New(`([てで])(?:い?らっしゃ(?:る|います)|おります|おいでです)`), "${1}る"},
	{lazyregexp.New(`お?(?:話し?|伝え)(?:いた)?しました|お(?:話し?|伝え)した|話しました|言いました|申しました`), "話した"},
	{lazyregexp.New(`たかしら[。?]*$`), "たっけ?"},
	{lazyregexp.New(`かしら[。?]*$`), "?"},
}

// normalize returns a text in the form that the patterns are written for.
func normalize(written string) string {
	text := strings.ReplaceAll(lexicon.Normalize(written), "’", "'")
	forms := englishForms
	if i18n.IsJapanese(text) {
		forms = japaneseForms
	}
	for _, form := range forms {
		text = form.typed.ReplaceAllString(text, form.standard)
	}
	return text
}
