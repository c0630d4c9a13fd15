package store

import "slices"

// Take is one wording of a reply. Its fields are those of Message.
type Take struct {
	Text      string   `json:"text,omitempty"`
	Steps     []Step   `json:"steps,omitempty"`
	Sources   []Origin `json:"sources,omitempty"`
	Echoes    []Origin `json:"echoes,omitempty"`
	CoAuthors []string `json:"co_authors,omitempty"`
	EditedBy  string   `json:"edited_by,omitempty"`
	Report    int64    `json:"report,omitempty"`
}

// Takes returns all the takes of a reply in order. The chosen take is at the index m.Chosen.
func (m Message) Takes() []Take {
	chosen := Take{Text: m.Text, Steps: m.Steps, Sources: m.Sources, Echoes: m.Echoes, CoAuthors: m.CoAuthors, EditedBy: m.EditedBy, Report: m.Report}
	return slices.Insert(slices.Clone(m.OtherTakes), m.Chosen, chosen)
}

// WithTakes returns the reply as it is with these takes, when it says the one at an index.
func (m Message) WithTakes(takes []Take, chosen int) Message {
	take := takes[chosen]
	m.Text = take.Text
	m.Steps = take.Steps
	m.Sources = take.Sources
	m.Echoes = take.Echoes
	m.CoAuthors = take.CoAuthors
	m.EditedBy = take.EditedBy
	m.Report = take.Report
	m.OtherTakes = slices.Concat(takes[:chosen], takes[chosen+1:])
	m.Chosen = chosen
	return m
}

// WithoutOtherTakes returns the reply with only the take that it says.
func (m Message) WithoutOtherTakes() Message {
	m.OtherTakes = nil
	m.Chosen = 0
	return m
}

// ButtonPost is the post that has the buttons for a reply's takes.
type ButtonPost struct {
	ID string `json:"id"`
	// Via is what made the post, if not the bot itself.
	Via string `json:"via,omitempty"`
}

// Rewrite gives a stored reply other words: another take, a longer text, or a member's edit.
type Rewrite struct {
	// Reply takes the place of the reply with its Seq.
	Reply Message
	// Epoch is the channel's as the reply was read. After an erasure, Erase returns ErrStale.
	Epoch int64
}
