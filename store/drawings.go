package store

import "slices"

// Drawing is where a picture that a reply has drawn is posted. The picture itself is not kept.
type Drawing struct {
	Post string `json:"post"`
	// Via is what made the post, if not the bot itself.
	Via string `json:"via,omitempty"`
}

// Drawings returns the pictures that a reply has drawn in any of its takes.
func (m Message) Drawings() []Drawing {
	drawings := withDrawingsOf(nil, m.Steps)
	for _, take := range m.OtherTakes {
		drawings = withDrawingsOf(drawings, take.Steps)
	}
	return drawings
}

func withDrawingsOf(drawings []Drawing, steps []Step) []Drawing {
	for _, step := range steps {
		for _, call := range step.Calls {
			if call.Drawing.Post != "" && !slices.Contains(drawings, call.Drawing) {
				drawings = append(drawings, call.Drawing)
			}
		}
	}
	return drawings
}
