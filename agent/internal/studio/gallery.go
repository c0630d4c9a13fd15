package studio

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"go.yaml.in/yaml/v4"

	"omen/agent/internal/chat"
	drafting "omen/agent/internal/draft"
	"omen/agent/internal/models"
	"omen/agent/internal/sheet"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/spelling"
)

// blurbLength is how many characters of a description a tile shows.
const blurbLength = 140

// gallery lists the characters, and begins new ones.
type gallery struct {
	drafts   *drafts
	personas *persona.File
	models   *models.Pool
}

func (g gallery) routes(s *site) {
	s.handle("GET /{$}", func(v *visit) error { return v.goTo("/characters") })
	s.handle("GET /characters", g.list)
	s.handle("GET /faces/{id}", g.face)
	s.handle("POST /new/blank", g.beginBlank)
	s.handle("POST /new/card", g.importCard)
	s.handle("POST /new/sentence", g.draftFromSentence)
}

// face is a character's picture, or its initial if the Studio may not load one.
type face struct{ Address, Initial string }

func faceOf(name, address, avatar string) face {
	letters := graphemes.FromString(cmp.Or(name, "?"))
	letters.Next()
	f := face{Initial: letters.Value()}
	if stamp := persona.Stamp(avatar); stamp != "" && !persona.IsAddress(avatar) {
		f.Address = address + "?v=" + persona.Digest([]byte(stamp))
	}
	return f
}

type tile struct {
	Key, Name, Blurb     string
	Face                 face
	IsDefault, IsUnsaved bool
	HasLife, IsNSFW      bool
	Skills, Lore         int
}

type galleryPage struct {
	Query       string
	Tiles       []tile
	Pager       pager
	MaxSentence int
}

func (g gallery) list(v *visit) error {
	shown := galleryPage{Query: v.FormValue("q"), MaxSentence: drafting.MaxSentence}
	var unsaved []string
	g.drafts.eachUnsaved(func(d *draft) {
		unsaved = append(unsaved, d.key)
		if d.isNew {
			name := d.name(v.lang)
			shown.Tiles = append(shown.Tiles, tile{Key: d.key, Name: cmp.Or(name, "…"), Face: faceOf(name, "", ""), IsUnsaved: true})
		}
	})

	set := g.personas.Current()
	wanted := spelling.Fold(shown.Query)
	var found []*persona.Persona
	found, shown.Pager = pageOf(v, slices.DeleteFunc(slices.Clone(set.Personas), func(p *persona.Persona) bool {
		return wanted != "" && !strings.Contains(spelling.Fold(searchedText(p)), wanted)
	}))
	for _, p := range found {
		name := p.Name.In(v.lang)
		shown.Tiles = append(shown.Tiles, tile{
			Key: p.ID, Name: name, Face: faceOf(name, pathOf("faces", p.ID), p.Avatar),
			Blurb:     p.Macros(v.lang).Fill(clip.To(cmp.Or(p.Description.In(v.lang), p.Prompt.In(v.lang)), blurbLength)),
			IsDefault: p == set.Default, IsUnsaved: slices.Contains(unsaved, p.ID),
			HasLife: p.Life != nil, IsNSFW: p.NSFW, Skills: len(p.Skills), Lore: len(p.Lore),
		})
	}
	return v.show(shown)
}

func searchedText(p *persona.Persona) string {
	return strings.Join(append([]string{p.ID, p.Name.EN, p.Name.JA, p.Description.EN, p.Description.JA}, p.Aliases...), " ")
}

func (g gallery) face(v *visit) error {
	p := g.personas.Current().ByID(v.PathValue("id"))
	if p == nil {
		return errNotFound
	}
	return showPicture(v, pictureOf(p))
}

// pictureOf returns nil if a persona's picture is on the web, or cannot be read.
func pictureOf(p *persona.Persona) []byte {
	picture, err := persona.ReadPicture(p.Avatar)
	if err != nil {
		return nil
	}
	return picture
}

// showPicture lets the browser keep the picture, as its address changes with it.
func showPicture(v *visit, picture []byte) error {
	if picture == nil {
		return errNotFound
	}
	v.response.Header().Set("Content-Type", http.DetectContentType(picture))
	v.response.Header().Set("Cache-Control", "private, max-age=3600")
	v.response.Write(picture)
	return nil
}

func (g gallery) beginBlank(v *visit) error { return g.begin(v, &draft{sheet: sheet.Read(nil)}) }

func (g gallery) begin(v *visit, d *draft) error {
	key, err := g.drafts.add(d)
	if err != nil {
		return err
	}
	return v.goTo(pathOf("characters", key, sheet.Parts[0].Key))
}

func (g gallery) importCard(v *visit) error {
	data, err := v.upload(persona.MaxCardFile)
	if err != nil {
		return err
	}
	card, err := persona.ReadCard(data, skill.Names())
	if err != nil {
		return err
	}
	var node yaml.Node
	if err := node.Encode(persona.Entry{Card: card.Card, From: card.Name}); err != nil {
		return err
	}
	d := &draft{sheet: sheet.Read(&node)}
	if card.Avatar != nil {
		d.setFace(card.Avatar)
	}
	for _, part := range card.LeftOut {
		d.leftOut = append(d.leftOut, i18n.Describe(part))
	}
	return g.begin(v, d)
}

func (g gallery) draftFromSentence(v *visit) error {
	sentence := v.PostFormValue("sentence")
	lang := chat.LanguageOf(sentence, v.lang, i18n.English)
	set := g.personas.Current()
	drafted, err := drafting.Character(v.Context(), g.models.Speaking(set, set.Default), lang, sentence)
	if err != nil {
		return err
	}
	d := &draft{sheet: sheet.Read(nil), typedID: freeID(set, drafted.ID)}
	fill := func(path, text string) { d.sheet.At(path + "." + lang).Set(text) }
	fill("name", drafted.Name)
	fill("description", drafted.Description)
	fill("prompt", drafted.Prompt)
	fill("manner", drafted.Manner)
	fill("looks", drafted.Looks)
	fill(d.sheet.At("greetings").AddItem().Path, drafted.Greeting)
	for _, dialogue := range drafted.Dialogues {
		item := d.sheet.At("dialogues").AddItem()
		fill(item.Path+".user", dialogue.User)
		fill(item.Path+".reply", dialogue.Reply)
	}
	return g.begin(v, d)
}
