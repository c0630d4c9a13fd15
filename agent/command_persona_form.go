package agent

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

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
		"name", i18n.Text{EN: "Name", JA: "名前"}, persona.MaxName, true,
		func(c *persona.Card) string { return c.Name }, func(c *persona.Card, s string) { c.Name = persona.OneLine(s) },
	},
	{
		"description", i18n.Text{EN: "Who they are, in one line", JA: "ひとことで紹介"}, 200, false,
		func(c *persona.Card) string { return c.Description }, func(c *persona.Card, s string) { c.Description = persona.OneLine(s) },
	},
	{
		"prompt", i18n.Text{EN: "Story, character and looks", JA: "生い立ち、性格、見た目"}, formLimit, true,
		func(c *persona.Card) string { return c.Prompt }, func(c *persona.Card, s string) { c.Prompt = persona.Tidy(s) },
	},
	{
		"greeting", i18n.Text{EN: "Greeting", JA: "最初のあいさつ"}, formLimit, false,
		func(c *persona.Card) string { return strings.Join(c.Greetings[:min(len(c.Greetings), 1)], "") },
		func(c *persona.Card, s string) {
			c.Greetings = slices.DeleteFunc(slices.Replace(c.Greetings, 0, min(len(c.Greetings), 1), persona.Tidy(s)), func(s string) bool { return s == "" })
		},
	},
	{
		"examples", i18n.Text{EN: "Sample lines", JA: "せりふの例"}, formLimit, false,
		func(c *persona.Card) string { return persona.JoinExamples(c.Examples) }, func(c *persona.Card, s string) { c.Examples = persona.SplitExamples(s) },
	},
}

var (
	pickPart     = i18n.Text{EN: "**%s** has more text than a form holds, so it is edited in parts.", JA: "**%s** の設定はフォームに収まらないため、分けて編集します。"}
	whichPart    = i18n.Text{EN: "Part to edit…", JA: "編集する部分を選ぶ"}
	shortTexts   = i18n.Text{EN: "The name and the short texts", JA: "名前と短い項目"}
	editedAside  = i18n.Text{EN: "the character was changed meanwhile, so run /persona edit again", JA: "途中でキャラクターが変更されました。もう一度 /persona edit を実行してください"}
	laterPartsIn = i18n.Text{EN: "\nFor the parts past these, edit the card that /persona export gives.", JA: "\nこれより後の部分は、/persona export のカードを編集してください。"}
)

func (f cardField) fits(c *persona.Card) bool { return len(utf16.Encode([]rune(f.get(c)))) <= f.limit }

// form has the fields that fit.
func (r *request) form(c *persona.Card, args Args) (Answer, error) {
	form := &Form{Args: args}
	for _, f := range cardFields {
		if f.fits(c) {
			form.Inputs = append(form.Inputs, Input{Option: f.name, Label: f.label.In(r.Lang), Text: f.get(c), Limit: f.limit, Optional: !f.required})
		}
	}
	return Answer{Form: form}, nil
}

// fill reports whether a form has been submitted.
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
	var p own
	if !r.fill(&p.Card) {
		return r.form(&p.Card, Args{})
	}
	var taken bool
	if p.id, taken = r.idFor(p.Name); taken {
		return r.refusal(fault(nameTaken))
	}
	answer, err := r.saveOwn(p, nil)
	if answer.saved {
		answer.Text += addMore.In(r.Lang)
	}
	return answer, err
}

func editPersona(r *request, p own) (Answer, error) {
	part, picked := r.args["part"]
	switch {
	case r.args["avatar"]+r.args["skills"] != "":
		return r.equip(p)
	case r.fill(&p.Card):
		return r.saveOwn(p, nil)
	case part == "short" || !slices.ContainsFunc(cardFields, func(f cardField) bool { return !f.fits(&p.Card) }):
		return r.form(&p.Card, Args{"persona": p.id})
	case picked:
		return r.editPart(p, part)
	}
	answer, _ := r.say(pickPart, p.Name)
	picker := &Picker{Prompt: whichPart.In(r.Lang), Option: "part", Args: Args{"persona": p.id}, Choices: []Choice{{Value: "short", Label: shortTexts}}}
	for _, f := range cardFields {
		parts := partsOf(f.get(&p.Card))
		for i := 0; i < len(parts) && !f.fits(&p.Card); i++ {
			picker.Choices = append(picker.Choices, Choice{
				Value: partName(f, i, &p.Card), About: i18n.Same(clip.To(persona.OneLine(parts[i]), 60)),
				Label: i18n.Same(fmt.Sprintf("%s %d/%d", f.label.In(r.Lang), i+1, len(parts))),
			})
		}
	}
	if answer.Picker = picker; len(picker.Choices) > MaxChoices {
		answer.Text += laterPartsIn.In(r.Lang)
	}
	return answer, nil
}

// partName changes with the text, so that a stale form overwrites nothing.
func partName(f cardField, i int, c *persona.Card) string {
	return f.name + strconv.Itoa(i) + "-" + persona.Digest([]byte(f.get(c)))
}

func (r *request) editPart(p own, name string) (Answer, error) {
	for _, f := range cardFields {
		parts := partsOf(f.get(&p.Card))
		for i, old := range parts {
			if partName(f, i, &p.Card) != name {
				continue
			}
			text, written := r.args["text"]
			if !written {
				input := Input{Option: "text", Label: f.label.In(r.Lang), Text: strings.TrimSpace(old), Limit: formLimit, Optional: true}
				return Answer{Form: &Form{Args: Args{"persona": p.id, "part": name}, Inputs: []Input{input}}}, nil
			}
			// A form drops the space that joined it to its neighbours.
			parts[i] = strings.Replace(old, strings.TrimSpace(old), strings.TrimSpace(text), 1)
			f.set(&p.Card, strings.Join(parts, ""))
			return r.saveOwn(p, nil)
		}
	}
	return r.refusal(fault(editedAside))
}

// partsOf cuts a text at line ends, or else spaces or full stops, where it can.
func partsOf(text string) (parts []string) {
	for runes := []rune(text); len(runes) > 0; {
		end := min(len(runes), partLength)
		for _, breaks := range []func(rune) bool{func(r rune) bool { return r == '\n' }, func(r rune) bool { return unicode.IsSpace(r) || r == '。' }} {
			for at := end - 1; end == partLength && at > partLength/2; at-- {
				if breaks(runes[at]) {
					end = at + 1
				}
			}
		}
		parts, runes = append(parts, string(runes[:end])), runes[end:]
	}
	return parts
}
