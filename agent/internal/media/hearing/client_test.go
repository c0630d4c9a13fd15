package hearing

import (
	"errors"
	"net/http/httptest"
	"os"
	"testing"

	"omen/agent/internal/media"
	"omen/agent/internal/media/oggopus"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

const key = "sk-hearing-secret"

func TestAnswersAreToldApart(t *testing.T) {
	audio, err := openAndDecode(testkit.Clip(t, "japanese"))
	testkit.Must(t, err)
	server := fake.New(t, nil)
	for _, c := range []struct {
		answer fake.Answer
		words  string
		want   error
	}{
		{fake.Say(" Hello (again).\n How are you?\n [BLANK_AUDIO]\n"), "Hello (again). How are you?", nil},
		{fake.Say("こんにちは、元\n気ですか\n"), "こんにちは、元気ですか", nil},
		{fake.Say(" [BLANK_AUDIO]\n"), "", ErrSilent},
		{fake.Say("（拍手）♪ ..."), "", ErrSilent},
		{fake.Say(""), "", ErrSilent},
		{fake.Answer{Body: `{"error":"failed to read audio data"}`}, "", media.ErrRefused},
		{fake.Answer{Body: `<html>Welcome</html>`}, "", ErrOddAnswer},
		{fake.Refuse(400, "Audio file is too short."), "", media.ErrRefused},
		{fake.Refuse(401, "Incorrect API key provided: "+key), "", media.ErrKey},
		{fake.Answer{Status: 429, Body: `{"error":{"message":"No credit.","code":"insufficient_quota"}}`}, "", media.ErrKey},
		{fake.Refuse(404, "No such model."), "", media.ErrNotFound},
		{fake.Refuse(429, "Slow down."), "", media.ErrDown},
		{fake.Answer{Status: 503, Body: `{"error":{"code":503,"message":"Loading model"}}`}, "", media.ErrDown},
	} {
		uploads := server.Transcribe(func(fake.Upload) fake.Answer { return c.answer })
		words, err := Transcribe(t.Context(), media.Service{Model: "whisper-1", BaseURL: server.URL, APIKey: key}, audio)
		if words != c.words || !errors.Is(err, c.want) {
			t.Errorf("%+v: got %q and %v, want %q and %v", c.answer, words, err, c.words, c.want)
		}
		if err != nil {
			testkit.Lacks(t, err.Error(), key)
		}
		testkit.Equal(t, len(uploads()), 1)
		testkit.Equal(t, uploads()[0].Header.Get("Authorization"), "Bearer "+key)
	}
}

func TestAServerThatIsNotRunningHasChargedNothing(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	if _, err := Transcribe(t.Context(), media.Service{BaseURL: server.URL}, Clip{}); !errors.Is(err, media.ErrDown) {
		t.Fatalf("got %v", err)
	}
}

func TestLiveTranscription(t *testing.T) {
	service := media.Service{Model: "whisper", BaseURL: os.Getenv("LIVE_TRANSCRIPTION_URL")}
	if service.BaseURL == "" {
		t.Skip("LIVE_TRANSCRIPTION_URL is not set")
	}
	testkit.Must(t, Check(t.Context(), service))

	speech, err := openAndDecode(testkit.Clip(t, "english"))
	testkit.Must(t, err)
	words, err := Transcribe(t.Context(), service, speech)
	testkit.Must(t, err)
	t.Log(words)
	testkit.Contains(t, words, "capital of France")

	silence := Clip{WAV: append(newWAV(2*oggopus.SampleRate), make([]byte, 2*oggopus.SampleRate*bytesPerSample)...)}
	if words, err := Transcribe(t.Context(), service, silence); !errors.Is(err, ErrSilent) {
		t.Errorf("silence gave %q and %v", words, err)
	}
	if words, err := Transcribe(t.Context(), service, Clip{WAV: []byte("not audio")}); !errors.Is(err, media.ErrRefused) {
		t.Errorf("a file that is not audio gave %q and %v", words, err)
	}
}
