package draft

import (
	"cmp"
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"omen/agent/internal/intake"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

const (
	// MaxSentence is how many characters the sentence for a character may have.
	MaxSentence = 500
	maxID       = 32
	// fewestDialogues is how many of the questions the model must have answered.
	fewestDialogues = 2
)

// CharacterDraft is a new character in one language. No text is empty, and each is one line.
type CharacterDraft struct {
	// ID is a valid persona id, which another persona may already have.
	ID          string
	Name        string
	Description string
	Prompt      string
	Manner      string
	Looks       string
	Greeting    string
	// Dialogues has two or three exchanges.
	Dialogues []Dialogue
}

// Dialogue is something that a person might say, and the character's reply.
type Dialogue struct{ User, Reply string }

var (
	noSentence    = i18n.Text{EN: "describe the character in a few words first", JA: "どんなキャラクターか、ひとこと書いてください"}
	longSentence  = i18n.Text{EN: "the description is longer than %d characters", JA: "説明が%d文字を超えています"}
	wrongLanguage = i18n.Text{
		EN: "the model wrote in another language, so try again, or describe the character in English",
		JA: "モデルが別の言語で書きました。もう一度試すか、キャラクターを日本語で説明してください",
	}
	// promptFrame takes the name, the description, the story, the looks and the manner.
	promptFrame = i18n.Text{
		EN: "You are %s. %s %s Your looks: %s How you speak: %s",
		JA: "あなたは「%s」です。%s%s見た目：%s話し方：%s",
	}
)

// questions are the members' side of the dialogues. A small model that writes both sides mixes them up.
var questions = []struct {
	key  string
	text i18n.Text
}{
	{"how_are_you", i18n.Text{EN: "How are you today?", JA: "今日の調子はどう？"}},
	{"what_do_you_like", i18n.Text{EN: "What do you like?", JA: "好きなものは何？"}},
	{"i_am_tired", i18n.Text{EN: "I'm a bit tired.", JA: "ちょっと疲れちゃった。"}},
}

func replyTo(question i18n.Text) i18n.Text {
	return i18n.Text{EN: `their reply to "` + question.EN + `"`, JA: "「" + question.JA + "」への返事"}
}

var characterForm = form{
	task:           i18n.Text{EN: "You invent a character for a chat, from an idea.", JA: "アイデアをもとに、チャットで話すキャラクターを考えてください。"},
	exampleSubject: i18n.Text{EN: "a shy ghost who runs a library", JA: "図書館に住む恥ずかしがりの幽霊"},
	maxTokens:      700,
	fields: []field{
		{
			key: "name", limit: 40,
			hint:    i18n.Text{EN: "a short name", JA: "短い名前"},
			example: i18n.Text{EN: "Wisp", JA: "しおり"},
		},
		{
			key: "id", limit: maxID,
			hint:    i18n.Text{EN: "the name in small letters", JA: "名前のローマ字"},
			example: i18n.Text{EN: "wisp", JA: "shiori"},
		},
		{
			key: "description", limit: 200,
			hint:    i18n.Text{EN: "who they are, in one line", JA: "ひとことの紹介"},
			example: i18n.Text{EN: "A shy ghost who looks after an old library.", JA: "古い図書館を守る、恥ずかしがりの幽霊。"},
		},
		{
			key: "story", limit: 800,
			hint: i18n.Text{EN: `their past and their nature, in two sentences that start with "You"`, JA: "生い立ちと性格を2文で"},
			example: i18n.Text{
				EN: "You have shelved books here for a hundred years. You hide from strangers, but forget your fear when books come up.",
				JA: "百年前から本の整理を続けている。人見知りだが、本の話になると止まらない。",
			},
		},
		{
			key: "looks", limit: 200,
			hint:    i18n.Text{EN: "what they look like", JA: "見た目"},
			example: i18n.Text{EN: "A small, see-through figure in round glasses.", JA: "丸眼鏡をかけた、半透明の小さな姿。"},
		},
		{
			key: "manner", limit: 200,
			hint:    i18n.Text{EN: "how they speak", JA: "口調や語尾"},
			example: i18n.Text{EN: `Short, polite whispers that often start with "Um".`, JA: "小声の丁寧語。よく「あの…」と言いよどむ。"},
		},
		{
			key: "greeting", limit: 300,
			hint:    i18n.Text{EN: "their first words to a visitor", JA: "最初のあいさつのせりふ"},
			example: i18n.Text{EN: "Um... welcome. Please don't scream.", JA: "あの…いらっしゃいませ。驚かないでくださいね。"},
		},
		{
			key: questions[0].key, hint: replyTo(questions[0].text), limit: 300,
			example: i18n.Text{EN: "Um, a little see-through, thank you.", JA: "あの…今日も少し透けています。"},
		},
		{
			key: questions[1].key, hint: replyTo(questions[1].text), limit: 300,
			example: i18n.Text{EN: "The smell of old paper, I think.", JA: "古い紙のにおい、でしょうか。"},
		},
		{
			key: questions[2].key, hint: replyTo(questions[2].text), limit: 300,
			example: i18n.Text{EN: "Oh... the chair by the window is free.", JA: "窓ぎわの席が空いていますよ…。"},
		},
	},
}

// Character drafts a character in lang from one sentence, such as "a grumpy lighthouse cat".
// It makes one request, of a few hundred tokens each way.
func Character(ctx context.Context, routes []llm.Route, lang, sentence string) (CharacterDraft, error) {
	sentence = persona.OneLine(sentence)
	if sentence == "" {
		return CharacterDraft{}, intake.Faultf(noSentence)
	}
	if utf8.RuneCountInString(sentence) > MaxSentence {
		return CharacterDraft{}, intake.Faultf(longSentence, MaxSentence)
	}
	found, err := characterForm.fill(ctx, routes, lang, sentence)
	if err != nil {
		return CharacterDraft{}, err
	}
	return characterFrom(found, lang)
}

func characterFrom(found answers, lang string) (CharacterDraft, error) {
	c := CharacterDraft{
		ID:          idFor(found["name"], found["id"]),
		Name:        found["name"],
		Description: found["description"],
		Manner:      found["manner"],
		Looks:       found["looks"],
		Greeting:    found["greeting"],
	}
	var unanswered []string
	for _, question := range questions {
		if reply := found[question.key]; reply != "" {
			c.Dialogues = append(c.Dialogues, Dialogue{User: question.text.In(lang), Reply: spokenWords(reply)})
		} else {
			unanswered = append(unanswered, question.key)
		}
	}
	required := []string{"name", "description", "story", "looks", "manner", "greeting"}
	if len(c.Dialogues) < fewestDialogues {
		required = append(required, unanswered...)
	}
	if err := characterForm.check(found, lang, required...); err != nil {
		return CharacterDraft{}, err
	}
	if i18n.IsJapanese(c.Description+found["story"]+c.Greeting) != (lang == i18n.Japanese) {
		return CharacterDraft{}, intake.Faultf(wrongLanguage)
	}
	c.Prompt = promptFrame.In(lang, c.Name,
		withFullStop(c.Description, lang), withFullStop(found["story"], lang), withFullStop(c.Looks, lang), withFullStop(c.Manner, lang))
	return c, nil
}

// reportedSpeech matches a line that describes what a character says, where the words alone were asked for.
var reportedSpeech = lazyregexp.New(`^(?:.*「(.+)」|(.+[！？。]))と(?:言うと、.*|言います|答えます|話します)。?$`)

func spokenWords(line string) string { return reportedSpeech.ReplaceAllString(line, "$1$2") }

// idFor prefers an id that any keyboard can type: the name itself, or else the model's spelling of it.
func idFor(name, romanised string) string {
	isWide := func(r rune) bool { return r > unicode.MaxASCII }
	if strings.ContainsFunc(name, isWide) && !strings.ContainsFunc(romanised, isWide) {
		name = cmp.Or(romanised, name)
	}
	return persona.IDFor(name, maxID)
}

var fullStop = i18n.Text{EN: ".", JA: "。"}

// withFullStop lets a text stand before another in a paragraph.
func withFullStop(text, lang string) string {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"'”`))
	if strings.ContainsRune(".!?。！？…", last) {
		return text
	}
	return text + fullStop.In(lang)
}
