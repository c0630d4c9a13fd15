package persona

import (
	"encoding/json"
	"strings"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
	"omen/internal/i18n"
)

// This file finds the character in a card's JSON.

var (
	badJSON  = i18n.Text{EN: "the card's JSON is damaged or cut short at line %d", JA: "カードの JSON の%d行目が壊れているか、途中で切れています"}
	onlyLore = i18n.Text{EN: "this is a lorebook, not a character card. `/lore import` takes a lorebook", JA: "これはロアブックで、キャラクターカードではありません。ロアブックは `/lore import` で読み込めます"}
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
	isNested := top["spec"] != nil || (top["name"] == nil && top["data"] != nil)
	if isNested {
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
		return nil, intake.TooLarge(maxCardJSON)
	}
	if json.Valid(c.json) {
		if err := intake.CheckShape(c.json, maxItemsInAll); err != nil {
			return nil, err
		}
	}
	var top jsonFields
	err := json.Unmarshal(c.json, &top) // It decodes nothing of JSON that is not valid.
	// A line number is of no use for JSON that is hidden in a picture.
	if line, isSyntax := intake.LineOfError(c.json, err); isSyntax && c.picture == nil {
		return nil, faultf(badJSON, line)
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
