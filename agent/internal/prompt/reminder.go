package prompt

import (
	"omen/agent/internal/mark"
	"omen/internal/i18n"
)

// The findings are not shown. They stand under the character's words as they were found.
var (
	cueRemind = i18n.Text{
		EN: "(%s asked you for a reminder: \"%s\". The time has come. Remind them now, in one sentence.)",
		JA: "（%sに「%s」と知らせる約束をしていた。その時間になった。いま一文で知らせる。）",
	}
	cueFindings = i18n.Text{
		EN: "(%s asked you to look into: \"%s\". Your notes will follow. Say in one sentence that here they are, and give no findings.)",
		JA: "（%sに頼まれて「%s」を調べた。メモはこのあと渡す。調べてきたことだけを一文で伝え、内容は言わない。）",
	}
)

// reminderCue has the speaker bring a reminder that is due.
func (b *builder) reminderCue() string {
	cue := cueRemind
	if b.Reminder.LookUp != nil {
		cue = cueFindings
	}
	return cue.In(b.lang, mark.Name(b.Reminder.Name), mark.Line(b.room.Clip(b.Reminder.Text, b.room.Context/8)))
}
