package persona

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"omen/agent/internal/intake"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file reads a card's extensions, and keeps the fields that only an export needs.

var (
	leftNotes     = i18n.Text{EN: "%s, which is for readers and not for the prompt", JA: "%s（読む人向けの情報で、プロンプトには入れません）"}
	leftExtension = i18n.Text{EN: "the extension %s", JA: "拡張 %s"}
	leftSkill     = i18n.Text{EN: "the skill %s, which is not built in", JA: "スキル %s（組み込みではありません）"}
)

const maxCardSkills = 40

// omenExtension is the key of omenFields among a card's extensions.
const omenExtension = "omen"

// omenFields are the settings of a persona for which the card format has no place.
type omenFields struct {
	Description *string  `json:"description"`
	Skills      []string `json:"skills,omitempty"`
	// NSFW, if present, overrules the card's tags.
	NSFW *bool `json:"nsfw"`
}

// keptFields names the fields of Card.Kept. Each maps to the JSON that an export
// writes if the card lacks the field.
var keptFields = map[string]string{"creator_notes": `""`, "creator": `""`, "character_version": `""`, "tags": `[]`, "extensions": `{}`}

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

// isBlank reports whether a value is missing, false or empty.
func isBlank(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", `""`, "[]", "{}", "false"}, strings.TrimSpace(string(value)))
}

// isInUse tells an extension that an author filled in from one that an editor writes into every card.
func isInUse(name string, extension json.RawMessage) bool {
	if name == "talkativeness" {
		const defaultLevel = 0.5
		level, _ := intake.NumberIn(extension)
		return level != defaultLevel && !isBlank(extension)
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
