package persona

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/sentences"

	"omen/agent/internal/intake"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

const (
	descriptionLength = 100
	// quoteLength is how much of a key, name or macro is quoted in LeftOut.
	quoteLength = 40
)

// A card can have any number of bad keys, extensions and unknown macros. Each kind
// is reported only while LeftOut is shorter than its limit, which leaves room for
// the kinds that are read later.
const (
	reportKeysUpTo       = 20
	reportExtensionsUpTo = 30
	reportMacrosUpTo     = 40
)

// nsfwTag matches a whole tag that marks a card for adults, in a JSON list or between commas.
var nsfwTag = lazyregexp.New(`(?i)[",]\s*(?:nsfw|nsfl|18\+|r-?18g?|18禁|成人向け)\s*[",]`)

// Imported is the result of reading a card's file.
type Imported struct {
	Card
	Avatar []byte
	// LeftOut names what the card has and Omen does not use.
	LeftOut []Fault
}

// leaveOut adds to LeftOut, unless the same report is there already.
func (im *Imported) leaveOut(text i18n.Text, args ...any) {
	left := Fault{Text: text, Args: args}
	if !slices.ContainsFunc(im.LeftOut, func(f Fault) bool { return f.Error() == left.Error() }) {
		im.LeftOut = append(im.LeftOut, left)
	}
}

var (
	leftField = i18n.Text{EN: "%s, which is of the wrong type", JA: "%s（形式が違います）"}
	leftMacro = i18n.Text{EN: "the macro %s, which stays as it is written", JA: "マクロ %s（書かれたまま残ります）"}
)

// ReadCard reads a Character Card of V1, V2 or V3 from a PNG, JSON or CHARX file,
// and keeps only the given skills. Its error is a Fault. It fetches nothing.
func ReadCard(file []byte, skills []string) (Imported, error) {
	c, err := unpack(file)
	if err != nil {
		return Imported{}, err
	}
	c.json = bytes.TrimPrefix(c.json, []byte("\ufeff"))
	body, fields, err := c.characterJSON()
	if err != nil {
		return Imported{}, err
	}
	var im Imported
	var data cardData
	err = json.Unmarshal(body, &data)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		im.leaveOut(leftField, mistyped.Field)
	} else if err != nil {
		return Imported{}, err
	}
	if err := data.checkTextSize(); err != nil {
		return Imported{}, err
	}

	im.readTexts(data)
	im.readBook(data.Book)
	if err := im.checkKeys(); err != nil {
		return Imported{}, err
	}
	im.NSFW = nsfwTag.Match(fields["tags"])
	im.readOmenFields(data.Extensions[omenExtension], skills)
	delete(data.Extensions, omenExtension)
	im.keepUnusedFields(fields, data.Extensions)
	im.reportUnusedAssets(c, data.Assets)
	im.readAvatar(c, data.Assets)
	if err := im.Check(); err != nil {
		return Imported{}, err
	}
	im.reportUnknownMacros()
	return im, nil
}

func (im *Imported) reportUnknownMacros() {
	texts := slices.Concat([]string{im.Prompt, im.Rules, im.Reminder}, im.Greetings, im.Examples)
	for _, entry := range im.Lore {
		texts = append(texts, entry.Text)
	}
	for _, unknown := range unknownMacros(strings.Join(texts, "\n")) {
		if len(im.LeftOut) < reportMacrosUpTo {
			im.leaveOut(leftMacro, clip.To(unknown, quoteLength))
		}
	}
}

var (
	personalityIs = i18n.Text{EN: "Personality: %s", JA: "性格：%s"}
	scenarioIs    = i18n.Text{EN: "Scenario: %s", JA: "状況：%s"}
	bareName      = i18n.Text{EN: "You are {{char}}.", JA: "あなたは{{char}}です。"}
)

func (im *Imported) readTexts(d cardData) {
	im.Nickname = OneLine(d.Nickname)
	im.Name = cmp.Or(OneLine(cmp.Or(d.Name, d.OldName)), im.Nickname)
	im.Rules = Tidy(d.Rules)
	im.Reminder = Tidy(d.Reminder)
	im.Greetings = intake.TidyAll(slices.Concat([]string{cmp.Or(d.Greeting, d.OldGreeting)}, d.Alternates, d.GroupGreetings))
	im.Examples = SplitExamples(cmp.Or(d.Examples, d.OldExamples))

	description := Tidy(cmp.Or(d.Description, d.OldPersona))
	personality := Tidy(d.Personality)
	scenario := Tidy(cmp.Or(d.Scenario, d.OldScenario))
	lang := i18n.English
	if i18n.IsJapanese(description + d.Personality + d.Greeting) {
		lang = i18n.Japanese
	}
	im.Prompt = joinPrompt(description, personality, scenario, lang)
	macros := Macros{Char: cmp.Or(im.Nickname, im.Name), Lang: lang}
	im.Description = firstSentence(cmp.Or(personality, description), macros)
}

// joinPrompt makes one prompt of the three texts that describe a card's character.
func joinPrompt(description, personality, scenario, lang string) string {
	parts := []string{description}
	if personality != "" {
		parts = append(parts, personalityIs.In(lang, personality))
	}
	if scenario != "" {
		parts = append(parts, scenarioIs.In(lang, scenario))
	}
	prompt := strings.Join(intake.TidyAll(parts), "\n\n")
	if prompt == "" {
		return bareName.In(lang) // Some cards put everything in their lore.
	}
	return prompt
}

// firstSentence returns the start of a text, short enough for a list of personas.
func firstSentence(text string, macros Macros) string {
	opening := sentences.FromString(OneLine(macros.Fill(clip.To(text, 1000))))
	if !opening.Next() {
		return ""
	}
	return clip.To(strings.TrimSpace(opening.Value()), descriptionLength)
}
