package skill

import (
	"context"

	"omen/internal/i18n"
)

var endedNote = i18n.Text{EN: "👋 Conversation ended", JA: "👋 会話を終えました"}

func endConversation(scene Scene) Skill {
	skill := define("End the conversation. Use it only when the person says goodbye.", func(context.Context, struct{}) (Result, error) {
		return Result{Text: "The conversation ends after your reply. Say a short goodbye.", Note: endedNote.In(scene.Lang), End: true}, nil
	})
	skill.Once = true
	return skill
}
