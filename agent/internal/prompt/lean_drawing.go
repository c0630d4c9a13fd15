package prompt

import (
	"strings"

	"omen/agent/internal/toolcall"
	"omen/internal/i18n"
	"omen/store"
)

// This file gives the first words of a reply to a request for a picture. Left to itself, a small
// model says that it cannot draw beside a picture, or describes a picture that is not there.
// The very first word must tell the outcome, as such a model may copy no more than that.

var (
	startWithPicture = i18n.Text{
		EN: "You made the picture, and they can see it. Start with the exact words “Here's your picture”, and add a short remark in your usual manner.",
		JA: "頼まれた絵を描き終えて、いま渡した。返事は必ず「完成！どうぞ」から始めて、いつもの口調で一言そえてください。",
	}
	startWithNoPicture = i18n.Text{
		EN: "There is no picture, so describe none. Start with the exact words “Sorry, no picture this time”, and add a short remark in your usual manner.",
		JA: "絵はできなかった。返事は必ず「ごめん、今回は描けなかった」から始めて、いつもの口調で一言そえてください。",
	}
)

// drawingOutcome returns "" for a call that is not to the built-in skill that draws.
func drawingOutcome(lang string, call store.Call) string {
	switch {
	case call.Name != toolcall.DrawPicture:
		return ""
	case strings.HasPrefix(call.Result, toolcall.PicturePosted):
		return startWithPicture.In(lang)
	case strings.HasPrefix(call.Result, toolcall.NoPicture):
		return startWithNoPicture.In(lang)
	}
	return ""
}
