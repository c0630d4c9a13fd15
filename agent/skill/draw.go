package skill

import (
	"context"
	"errors"
	"slices"
	"strings"

	"omen/agent/internal/classify"
	"omen/agent/internal/toolcall"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
	"omen/internal/spelling"
)

// These keep a prompt within the 4,000 characters that DALL·E 3 takes.
const (
	longestDescription = 1500
	longestLooks       = 500
	mostPortrayed      = 4
)

var drawingDoing = i18n.Text{EN: "🎨 Drawing…", JA: "🎨 絵を描いています…"}

// selfPortrait matches the words with which a character describes a picture of itself.
var selfPortrait = lazyregexp.New(`(?i)\b(?:selfie|self[- ]portrait|myself|yourself|of me)\b|^me\b|自撮り|自画像|セルフィー|自分|^(?:` + lexicon.JapaneseI + `|ボク)[のがと]`)

func drawPicture(scene Scene) Skill {
	type args struct {
		Description string `json:"description" jsonschema:"What the picture shows. Call yourself and other characters by name, and their looks are added."`
	}
	const description = "Draw a picture and post it, when someone asks for a drawing, a photo or a selfie. One for each message."
	skill := define(description, func(ctx context.Context, a args) (Result, error) {
		subject := clip.To(strings.TrimSpace(a.Description), longestDescription)
		if subject == "" {
			return Result{}, errors.New("the description is empty")
		}
		return scene.Draw(ctx, withLooks(subject, scene)), nil
	})
	skill.Doing = drawingDoing.In(scene.Lang)
	skill.Once = true
	return skill
}

// IsDrawing reports whether a name stands for the built-in skill that draws, when a persona calls it.
func IsDrawing(set *persona.Set, p *persona.Persona, name string) bool {
	_, isOwners := ownersSkill(set, p, name)
	return name == toolcall.DrawPicture && !isOwners
}

// withLooks adds the looks of the characters in a description, whom an image model does not know.
// They are in English where there is a choice, as some image models read nothing else.
func withLooks(description string, scene Scene) string {
	var portrayed []*persona.Persona
	folded := classify.Normalise(description)
	for _, p := range scene.Personas.Personas {
		if nameIn(folded, p) != "" {
			portrayed = append(portrayed, p)
		}
	}
	isSpeaker := func(p *persona.Persona) bool { return p.ID == scene.Persona.ID }
	if selfPortrait.MatchString(description) && !slices.ContainsFunc(portrayed, isSpeaker) {
		portrayed = slices.Insert(portrayed, 0, scene.Persona)
	}
	prompt := description
	for _, p := range portrayed[:min(len(portrayed), mostPortrayed)] {
		name := nameIn(folded, p)
		if name == "" {
			name = "The subject of the self-portrait"
		}
		if looks := looksOf(p); looks != "" {
			prompt += "\n" + name + ": " + clip.To(looks, longestLooks)
		}
	}
	return prompt
}

func looksOf(p *persona.Persona) string {
	looks := p.Looks.In(i18n.English)
	if looks == "" {
		looks = p.Description.In(i18n.English)
	}
	return strings.TrimSpace(p.Macros(i18n.English).Fill(looks))
}

// nameIn returns the name by which a folded text calls a persona, or "". An alias that the
// persona's own texts use, such as "robot", is a common noun: a robot need not be this one.
func nameIn(text string, p *persona.Persona) string {
	about := strings.ToLower(strings.Join([]string{p.Looks.EN, p.Looks.JA, p.Description.EN, p.Description.JA}, "\n"))
	isCommonNoun := func(alias string) bool { return strings.Contains(about, strings.ToLower(alias)) }
	aliases := slices.DeleteFunc(slices.Clone(p.Aliases), isCommonNoun)
	for _, name := range append([]string{p.Name.EN, p.Name.JA, p.Nickname}, aliases...) {
		if folded := classify.Normalise(name); folded != "" && spelling.ReplaceWord(text, folded, "") != text {
			return name
		}
	}
	return ""
}
