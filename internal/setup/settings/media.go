package settings

import (
	"omen/agent"
	"omen/internal/i18n"
)

// This file has the settings for hearing, speaking and drawing.

var (
	textNoMediaServer = i18n.Text{
		EN: "%[1]s_MODEL is set, but the built-in model has no such service; set %[1]s_URL too",
		JA: "%[1]s_MODEL が設定されていますが、内蔵モデルにはその機能がありません。%[1]s_URL も設定してください",
	}
	textTwoSpeakers = i18n.Text{
		EN: "OMEN_SPEECH_MODEL and OMEN_VOICEVOX_URL are both set; keep one",
		JA: "OMEN_SPEECH_MODEL と OMEN_VOICEVOX_URL の両方が設定されています。どちらか一方にしてください",
	}
)

// mediaService is a service with the start of its settings' names.
type mediaService struct {
	prefix string
	*agent.MediaService
}

func (s *Settings) mediaServices() []mediaService {
	return []mediaService{{"OMEN_TRANSCRIPTION", &s.Media.Transcription}, {"OMEN_SPEECH", &s.Media.Speech}, {"OMEN_IMAGE", &s.Media.Image}}
}

// resolveMedia has each service come from the chat server, unless it has its own.
func (s *Settings) resolveMedia() error {
	if s.Media.Speech.IsOn() && s.Media.VoicevoxURL != "" {
		return i18n.Errorf(textTwoSpeakers)
	}
	for _, service := range s.mediaServices() {
		// Members' voices would otherwise go to OpenAI, from an owner who believes that everything is local.
		if s.Local.Model != "" && service.IsOn() && service.BaseURL == "" && !s.namesServer() {
			return i18n.Errorf(textNoMediaServer, service.prefix)
		}
		s.defaultToChatServer(&service.BaseURL, &service.APIKey)
	}
	return nil
}
