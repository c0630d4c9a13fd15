package studio

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"omen/agent/internal/living"
	"omen/agent/internal/models"
	"omen/agent/internal/sheet"
	"omen/agent/internal/studio/trial"
	"omen/agent/persona"
	"omen/internal/i18n"
)

// This file shows a character's draft. editor_actions.go changes it.

const (
	profileTab = "profile"
	lifeTab    = "life"
	tryTab     = "try"
)

// tabs are the parts of a sheet, and then the chat.
var tabs = append(slices.Clone(sheet.Parts), sheet.Part{Key: tryTab, Label: i18n.Text{EN: "Try", JA: "試す"}})

type editor struct {
	drafts   *drafts
	personas *persona.File
	models   *models.Pool
	lives    living.Lives
	trial    *trial.Trial
}

func (e editor) routes(s *site) {
	s.handle("GET /characters/{key}/{tab}", e.show)
	s.handle("POST /characters/{key}/{tab}", e.change)
	s.handle("GET /characters/{key}/face", e.face)
	s.handle("POST /characters/{key}/face", e.uploadFace)
	s.handle("GET /characters/{key}/card", e.exportCard)
	s.handle("POST /characters/{key}/delete", e.delete)
	s.handle("POST /characters/{key}/draft-life", e.draftLife)
	s.handle("POST /characters/{key}/say", e.say)
	s.handle("POST /characters/{key}/restart", e.restartTrial)
}

type editorPage struct {
	// Root is the start of the addresses of the character's pages.
	Root, Name, ID, TypedID, Base string
	Face                          face
	IsNew, IsUnsaved              bool
	IsChangedOnDisk               bool
	IsValid                       bool
	Tab                           string
	Tabs                          []tab
	Faults                        []placedFault
	IDFault                       string
	Warnings                      []i18n.Text
	LeftOut                       []i18n.Text

	Form controls
	Life *lifePlot
	Chat []triedLine
}

type tab struct {
	Key    string
	Label  i18n.Text
	Faults int
}

// placedFault leads to the field at fault.
type placedFault struct {
	Address      string
	Field, Cause i18n.Text
}

func (e editor) show(v *visit) error {
	at := slices.IndexFunc(tabs, func(part sheet.Part) bool { return part.Key == v.PathValue("tab") })
	if at < 0 {
		return errNotFound
	}
	return e.drafts.read(v.PathValue("key"), func(d *draft) error {
		checked, p, err := d.check(e.personas)
		if err != nil {
			return err
		}
		part := tabs[at]
		if d.isNew && !d.hasTriedSaving && part.Key != tryTab && part.Key != lifeTab {
			checked.Faults = slices.DeleteFunc(checked.Faults, func(f sheet.Fault) bool { return f.Cause == sheet.Missing })
		}
		shown := e.describe(v, d, checked, p)
		shown.Tab = part.Key
		shown.Form = formBuilder{visit: v, faults: checked.Faults, added: d.added, personas: e.personas}.controlsOf(part.Fields, d.sheet)
		d.added = ""
		switch {
		case p == nil:
		case part.Key == lifeTab && p.Life != nil:
			shown.Life = plotLife(v.Context(), e.lives, p, v.lang)
		case part.Key == tryTab:
			if shown.Chat, err = e.chatOf(v, castingOf(d, checked, p, v.lang)); err != nil {
				return err
			}
		}
		return v.show(shown)
	})
}

// describe returns what every tab shows. p is nil if the draft has faults.
func (e editor) describe(v *visit, d *draft, checked sheet.Checked, p *persona.Persona) editorPage {
	set := e.personas.Current()
	shown := editorPage{
		Root: pathOf("characters", d.key), Name: d.name(v.lang), ID: d.id(set), TypedID: d.typedID, Base: d.base,
		IsNew: d.isNew, IsUnsaved: d.isUnsaved(), IsValid: p != nil, LeftOut: d.leftOut,
	}
	if inFile, err := e.drafts.file.Sheet(d.key); err == nil {
		shown.IsChangedOnDisk = inFile.Version() != d.base
	}
	shown.Face = faceOf(shown.Name, shown.Root+"/face", cmp.Or(p, set.ByID(d.key), &persona.Persona{}).Avatar)
	if picture := d.unsavedFace(); picture != nil {
		shown.Face.Address = shown.Root + "/face?v=" + persona.Digest(picture)
	}
	for _, warning := range checked.Warnings {
		if warning.Path != "avatar" || d.unsavedFace() == nil {
			shown.Warnings = append(shown.Warnings, warning.Cause)
		}
	}

	faultsByTab := map[string]int{}
	for _, fault := range checked.Faults {
		tab, address := locate(d, fault.Path)
		faultsByTab[tab]++
		shown.Faults = append(shown.Faults, placedFault{Address: address, Field: labelAt(d.sheet, fault.Path), Cause: fault.Cause})
		if fault.Path == idPath {
			shown.IDFault = fault.Cause.In(v.lang)
		}
	}
	for _, part := range tabs {
		shown.Tabs = append(shown.Tabs, tab{Key: part.Key, Label: part.Label, Faults: faultsByTab[part.Key]})
	}
	return shown
}

// locate returns the tab that has an entry, and the address that leads to it there.
func locate(d *draft, path string) (tab, address string) {
	tab = sheet.Parts[0].Key
	page := ""
	for _, part := range sheet.Parts {
		for _, field := range part.Fields {
			if !sheet.Within(path, field.Key) {
				continue
			}
			tab = part.Key
			position := slices.IndexFunc(d.sheet.At(field.Key).Children, func(item *sheet.Entry) bool { return sheet.Within(path, item.Path) })
			if position >= pageSize {
				page = "?page=" + strconv.Itoa(position/pageSize+1)
			}
		}
	}
	return tab, pathOf("characters", d.key, tab) + page + "#" + pathOf("at-" + path)[1:]
}

// labelAt names an entry by the labels on the way to it.
func labelAt(whole *sheet.Entry, path string) i18n.Text {
	var labels []i18n.Text
	steps := strings.Split(path, ".")
	for i := range steps {
		switch entry := whole.At(strings.Join(steps[:i+1], ".")); {
		case entry == nil:
			return i18n.Same("ID")
		case entry.Name != "":
			labels = append(labels, i18n.Same(entry.Name))
		case entry.Label != i18n.Text{}:
			labels = append(labels, entry.Label)
		}
	}
	return i18n.Join(labels, " › ")
}

// valid returns a draft as a persona, with its picture if it has one, and refuses a draft with faults.
func (e editor) valid(key, lang string) (casting trial.Casting, picture []byte, err error) {
	err = e.drafts.read(key, func(d *draft) error {
		checked, p, err := d.check(e.personas)
		if p == nil {
			return cmp.Or(err, refuse("The character has faults. Mend those first.", "キャラクターの設定に誤りがあります。先に直してください。"))
		}
		casting = castingOf(d, checked, p, lang)
		if picture = d.unsavedFace(); picture == nil {
			picture = pictureOf(p)
		}
		return nil
	})
	return casting, picture, err
}

func (e editor) face(v *visit) error {
	var picture []byte
	err := e.drafts.read(v.PathValue("key"), func(d *draft) error {
		if picture = d.unsavedFace(); picture != nil {
			return nil
		}
		_, p, err := d.check(e.personas)
		picture = pictureOf(cmp.Or(p, e.personas.Current().ByID(d.key), &persona.Persona{}))
		return err
	})
	if err != nil {
		return err
	}
	return showPicture(v, picture)
}

func (e editor) exportCard(v *visit) error {
	casting, picture, err := e.valid(v.PathValue("key"), v.lang)
	if err != nil {
		return err
	}
	card := cardOf(casting.Persona, v.lang)
	data, extension, err := card.Export(picture)
	if err == nil {
		v.download(casting.Persona.ID + "." + extension).Write(data)
	}
	return err
}

// cardOf returns what a card can hold of a persona, in one language.
func cardOf(p *persona.Persona, lang string) persona.Card {
	card := persona.Card{
		Name: p.Name.In(lang), Nickname: p.Nickname, Description: p.Description.In(lang), Prompt: p.Prompt.In(lang),
		Rules: p.Rules.In(lang), Reminder: p.Reminder.In(lang), Skills: p.Skills, NSFW: p.NSFW, Book: p.Book,
	}
	for _, greeting := range p.Greetings {
		card.Greetings = append(card.Greetings, greeting.In(lang))
	}
	for _, dialogue := range p.Dialogues {
		card.Examples = append(card.Examples, "{{user}}: "+dialogue.User.In(lang)+"\n{{char}}: "+dialogue.Reply.In(lang))
	}
	for _, example := range p.Examples {
		card.Examples = append(card.Examples, example.In(lang))
	}
	for _, entry := range p.Lore {
		card.Lore = append(card.Lore, persona.CardEntry{Trigger: entry.Trigger, Text: entry.Text.In(lang)})
	}
	return card
}
