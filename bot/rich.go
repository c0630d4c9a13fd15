package bot

import (
	"slices"
	"strings"

	"omen/internal/clip"
)

// This file reads what a message shows beside its content: embeds, link previews, polls and
// the layouts of other bots.

// maxRichText bounds that text, so that it cannot make a message too long to be answered.
const maxRichText = 3000

type embed struct {
	Author             struct{ Name string }
	Title, Description string
	Fields             []struct{ Name, Value string }
	Footer             struct{ Text string }
}

type pollText struct{ Text string }

type poll struct {
	Question pollText
	Answers  []struct {
		Media pollText `json:"poll_media"`
	}
}

// layout is a component, which may hold text or other components.
type layout struct {
	Content    string
	Components []layout
}

func (e embed) texts() []string {
	texts := []string{e.Author.Name, e.Title, e.Description}
	for _, f := range e.Fields {
		texts = append(texts, f.Name+": "+f.Value)
	}
	return append(texts, e.Footer.Text)
}

func (p poll) texts() []string {
	texts := []string{p.Question.Text}
	for _, answer := range p.Answers {
		texts = append(texts, answer.Media.Text)
	}
	return texts
}

func (l layout) texts() []string {
	texts := []string{l.Content}
	for _, inner := range l.Components {
		texts = append(texts, inner.texts()...)
	}
	return texts
}

// richLines returns a line for each embed, poll and layout that has any text.
func (m message) richLines() (lines []string) {
	room := maxRichText
	add := func(kind string, texts []string) {
		texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
		line := strings.Join(strings.Fields(strings.Join(texts, " / ")), " ")
		const leastUseful = 20
		if line != "" && room >= leastUseful {
			line = "[" + kind + ": " + shorten(line, room) + "]"
			room -= clip.UTF16Length(line)
			lines = append(lines, line)
		}
	}
	add("poll", m.Poll.texts())
	add("embed", layout{Components: m.Components}.texts())
	for _, e := range m.Embeds {
		add("embed", e.texts())
	}
	return lines
}
