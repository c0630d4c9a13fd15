package prompt

import (
	"slices"
	"strings"

	"omen/agent/internal/mend"
	"omen/agent/internal/report"
	"omen/internal/i18n"
	"omen/internal/lexicon"
)

var resumeTic = i18n.Text{
	EN: "Your last reply lacked your “%[1]s”. End this reply with “, %[1]s”.",
	JA: "さっきは「%[1]s」を忘れていた。返事の最後に「%[1]s」を付ける。",
}

// ticItems reminds a character of its verbal tic, if its last reply lacked it. A small model
// follows its own last replies more than its samples, so one lapse soon becomes the rule.
func (b *builder) ticItems() []Item {
	tic := mend.IntendedTic(b.Persona, b.lang)
	last := b.lastOwnReply()
	hasLapsed := tic != "" && last != "" && !strings.Contains(lexicon.Normalize(last), lexicon.Normalize(tic))
	// A story's reply may well end in narration.
	if !hasLapsed || b.IsStory() {
		return nil
	}
	// A briefing tells an item only when its State is new, and each lapse needs its own reminder.
	return []Item{{Topic: "tic", State: b.Now.String(), Text: resumeTic.In(b.lang, tic), Part: report.Part{Kind: report.Cue}}}
}

// lastOwnReply returns "" if the speaker has no reply in the window.
func (in *Input) lastOwnReply() string {
	for _, m := range slices.Backward(in.Window) {
		if m.Persona == in.Persona.ID {
			return m.Said()
		}
	}
	return ""
}
