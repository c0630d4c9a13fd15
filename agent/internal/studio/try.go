package studio

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"omen/agent/internal/sheet"
	"omen/agent/internal/studio/trial"
	"omen/agent/persona"
)

// This file is the Try tab.

type triedLine struct {
	trial.Line
	// Why is nil for the owner's own line, and for a greeting.
	Why *explanation
}

func castingOf(d *draft, checked sheet.Checked, p *persona.Persona, lang string) trial.Casting {
	return trial.Casting{Key: d.key, Version: p.ID + d.sheet.Version(), File: checked.File, Persona: p, Lang: lang}
}

func (e editor) chatOf(v *visit, casting trial.Casting) (chat []triedLine, _ error) {
	lines, err := e.trial.Lines(v.Context(), casting)
	for _, line := range lines {
		shown := triedLine{Line: line}
		if line.Explanation != nil {
			shown.Why = explain(*line.Explanation)
		}
		chat = append(chat, shown)
	}
	return chat, err
}

// say streams the reply as JSON Lines. The page then loads the finished chat.
func (e editor) say(v *visit) error {
	text := strings.TrimSpace(v.PostFormValue("text"))
	if text == "" {
		return refuse("Write something first.", "メッセージを入力してください。")
	}
	casting, _, err := e.valid(v.PathValue("key"), v.lang)
	if err != nil {
		return err
	}
	events := json.NewEncoder(v.response)
	err = e.trial.Say(v.Context(), casting, text, func(event trial.Event) {
		if v.isByScript() {
			v.response.Header().Set("Content-Type", "application/jsonl")
			events.Encode(event)
			http.NewResponseController(v.response).Flush()
		}
	})
	switch {
	case errors.Is(err, trial.ErrBusy):
		return refuse("A reply is still being written.", "まだ返事を書いている途中です。")
	case err != nil || v.isByScript():
		return err
	}
	return v.goTo(pathOf("characters", casting.Key, tryTab))
}

func (e editor) restartTrial(v *visit) error {
	e.trial.End()
	return v.goTo(pathOf("characters", v.PathValue("key"), tryTab))
}
