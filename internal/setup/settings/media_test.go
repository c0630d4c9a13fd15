package settings

import (
	"os"
	"strings"
	"testing"
	"time"

	"omen/agent"
	"omen/internal/i18n"
	"omen/internal/testkit"
	"omen/store"
)

// loadLines loads settings from a .env alone.
func loadLines(t *testing.T, lines ...string) (*Settings, error) {
	t.Chdir(t.TempDir())
	for name := range new(Settings).table() {
		t.Setenv(name, "")
	}
	testkit.Must(t, os.WriteFile(".env", []byte(strings.Join(lines, "\n")), 0o600))
	return Load()
}

func TestMediaServicesShareTheChatServersKeyOnlyWithItsAddress(t *testing.T) {
	s, err := loadLines(t, "OPENAI_BASE_URL=http://127.0.0.1:1/v1", "OPENAI_API_KEY=the-chat-key",
		"OMEN_TRANSCRIPTION_MODEL=whisper-1",
		"OMEN_SPEECH_MODEL=tts-1", "OMEN_SPEECH_URL=http://127.0.0.1:2/v1",
		"OMEN_IMAGE_MODEL=flux", "OMEN_IMAGE_URL=http://127.0.0.1:3/v1", "OMEN_IMAGE_KEY=the-image-key")
	testkit.Must(t, err)
	testkit.Equal(t, s.Media, agent.Media{
		Transcription: agent.MediaService{Model: "whisper-1", BaseURL: "http://127.0.0.1:1/v1", APIKey: "the-chat-key"},
		Speech:        agent.MediaService{Model: "tts-1", BaseURL: "http://127.0.0.1:2/v1"},
		Image:         agent.MediaService{Model: "flux", BaseURL: "http://127.0.0.1:3/v1", APIKey: "the-image-key"},
		Daily:         store.MediaUse{Pictures: 50, Audio: time.Hour},
	})
	testkit.Contains(t, strings.Join(s.Secrets(), " "), "the-image-key")
}

func TestMediaServicesAndTheirLimitsCanBeOff(t *testing.T) {
	s, err := loadLines(t, "OMEN_MODEL=builtin", "OMEN_IMAGE_MODEL=ｏｆｆ", "OMEN_DAILY_PICTURES=off", "OMEN_DAILY_AUDIO=９０m")
	testkit.Must(t, err)
	testkit.Equal(t, []bool{s.Media.Image.IsOn(), s.Media.Transcription.IsOn(), s.Media.HasAudio()}, []bool{false, false, false})
	testkit.Equal(t, s.Media.Daily, store.MediaUse{Audio: 90 * time.Minute})
}

func TestABadMediaSettingIsNamed(t *testing.T) {
	for lines, want := range map[string]string{
		"OMEN_MODEL=builtin\nOMEN_IMAGE_MODEL=flux":                     "OMEN_IMAGE_URL",
		"OMEN_SPEECH_MODEL=tts-1\nOMEN_VOICEVOX_URL=http://127.0.0.1:1": "OMEN_VOICEVOX_URL",
		"OMEN_VOICEVOX_URL=ずんだもん":                                       "OMEN_VOICEVOX_URL",
		"OMEN_DAILY_PICTURES=0":                                         "OMEN_DAILY_PICTURES",
		"OMEN_DAILY_AUDIO=long":                                         "OMEN_DAILY_AUDIO",
	} {
		_, err := loadLines(t, lines)
		if err == nil {
			t.Fatalf("%q was taken", lines)
		}
		testkit.Contains(t, i18n.Describe(err).JA, want)
	}
}
