package hearing

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"omen/agent/internal/media"
	"omen/internal/i18n"
)

const checkPatience = 15 * time.Second

var (
	textUnreachable = i18n.Text{
		EN: "the server does not answer (%v)\nCheck that it is running, and OMEN_TRANSCRIPTION_URL",
		JA: "サーバーが応答しません（%v）\nサーバーが起動しているかどうかと、OMEN_TRANSCRIPTION_URL を確認してください",
	}
	textBadKey = i18n.Text{
		EN: "the server does not accept the key, or the account has no credit\nCheck OMEN_TRANSCRIPTION_KEY",
		JA: "API キーが使えないか、アカウントの残高がありません\nOMEN_TRANSCRIPTION_KEY を確認してください",
	}
	textNotThere = i18n.Text{
		EN: "the server has no /audio/transcriptions for this model\nCheck OMEN_TRANSCRIPTION_URL and OMEN_TRANSCRIPTION_MODEL; whisper.cpp needs --inference-path /v1/audio/transcriptions",
		JA: "このモデルで使える /audio/transcriptions がサーバーにありません\nOMEN_TRANSCRIPTION_URL と OMEN_TRANSCRIPTION_MODEL を確認してください。whisper.cpp には --inference-path /v1/audio/transcriptions が必要です",
	}
)

// Check tries a service's address and key with a request that has no audio, and so costs nothing.
// isUnlisted is set if the server lists its models, and the service's is not among them.
func Check(ctx context.Context, service media.Service) (isUnlisted bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	switch _, err := post(ctx, service, nil); {
	case err == nil || errors.Is(err, ErrRefused): // A sound server asks for the file.
		return lacksModel(ctx, service), nil
	case errors.Is(err, ErrKey):
		return false, i18n.Errorf(textBadKey)
	case errors.Is(err, ErrNotFound) || errors.Is(err, ErrOddAnswer):
		return false, i18n.Errorf(textNotThere)
	default:
		return false, i18n.Errorf(textUnreachable, err)
	}
}

// lacksModel reports false for a server with no list, such as whisper.cpp.
func lacksModel(ctx context.Context, service media.Service) bool {
	req, err := newRequest(ctx, service, http.MethodGet, "/models", nil)
	if err != nil {
		return false
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	type model struct{ ID string }
	var list struct{ Data []model }
	err = json.NewDecoder(io.LimitReader(resp.Body, maxAnswer)).Decode(&list)
	return err == nil && len(list.Data) > 0 && !slices.Contains(list.Data, model{service.Model})
}
