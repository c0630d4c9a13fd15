package statement

import (
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// standardForms rewrites western Japanese, and the less common words for "I". The other
// patterns of this package then need only the standard forms.
var standardForms = []struct {
	spoken   *lazyregexp.Regexp
	standard string
}{
	{lazyregexp.New(`(^|[、。!? ])(?:わし|ワシ|わい|ワイ|おいら|オレ|ボク|ウチ|あたい|アタシ|拙者)([のはがも、\p{Han}]|って)`), "${1}私$2"},
	{lazyregexp.New(`([しっんいうえきべ])と(?:(る)|っ([たて]))`), "${1}て$2$3"},
	{lazyregexp.New(`んど(?:(る)|っ([たて]))`), "んで$1$2"},
	{lazyregexp.New(`言う([たて])`), "言っ$1"},
	{lazyregexp.New(`(ん|何|誰|どこ|いつ|いくつ|曜日|歳)や(った|っけ|けど)`), "${1}だ$2"},
	{lazyregexp.New(`やねん`), "なんだ"},
	{lazyregexp.New(`ねん([。、!]|$)`), "んだ$1"},
	{lazyregexp.New(`([^ぁ-ゖ、。 ]|ん)や([でなわ]?[。!?]*$)`), "${1}だ$2"},
}

// normalize returns a text in the form that the patterns are written for.
func normalize(written string) string {
	text := lexicon.Normalize(written)
	for _, form := range standardForms {
		text = form.spoken.ReplaceAllString(text, form.standard)
	}
	return text
}
