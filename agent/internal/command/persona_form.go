package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"omen/agent/internal/manage"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file has the forms of /persona create and edit. A text that is too long
// for a form is never put in one whole: it is edited part by part.

const (
	formLimit = 4000
	// partLength leaves a part room to grow, even if all of it is emoji.
	partLength = 1800
)

type cardField struct {
	name     string
	label    i18n.Text
	limit    int
	required bool
	get      func(*persona.Card) string
	set      func(*persona.Card, string)
}

var cardFields = []cardField{
	{
		name: "name", label: i18n.Text{EN: "Name", JA: "名前"}, limit: persona.MaxName, required: true,
		get: func(c *persona.Card) string { return c.Name },
		set: func(c *persona.Card, s string) { c.Name = persona.OneLine(s) },
	},
	{
		name: "description", label: i18n.Text{EN: "Who they are, in one line", JA: "ひとことで紹介"}, limit: 200,
		get: func(c *persona.Card) string { return c.Description },
		set: func(c *persona.Card, s string) { c.Description = persona.OneLine(s) },
	},
	{
		name: "prompt", label: i18n.Text{EN: "Story, character and looks", JA: "生い立ち、性格、見た目"}, limit: formLimit, required: true,
		get: func(c *persona.Card) string { return c.Prompt },
		set: func(c *persona.Card, s string) { c.Prompt = persona.Tidy(s) },
	},
	{
		name: "greeting", label: i18n.Text{EN: "Greeting", JA: "最初のあいさつ"}, limit: formLimit,
		get: firstGreeting,
		set: setFirstGreeting,
	},
	{
		name: "examples", label: i18n.Text{EN: "Sample lines", JA: "せりふの例"}, limit: formLimit,
		get: func(c *persona.Card) string { return persona.JoinExamples(c.Examples) },
		set: func(c *persona.Card, s string) { c.Examples = persona.SplitExamples(s) },
	},
}

func firstGreeting(c *persona.Card) string {
	if len(c.Greetings) == 0 {
		return ""
	}
	return c.Greetings[0]
}

// setFirstGreeting removes the first greeting if the text is empty.
func setFirstGreeting(c *persona.Card, text string) {
	c.Greetings = slices.Replace(c.Greetings, 0, min(len(c.Greetings), 1), persona.Tidy(text))
	c.Greetings = slices.DeleteFunc(c.Greetings, func(greeting string) bool { return greeting == "" })
}

var (
	pickPart        = i18n.Text{EN: "**%s** has more text than a form holds, so it is edited in parts.", JA: "**%s** の設定はフォームに収まらないため、分けて編集します。"}
	whichPart       = i18n.Text{EN: "Part to edit…", JA: "編集する部分を選ぶ"}
	shortTexts      = i18n.Text{EN: "The name and the short texts", JA: "名前と短い項目"}
	editedMeanwhile = i18n.Text{EN: "the character was changed meanwhile, so run /persona edit again", JA: "途中でキャラクターが変更されました。もう一度 /persona edit を実行してください"}
	laterPartsIn    = i18n.Text{EN: "\nFor the parts past these, edit the card that /persona export gives.", JA: "\nこれより後の部分は、/persona export のカードを編集してください。"}
)

func (f cardField) fits(c *persona.Card) bool { return clip.UTF16Length(f.get(c)) <= f.limit }

// form answers with a form of the fields that fit in one.
func (r *request) form(c *persona.Card, args Args) (Answer, error) {
	form := &Form{Args: args}
	for _, f := range cardFields {
		if f.fits(c) {
			form.Inputs = append(form.Inputs, Input{Option: f.name, Label: f.label.In(r.Lang), Text: f.get(c), Limit: f.limit, Optional: !f.required})
		}
	}
	return Answer{Form: form}, nil
}

// fill copies the texts of a submitted form into a card, and reports whether there were any.
func (r *request) fill(c *persona.Card) (submitted bool) {
	for _, f := range cardFields {
		if text, given := r.args[f.name]; given && f.fits(c) {
			f.set(c, text)
			submitted = true
		}
	}
	return submitted
}

func createPersona(r *request) (Answer, error) {
	var card persona.Card
	if !r.fill(&card) {
		return r.form(&card, Args{})
	}
	return r.saySaved(card.Name, addMore.In(r.Lang), r.do.Personas.Create(r.ctx, r.state, card))
}

func editPersona(r *request, p manage.ServerPersona) (Answer, error) {
	if r.args["avatar"] != "" || r.args["skills"] != "" || r.args["nsfw"] != "" {
		return r.applyPersonaOptions(p)
	}
	if r.fill(&p.Card) {
		return r.savePersona(p, nil)
	}
	part, isPicked := r.args["part"]
	hasLongText := slices.ContainsFunc(cardFields, func(f cardField) bool { return !f.fits(&p.Card) })
	switch {
	case part == "short" || !hasLongText:
		return r.form(&p.Card, Args{"persona": p.ID})
	case isPicked:
		return r.editPart(p, part)
	}
	return r.offerParts(p)
}

func (r *request) offerParts(p manage.ServerPersona) (Answer, error) {
	choices := []Choice{{Value: "short", Label: shortTexts}}
	for _, f := range cardFields {
		if f.fits(&p.Card) {
			continue
		}
		parts := partsOf(f.get(&p.Card))
		for i, part := range parts {
			choices = append(choices, Choice{
				Value: partName(f, i, &p.Card),
				Label: i18n.Same(fmt.Sprintf("%s %d/%d", f.label.In(r.Lang), i+1, len(parts))),
				About: i18n.Same(clip.To(persona.OneLine(part), 60)),
			})
		}
	}
	text := pickPart.In(r.Lang, p.Name)
	if len(choices) > MaxChoices {
		text += laterPartsIn.In(r.Lang)
	}
	return Answer{Text: text, Picker: &Picker{Prompt: whichPart.In(r.Lang), Option: "part", Args: Args{"persona": p.ID}, Choices: choices}}, nil
}

// partName changes with the text, so that a stale form overwrites nothing.
func partName(f cardField, i int, c *persona.Card) string {
	return f.name + strconv.Itoa(i) + "-" + persona.Digest([]byte(f.get(c)))
}

func (r *request) editPart(p manage.ServerPersona, name string) (Answer, error) {
	for _, f := range cardFields {
		parts := partsOf(f.get(&p.Card))
		for i, old := range parts {
			if partName(f, i, &p.Card) != name {
				continue
			}
			text, written := r.args["text"]
			if !written {
				input := Input{Option: "text", Label: f.label.In(r.Lang), Text: strings.TrimSpace(old), Limit: formLimit, Optional: true}
				return Answer{Form: &Form{Args: Args{"persona": p.ID, "part": name}, Inputs: []Input{input}}}, nil
			}
			// A form drops the space that joined the part to its neighbours.
			parts[i] = strings.Replace(old, strings.TrimSpace(old), strings.TrimSpace(text), 1)
			f.set(&p.Card, strings.Join(parts, ""))
			return r.savePersona(p, nil)
		}
	}
	return r.sayFault(persona.Fault{Text: editedMeanwhile})
}

// partsOf cuts a text into parts that a form can hold.
func partsOf(text string) (parts []string) {
	runes := []rune(text)
	for len(runes) > 0 {
		end := partEnd(runes)
		parts = append(parts, string(runes[:end]))
		runes = runes[end:]
	}
	return parts
}

// partEnd returns the length of the first part. It ends at a line end, or else at a space or
// a full stop, if one lies in its second half.
func partEnd(runes []rune) int {
	if len(runes) < partLength {
		return len(runes)
	}
	isLineEnd := func(r rune) bool { return r == '\n' }
	isPause := func(r rune) bool { return unicode.IsSpace(r) || r == '。' }
	for _, isBreak := range []func(rune) bool{isLineEnd, isPause} {
		for at := partLength - 1; at > partLength/2; at-- {
			if isBreak(runes[at]) {
				return at + 1
			}
		}
	}
	return partLength
}
