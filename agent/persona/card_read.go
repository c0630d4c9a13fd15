package persona

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/sentences"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

const (
	descriptionLength = 100
	maxCardSkills     = 40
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

// cardData has the fields of all versions of a character card.
type cardData struct {
	Name           string             `json:"name"`
	Nickname       string             `json:"nickname,omitempty"`
	Description    string             `json:"description"`
	Personality    string             `json:"personality"`
	Scenario       string             `json:"scenario"`
	Greeting       string             `json:"first_mes"`
	Alternates     []string           `json:"alternate_greetings"`
	GroupGreetings []string           `json:"group_only_greetings"`
	Examples       string             `json:"mes_example"`
	Rules          string             `json:"system_prompt"`
	Reminder       string             `json:"post_history_instructions"`
	Book           *lorebook.BookJSON `json:"character_book,omitempty"`
	Assets         []asset            `json:"assets,omitempty"`

	Extensions map[string]json.RawMessage `json:"extensions"`

	// These are the names in Pygmalion's older format.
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

// omenExtension is the key of omenFields among a card's extensions.
const omenExtension = "omen"

// omenFields are the settings of a persona for which the card format has no place.
type omenFields struct {
	Description *string  `json:"description"`
	Skills      []string `json:"skills,omitempty"`
	// NSFW, if present, overrules the card's tags.
	NSFW *bool `json:"nsfw"`
}

// nsfwTag matches a whole tag that marks a card for adults, in a JSON list or between commas.
var nsfwTag = lazyregexp.New(`(?i)[",]\s*(?:nsfw|nsfl|18\+|r-?18g?|18禁|成人向け)\s*[",]`)

// keptFields names the fields of Card.Kept. Each maps to the JSON that an export
// writes if the card lacks the field.
var keptFields = map[string]string{"creator_notes": `""`, "creator": `""`, "character_version": `""`, "tags": `[]`, "extensions": `{}`}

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
	badJSON       = i18n.Text{EN: "the card's JSON is damaged or cut short at line %d", JA: "カードの JSON の%d行目が壊れているか、途中で切れています"}
	onlyLore      = i18n.Text{EN: "this is a lorebook, not a character card. `/lore import` takes a lorebook", JA: "これはロアブックで、キャラクターカードではありません。ロアブックは `/lore import` で読み込めます"}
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
	im.readAvatar(c, data.Assets)
	if err := im.Check(); err != nil {
		return Imported{}, err
	}
	im.reportUnknownMacros()
	return im, nil
}

// jsonFields is a JSON object whose values are not decoded yet.
type jsonFields = map[string]json.RawMessage

// characterJSON returns the object that describes the character, whole and by
// field. V1 has that object at the top, and later versions have it under "data".
func (c container) characterJSON() (body []byte, fields jsonFields, err error) {
	top, err := c.topFields()
	if err != nil {
		return nil, nil, err
	}
	body, fields = c.json, top
	if nested := top["spec"] != nil || (top["name"] == nil && top["data"] != nil); nested {
		body, fields = top["data"], nil
		if err := json.Unmarshal(body, &fields); err != nil {
			return nil, nil, faultf(damaged)
		}
	}
	if fields["entries"] != nil {
		return nil, nil, faultf(onlyLore)
	}
	if !isCharacter(string(top["spec"]), fields) {
		return nil, nil, faultf(notACard)
	}
	return body, fields, nil
}

func (c container) topFields() (jsonFields, error) {
	if len(c.json) > maxCardJSON {
		return nil, faultf(tooLarge, maxCardJSON>>20)
	}
	if json.Valid(c.json) {
		if err := intake.CheckShape(c.json, maxItemsInAll); err != nil {
			return nil, err
		}
	}
	var top jsonFields
	err := json.Unmarshal(c.json, &top) // It decodes nothing of JSON that is not valid.
	// A line number is of no use for JSON that is hidden in a picture.
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && c.picture == nil {
		valid := c.json[:min(syntax.Offset, int64(len(c.json)))]
		return nil, faultf(badJSON, 1+bytes.Count(valid, []byte("\n")))
	}
	if err != nil {
		return nil, faultf(damaged)
	}
	return top, nil
}

// isCharacter tells a card from other JSON.
func isCharacter(spec string, fields jsonFields) bool {
	if strings.Contains(spec, "chara_card") {
		return true
	}
	for _, name := range []string{"personality", "first_mes", "scenario", "mes_example", "char_persona"} {
		if fields[name] != nil {
			return true
		}
	}
	// A package's manifest has a name and a description too, but also a version.
	return fields["name"] != nil && fields["description"] != nil && fields["version"] == nil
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

func isBlank(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`, "[]", "{}", "false"}, strings.TrimSpace(string(value)))
}

// isInUse tells an extension that an author filled in from one that an editor writes into every card.
func isInUse(name string, extension json.RawMessage) bool {
	if name == "talkativeness" {
		level, _ := intake.NumberIn(extension)
		return level != 0.5 && !isBlank(extension)
	}
	var note struct{ Prompt json.RawMessage }
	if name == "depth_prompt" && json.Unmarshal(extension, &note) == nil {
		extension = note.Prompt // Its depth and role are set even if it has no text.
	}
	var value any
	json.Unmarshal(extension, &value)
	return hasContent(value)
}

// hasContent reports whether decoded JSON holds anything but empty texts and false.
func hasContent(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.TrimSpace(value) != ""
	case []any:
		return slices.ContainsFunc(value, hasContent)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), hasContent)
	}
	return value != nil && value != false
}

// readOmenFields restores what Export put in a card's extensions.
func (im *Imported) readOmenFields(extension json.RawMessage, allowedSkills []string) {
	var settings omenFields
	if err := json.Unmarshal(extension, &settings); err == nil && settings.Description != nil {
		im.Description = clip.To(OneLine(*settings.Description), 2*descriptionLength)
	}
	if settings.NSFW != nil {
		im.NSFW = *settings.NSFW
	}
	for _, name := range settings.Skills[:min(len(settings.Skills), maxCardSkills)] {
		if !slices.Contains(allowedSkills, name) {
			im.leaveOut(leftSkill, clip.To(name, quoteLength))
		} else if !slices.Contains(im.Skills, name) {
			im.Skills = append(im.Skills, name)
		}
	}
}

// keepUnusedFields saves, for an export, what Omen does not use, and reports it.
// extensions are those of other programs.
func (im *Imported) keepUnusedFields(fields, extensions jsonFields) {
	for _, name := range slices.Sorted(maps.Keys(extensions)) {
		if len(im.LeftOut) < reportExtensionsUpTo && isInUse(name, extensions[name]) {
			im.leaveOut(leftExtension, clip.To(name, quoteLength))
		}
	}
	fields["extensions"], _ = json.Marshal(extensions)
	im.Kept = jsonFields{}
	for _, name := range slices.Sorted(maps.Keys(keptFields)) {
		compact, _ := json.Marshal(fields[name])
		if isBlank(compact) {
			continue
		}
		im.Kept[name] = compact
		if name != "extensions" {
			im.leaveOut(leftNotes, name)
		}
	}
}

// readAvatar prefers the card's icon asset to the file's own picture.
func (im *Imported) readAvatar(c container, assets []asset) {
	if c.hasModule {
		im.leaveOut(leftModule)
	}
	icon, hasIcon := mainIcon(assets)
	otherAssets := len(assets)
	if hasIcon {
		otherAssets--
	}
	if otherAssets > 0 {
		im.leaveOut(leftAssets, otherAssets)
	}

	var candidates [][]byte
	if hasIcon && icon.URI != "ccdefault:" { // That URI means the file's own picture.
		candidates = append(candidates, c.assetData(icon.URI))
	}
	if c.picture != nil {
		candidates = append(candidates, c.picture)
	}
	for _, picture := range candidates {
		if IsPicture(picture) && len(picture) <= MaxPicture {
			im.Avatar = picture
			im.Face = Digest(picture)
			return
		}
	}
	if len(candidates) > 0 {
		im.leaveOut(leftAvatar, MaxPicture>>20)
	}
}

// mainIcon returns the icon named "main", or else the first icon.
func mainIcon(assets []asset) (icon asset, found bool) {
	i := slices.IndexFunc(assets, func(a asset) bool { return a.Type == "icon" && a.Name == "main" })
	if i < 0 {
		i = slices.IndexFunc(assets, func(a asset) bool { return a.Type == "icon" })
	}
	if i < 0 {
		return asset{}, false
	}
	return assets[i], true
}

// assetData returns the bytes of a data URI or of an embedded file, or nil.
func (c container) assetData(uri string) []byte {
	if _, encoded, inline := strings.Cut(uri, ";base64,"); inline {
		return fromBase64(encoded)
	}
	return c.asset(uri)
}
