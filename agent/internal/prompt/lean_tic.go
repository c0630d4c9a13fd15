package prompt

import (
	"slices"

	"omen/agent/internal/mend"
	"omen/agent/internal/report"
	"omen/internal/i18n"
)

var resumeTic = i18n.Text{
	EN: "Your last reply lacked your “%[1]s”. End this reply with “, %[1]s”.",
	JA: "さっきは「%[1]s」を忘れていた。返事の最後に「%[1]s」を付ける。",
}

// ticItems reminds a character of its verbal tic, if its last reply lacked it. A small model
// follows its own last replies more than its samples, so one lapse soon becomes the rule.
func (b *builder) ticItems() []Item {
	if b.IsStory() { // A story's reply may well be all narration.
		return nil
	}
	tic := mend.IntendedTic(b.Persona, b.lang)
	last := b.lastOwnReply()
	if tic == "" || last == "" || mend.HasTic(last, tic) {
		return nil
	}
	// A briefing tells an item only when its State is new, and each lapse needs its own reminder.
	return []Item{{Topic: "tic", State: b.Now.String(), Text: resumeTic.In(b.lang, tic), Part: report.Part{Kind: report.Cue}}}
}

// lastOwnReply returns the speaker's last words in the window, or "".
func (in *Input) lastOwnReply() string {
	for _, m := range slices.Backward(in.Window) {
		if m.Persona == in.Persona.ID && m.Said() != "" {
			return m.Said()
		}
	}
	return ""
}
