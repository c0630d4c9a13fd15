package prompt

import (
	"strings"

	"omen/agent/internal/mark"
	"omen/internal/i18n"
)

// This file has the cues by which a member steers a reply.

// lastWordsLength is how many characters of a reply show the model where to go on.
const lastWordsLength = 60

var (
	cueHint = i18n.Text{
		EN: "(Stay in character, and let your reply follow this wish without mentioning it: %s)",
		JA: "（役のまま、次の希望に沿って返事を書く。希望そのものには触れない：%s）",
	}
	// Many servers refuse a request that ends in the model's own message, so a continuation is asked for in words.
	cueContinue = i18n.Text{
		EN: "(Your last reply is not finished. It ends with %s. Write only what comes next, and repeat none of it.)",
		JA: "（あなたの直前の返事には、まだ続きがある。最後は%sだった。書いたことは繰り返さず、その続きだけを書く。）",
	}
)

func (b *builder) hintCue() string {
	return cueHint.In(b.lang, quote(b.lang, b.room.Clip(b.Hint, b.room.Context/4), len(b.Hint)))
}

func (b *builder) continueCue() string {
	said := []rune(mark.Line(b.Window[len(b.Window)-1].Said()))
	lastWords := string(said)
	if len(said) > lastWordsLength {
		lastWords = "…" + strings.TrimSpace(string(said[len(said)-lastWordsLength:]))
	}
	return cueContinue.In(b.lang, quote(b.lang, lastWords, len(lastWords)))
}
