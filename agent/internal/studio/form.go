package studio

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"omen/agent/internal/sheet"
	"omen/agent/internal/toolcall"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file turns a sheet's entries into what page_editor_form.go draws.

// summaryLength is how many characters of an item are shown while it is closed.
const summaryLength = 90

// controls are the entries of one group. The rare ones are folded away until they are needed.
type controls struct {
	Common, Rare []control
	IsRareOpen   bool
}

type control struct {
	*sheet.Entry
	controls
	Fault   string
	Options []option

	// Items and Pager are those of a List or a Map.
	Items []control
	Pager pager

	// These describe an item.
	Naming  i18n.Text
	Summary string
	IsOpen  bool
}

type option struct {
	Value    string
	Label    i18n.Text
	IsChosen bool
}

// Height is the number of rows for one language of a Text, or zero for a one-line input.
// Such an input would drop the line breaks of a longer text.
func (c control) Height(language control) int {
	if c.Rows == 0 && strings.Contains(language.Text, "\n") {
		return 2
	}
	return c.Rows
}

type formBuilder struct {
	visit    *visit
	faults   []sheet.Fault
	added    string
	personas *persona.File
}

func (b formBuilder) controlsOf(fields []*sheet.Field, whole *sheet.Entry) controls {
	var entries []*sheet.Entry
	for _, field := range fields {
		entries = append(entries, whole.At(field.Key))
	}
	return b.group(entries)
}

func (b formBuilder) group(entries []*sheet.Entry) (group controls) {
	for _, entry := range entries {
		if entry.IsRare {
			group.Rare = append(group.Rare, b.control(entry))
			group.IsRareOpen = group.IsRareOpen || b.needsAttention(entry)
		} else {
			group.Common = append(group.Common, b.control(entry))
		}
	}
	return group
}

func (b formBuilder) needsAttention(entry *sheet.Entry) bool {
	hasFault := slices.ContainsFunc(b.faults, func(f sheet.Fault) bool { return sheet.Within(f.Path, entry.Path) })
	return sheet.Within(b.added, entry.Path) || hasFault
}

func (b formBuilder) control(entry *sheet.Entry) control {
	c := control{Entry: entry, Options: b.options(entry)}
	for _, fault := range b.faults {
		isOfLanguage := entry.Kind == sheet.Text && sheet.Within(fault.Path, entry.Path)
		if fault.Path == entry.Path || isOfLanguage {
			c.Fault = strings.TrimSpace(c.Fault + "\n" + fault.Cause.In(b.visit.lang))
		}
	}
	if !entry.HasItems() {
		c.controls = b.group(entry.Children)
		return c
	}
	var items []*sheet.Entry
	items, c.Pager = pageOf(b.visit, entry.Children)
	for _, child := range items {
		item := b.control(child)
		item.Naming = entry.Naming
		item.Summary = clip.To(summaryOf(child, b.visit.lang), summaryLength)
		item.IsOpen = child.IsEmpty() || b.needsAttention(child)
		c.Items = append(c.Items, item)
	}
	return c
}

// summaryOf joins the first texts of an item.
func summaryOf(item *sheet.Entry, lang string) string {
	var texts []string
	for entry := range item.All() {
		switch {
		case len(texts) == 2 || entry.IsEmpty():
		case entry.Kind == sheet.Text:
			texts = append(texts, entry.In(lang))
		case entry.Kind == sheet.Words:
			texts = append(texts, strings.Join(entry.Lines(), ", "))
		case entry.Kind == sheet.Group && entry != item, entry.HasItems():
			return cmp.Or(strings.Join(texts, " — "), item.Name)
		}
	}
	return cmp.Or(strings.Join(texts, " — "), item.Name)
}

// options always include what is chosen now, so that sending the form changes nothing by itself.
func (b formBuilder) options(entry *sheet.Entry) (options []option) {
	var values []string
	switch {
	case entry.Kind == sheet.Checks:
		values = slices.DeleteFunc(b.personas.SkillNames(), func(name string) bool { return slices.Contains(impliedSkills, name) })
	case entry.Kind != sheet.Choice:
		return nil
	case entry.Key == "provider":
		values = slices.Sorted(maps.Keys(b.personas.Current().Providers))
	default:
		values = slices.Clone(entry.Choices)
	}
	chosen := entry.Lines()
	for _, value := range inEarlierOrder(append(values, chosen...), values) {
		options = append(options, option{Value: value, Label: skillLabels[value], IsChosen: slices.Contains(chosen, value)})
	}
	return options
}

// impliedSkills come with every persona, or with another of its keys.
var impliedSkills = []string{skill.ChangeChatMode, toolcall.EndConversation, toolcall.Research, toolcall.ReceiveGift}

var skillLabels = map[string]i18n.Text{
	toolcall.FortuneTelling:    {EN: "Draw a fortune", JA: "おみくじを引く"},
	toolcall.RockPaperScissors: {EN: "Play rock paper scissors", JA: "じゃんけんをする"},
	toolcall.GetCurrentTime:    {EN: "Tell the time", JA: "時刻を答える"},
	toolcall.GetLocation:       {EN: "Say where it lives", JA: "居場所を答える"},
	toolcall.GetWeather:        {EN: "Look up the weather", JA: "天気を調べる"},
	toolcall.WebSearch:         {EN: "Search the web", JA: "ウェブを検索する"},
	toolcall.ReadWebPage:       {EN: "Read a web page", JA: "ウェブページを読む"},
	toolcall.ImageAnalysis:     {EN: "Look at a picture", JA: "画像を見る"},
	skill.SetReminder:          {EN: "Set a reminder", JA: "リマインダーを設定する"},
	skill.ResearchLater:        {EN: "Look into something for later", JA: "あとで調べて報告する"},
	toolcall.React:             {EN: "React with an emoji", JA: "絵文字でリアクションする"},
	toolcall.RollDice:          {EN: "Roll dice", JA: "ダイスを振る"},
	toolcall.DrawPicture:       {EN: "Draw a picture (needs an image model)", JA: "絵を描く（画像モデルが必要）"},
}
