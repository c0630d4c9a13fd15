package persona

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/sentences"

	"omen/internal/clip"
	"omen/internal/i18n"
)

const descriptionLength = 100

// cardData has the fields of all versions of a character card.
type cardData struct {
	Name           string    `json:"name"`
	Nickname       string    `json:"nickname,omitempty"`
	Description    string    `json:"description"`
	Personality    string    `json:"personality"`
	Scenario       string    `json:"scenario"`
	Greeting       string    `json:"first_mes"`
	Alternates     []string  `json:"alternate_greetings"`
	GroupGreetings []string  `json:"group_only_greetings"`
	Examples       string    `json:"mes_example"`
	Rules          string    `json:"system_prompt"`
	Reminder       string    `json:"post_history_instructions"`
	Book           *cardBook `json:"character_book,omitempty"`
	Assets         []asset   `json:"assets,omitempty"`

	Extensions map[string]json.RawMessage `json:"extensions"`

	// Pygmalion's names.
	OldName     string `json:"char_name,omitempty"`
	OldPersona  string `json:"char_persona,omitempty"`
	OldGreeting string `json:"char_greeting,omitempty"`
	OldScenario string `json:"world_scenario,omitempty"`
	OldExamples string `json:"example_dialogue,omitempty"`
}

type asset struct {
	Type      string `json:"type"`
	URI       string `json:"uri"`
	Name      string `json:"name"`
	Extension string `json:"ext"`
}

// ownFields are what a card has no place for. They go under this name in its extensions.
const ownExtension = "omen"

type ownFields struct {
	Description *string  `json:"description"`
	Skills      []string `json:"skills,omitempty"`
}

// keptFields have the value that a card without them is given.
var keptFields = map[string]string{"creator_notes": `""`, "creator": `""`, "character_version": `""`, "tags": `[]`, "extensions": `{}`}

// Imported is what a card's file gave.
type Imported struct {
	Card
	Avatar []byte
	// LeftOut names what the card has and Omen does not use.
	LeftOut []Fault
}

func (im *Imported) leave(text i18n.Text, args ...any) {
	left := Fault{text, args}
	if !slices.ContainsFunc(im.LeftOut, func(f Fault) bool { return f.Error() == left.Error() }) {
		im.LeftOut = append(im.LeftOut, left)
	}
}

var (
	badJSON       = i18n.Text{EN: "the card's JSON is damaged or cut short at line %d", JA: "カードの JSON の%d行目が壊れているか、途中で切れています"}
	onlyLore      = i18n.Text{EN: "this is a lorebook, not a character card", JA: "これはロアブックで、キャラクターカードではありません"}
	leftNotes     = i18n.Text{EN: "%s, which is for readers and not for the prompt", JA: "%s（読む人向けの情報で、プロンプトには入れません）"}
	leftExtension = i18n.Text{EN: "the extension %s", JA: "拡張 %s"}
	leftField     = i18n.Text{EN: "%s, which is of the wrong type", JA: "%s（形式が違います）"}
	leftAssets    = i18n.Text{EN: "%d assets beside the avatar", JA: "アイコン以外の素材%d件"}
	leftAvatar    = i18n.Text{EN: "the avatar, which is on the web, unreadable or over %d MiB", JA: "アイコン（ウェブ上にある、読めない、%d MiB を超える、のいずれか）"}
	leftModule    = i18n.Text{EN: "RisuAI's module", JA: "RisuAI のモジュール"}
	leftMacro     = i18n.Text{EN: "the macro %s, which stays as it is written", JA: "マクロ %s（書かれたまま残ります）"}
	leftSkill     = i18n.Text{EN: "the skill %s, which is not built in", JA: "スキル %s（組み込みではありません）"}
)

// ReadCard reads a Character Card of V1, V2 or V3 from a PNG, JSON or CHARX file,
// and keeps only the given skills. Its error is a Fault. It fetches nothing.
func ReadCard(file []byte, skills []string) (im Imported, _ error) {
	c, err := unpack(file)
	if err != nil {
		return im, err
	}
	if len(c.json) > maxCardJSON {
		return im, fault(tooLarge, maxCardJSON>>20)
	}
	var top, fields map[string]json.RawMessage
	err = json.Unmarshal(c.json, &top)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && c.picture == nil {
		return im, fault(badJSON, 1+bytes.Count(c.json[:min(syntax.Offset, int64(len(c.json)))], []byte("\n")))
	} else if err != nil {
		return im, fault(damaged)
	}
	body := c.json
	if fields = top; top["spec"] != nil || top["name"] == nil && top["data"] != nil {
		if body, fields = top["data"], nil; json.Unmarshal(body, &fields) != nil {
			return im, fault(damaged)
		}
	}
	if fields["entries"] != nil {
		return im, fault(onlyLore)
	}
	if !slices.ContainsFunc([]string{"personality", "first_mes", "scenario", "mes_example", "char_persona"}, func(name string) bool { return fields[name] != nil }) &&
		(!strings.Contains(string(top["spec"]), "chara_card") && (fields["description"] == nil || fields["name"] == nil || fields["version"] != nil)) {
		return im, fault(notACard)
	}
	var data cardData
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(body, &data)); ok {
		im.leave(leftField, mistyped.Field)
	}

	im.readTexts(data)
	im.readBook(data.Book)
	im.readExtras(data, fields, skills)
	im.readAvatar(c, data.Assets)
	texts := slices.Concat([]string{im.Prompt, im.Rules, im.Reminder}, im.Greetings, im.Examples)
	for _, entry := range im.Lore {
		texts = append(texts, entry.Text)
	}
	if err := im.Check(); err != nil {
		return Imported{}, err
	}
	for _, unknown := range unknownMacros(strings.Join(texts, "\n")) {
		if len(im.LeftOut) < 40 {
			im.leave(leftMacro, clip.To(unknown, 40))
		}
	}
	return im, nil
}

var (
	exampleStart = regexp.MustCompile(`(?i)<START>`)
	lineEnds     = regexp.MustCompile(`[\pZ\t]*(?:\r\n|[\n\r\x{85}\x{2028}\x{2029}])`)
)

// Tidy gives a text plain line ends, and no control characters.
func Tidy(text string) string {
	return strings.TrimSpace(lineEnds.ReplaceAllString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) || r == '\ufeff' {
			return -1
		}
		return r
	}, text), "\n"))
}

// OneLine is Tidy for a name.
func OneLine(text string) string { return strings.Join(strings.Fields(Tidy(text)), " ") }

// SplitExamples parts example dialogue at each <START>.
func SplitExamples(text string) []string { return tidyAll(exampleStart.Split(text, -1)) }

// JoinExamples is the reverse of SplitExamples.
func JoinExamples(examples []string) string {
	if len(examples) == 0 {
		return ""
	}
	return "<START>\n" + strings.Join(examples, "\n<START>\n")
}

func tidyAll(texts []string) (kept []string) {
	for _, text := range texts {
		if text = Tidy(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

var (
	personalityIs = i18n.Text{EN: "Personality: %s", JA: "性格：%s"}
	scenarioIs    = i18n.Text{EN: "Scenario: %s", JA: "状況：%s"}
	bareName      = i18n.Text{EN: "You are {{char}}.", JA: "あなたは{{char}}です。"}
)

func (im *Imported) readTexts(d cardData) {
	im.Name, im.Nickname = OneLine(cmp.Or(d.Name, d.OldName)), OneLine(d.Nickname)
	im.Name, im.Rules, im.Reminder = cmp.Or(im.Name, im.Nickname), Tidy(d.Rules), Tidy(d.Reminder)
	im.Greetings = tidyAll(slices.Concat([]string{cmp.Or(d.Greeting, d.OldGreeting)}, d.Alternates, d.GroupGreetings))
	im.Examples = SplitExamples(cmp.Or(d.Examples, d.OldExamples))

	description, lang := Tidy(cmp.Or(d.Description, d.OldPersona)), i18n.English
	if i18n.IsJapanese(description + d.Personality + d.Greeting) {
		lang = i18n.Japanese
	}
	parts := []string{description}
	if personality := Tidy(d.Personality); personality != "" {
		parts = append(parts, personalityIs.In(lang, personality))
	}
	if scenario := Tidy(cmp.Or(d.Scenario, d.OldScenario)); scenario != "" {
		parts = append(parts, scenarioIs.In(lang, scenario))
	}
	im.Prompt = cmp.Or(strings.Join(tidyAll(parts), "\n\n"), bareName.In(lang)) // some cards are all lore
	opening := sentences.FromString(OneLine(Macros{Char: cmp.Or(im.Nickname, im.Name), Lang: lang}.Fill(clip.To(cmp.Or(Tidy(d.Personality), description), 1000))))
	if opening.Next() {
		im.Description = clip.To(strings.TrimSpace(opening.Value()), descriptionLength)
	}
}

func isBlank(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`, "[]", "{}", "false"}, strings.TrimSpace(string(value)))
}

func (im *Imported) readExtras(d cardData, fields map[string]json.RawMessage, skills []string) {
	var own ownFields
	if json.Unmarshal(d.Extensions[ownExtension], &own) == nil && own.Description != nil {
		im.Description = clip.To(OneLine(*own.Description), 2*descriptionLength)
	}
	for _, name := range own.Skills[:min(len(own.Skills), 40)] {
		if !slices.Contains(skills, name) {
			im.leave(leftSkill, clip.To(name, 40))
		} else if !slices.Contains(im.Skills, name) {
			im.Skills = append(im.Skills, name)
		}
	}
	delete(d.Extensions, ownExtension)
	for _, name := range slices.Sorted(maps.Keys(d.Extensions)) {
		if !isBlank(d.Extensions[name]) && len(im.LeftOut) < 30 {
			im.leave(leftExtension, clip.To(name, 40))
		}
	}
	fields["extensions"], _ = json.Marshal(d.Extensions)
	im.Kept = map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(keptFields)) {
		if compact, _ := json.Marshal(fields[name]); !isBlank(compact) {
			if im.Kept[name] = compact; name != "extensions" {
				im.leave(leftNotes, name)
			}
		}
	}
}

func (im *Imported) readAvatar(c container, assets []asset) {
	if c.hasModule {
		im.leave(leftModule)
	}
	main := slices.IndexFunc(assets, func(a asset) bool { return a.Type == "icon" && a.Name == "main" })
	if main < 0 {
		main = slices.IndexFunc(assets, func(a asset) bool { return a.Type == "icon" })
	}
	if others := len(assets) - min(main+1, 1); others > 0 {
		im.leave(leftAssets, others)
	}
	candidates := [][]byte{c.picture}
	if main >= 0 && assets[main].URI != "ccdefault:" {
		candidates = [][]byte{c.asset(assets[main].URI), c.picture}
		if _, encoded, inline := strings.Cut(assets[main].URI, ";base64,"); inline {
			candidates[0] = fromBase64(encoded)
		}
	}
	for _, picture := range candidates {
		if IsPicture(picture) && len(picture) <= MaxPicture {
			im.Avatar, im.Face = picture, Digest(picture)
			return
		}
	}
	if len(candidates) > 1 || c.picture != nil {
		im.leave(leftAvatar, MaxPicture>>20)
	}
}
