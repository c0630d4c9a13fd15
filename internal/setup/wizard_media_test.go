package setup

import (
	"slices"
	"testing"
	"time"

	"omen/internal/setup/settings"
	"omen/internal/testkit"
	"omen/store"
)

// rerunMedia keeps all that comes before the step for voices and drawings.
func rerunMedia(t *testing.T, before string, answers ...string) (said, env string) {
	t.Helper()
	said, env, err := rerun(t, before, slices.Concat([]string{"", "", "", "secret:"}, answers, []string{""})...)
	testkit.Must(t, err)
	return said, env
}

func TestARerunTurnsOnHearingSpeechAndDrawing(t *testing.T) {
	model := newModel(t)
	said, env := rerunMedia(t, presentEnv(t, model),
		"2", "whisper-1", "", "secret:",
		"3", "2", "ずんだもん", "",
		"4", "ｆｌｕｘ", "http://127.0.0.1:1/v1", "secret:",
		"", "ずっと", "９０m", "0", "off")
	testkit.Contains(t, said, "お絵かき：オフ", "お絵かき：flux", "時間の長さとして読めません")
	testkit.Contains(t, env, "OMEN_TRANSCRIPTION_KEY=\n")
	s, err := settings.Load()
	testkit.Must(t, err)
	testkit.Equal(t, []string{s.Media.Transcription.BaseURL, s.Media.Transcription.APIKey}, []string{model.URL, presentKey})
	testkit.Equal(t, s.Media.Daily, store.MediaUse{Audio: 90 * time.Minute})
	testkit.Equal(t, s.Media.VoicevoxURL, usualVoicevox)
	testkit.Equal(t, []string{s.Media.Image.Model, s.Media.Image.APIKey}, []string{"flux", ""})
}

func TestARerunKeepsSwapsAndTurnsOffMediaServices(t *testing.T) {
	before := presentEnv(t, newModel(t)) + "OMEN_VOICEVOX_URL=http://127.0.0.1:2\n" +
		"OMEN_IMAGE_MODEL=flux\nOMEN_IMAGE_URL=http://127.0.0.1:1/v1\nOMEN_IMAGE_KEY=the-image-key\n"
	said, env := rerunMedia(t, before, "2", "", "3", "", "", "4", "", "", "secret:", "", "", "")
	testkit.Equal(t, env, before)
	testkit.Lacks(t, said, "the-image-key")

	_, env = rerunMedia(t, before, "3", "2", "tts-1", "", "secret:", "4", "", "http://127.0.0.1:3/v1", "secret:", "", "", "")
	testkit.Contains(t, env, "OMEN_VOICEVOX_URL=\n", "OMEN_SPEECH_MODEL=tts-1\n", "OMEN_IMAGE_KEY=\n")

	_, env = rerunMedia(t, before, "3", "3", "4", "off", "")
	testkit.Contains(t, env, "OMEN_VOICEVOX_URL=\n", "OMEN_IMAGE_MODEL=\n", "the-image-key")
}

func TestAChangeOfChatServerMovesNoServiceAndNoKey(t *testing.T) {
	former := newModel(t)
	before := presentEnv(t, former) + "OMEN_TRANSCRIPTION_MODEL=whisper-1\nOMEN_IMAGE_MODEL=flux\nOMEN_IMAGE_KEY=the-image-key\n"
	said, _, _ := rerun(t, before, "3", "6", newModel(t).URL, "secret:", "1")
	s, err := settings.Load()
	testkit.Must(t, err)
	testkit.Equal(t, []string{s.Media.Transcription.BaseURL, s.Media.Transcription.APIKey}, []string{former.URL, presentKey})
	testkit.Equal(t, []string{s.Media.Image.BaseURL, s.Media.Image.APIKey}, []string{former.URL, "the-image-key"})
	testkit.Contains(t, said, "OMEN_IMAGE_MODEL は、引き続き前のサーバー")
}

func TestAServiceWithNoServerYetGoesToTheFirstOne(t *testing.T) {
	first := newModel(t)
	rerun(t, "OMEN_TRANSCRIPTION_MODEL=whisper-1\n", "6", first.URL, "secret:", "1")
	s, err := settings.Load()
	testkit.Must(t, err)
	testkit.Equal(t, s.Media.Transcription.BaseURL, first.URL)
}
