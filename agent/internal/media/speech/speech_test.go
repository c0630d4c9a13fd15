package speech

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"omen/agent/internal/media"
	"omen/internal/fakespeech"
	"omen/internal/testkit"
)

func serviceAt(s *fakespeech.Server) Service {
	return New(media.Config{Speech: media.Service{Model: "tts-1", BaseURL: s.URL, APIKey: fakespeech.Key}})
}

func TestOpusHasItsTrueDurationAndWaveform(t *testing.T) {
	for _, data := range [][]byte{testkit.Clip(t, "tone"), testkit.Clip(t, "stereo")} {
		audio, err := readAudio(data)
		testkit.Must(t, err)
		testkit.Equal(t, audio.Duration, 1500*time.Millisecond)
		if len(audio.Levels) < 15 || slices.Min(audio.Levels[:10]) < 150 || slices.Max(audio.Levels[12:]) > 10 {
			t.Errorf("the levels %v are not a second of sound and then silence", audio.Levels)
		}
	}
	chained, err := readAudio(bytes.Repeat(testkit.Clip(t, "tone"), 20))
	testkit.Must(t, err)
	testkit.Equal(t, []any{chained.Duration.Round(time.Second), len(chained.Levels)}, []any{30 * time.Second, 256})
}

func TestAStreamedWAVIsMeasuredByItsData(t *testing.T) {
	for _, size := range []string{"\x00\x00\x00\x00", "\xff\xff\xff\xff"} {
		data := fakespeech.WAV(2 * time.Second)
		copy(data[40:], size)
		audio, err := readAudio(data)
		testkit.Must(t, err)
		testkit.Equal(t, audio.Duration, 2*time.Second)
	}
}

func TestEachFailureHasItsCauseAndQuotesNothing(t *testing.T) {
	tone := testkit.Clip(t, "tone")
	flipped := slices.Clone(tone)
	flipped[len(flipped)/2] ^= 1
	for name, test := range map[string]struct {
		faults fakespeech.Faults
		want   error
	}{
		"a bad key":     {fakespeech.Faults{Status: http.StatusUnauthorized}, media.ErrKey},
		"a refusal":     {fakespeech.Faults{Status: http.StatusRequestEntityTooLarge}, media.ErrRefused},
		"a fault":       {fakespeech.Faults{Status: http.StatusInternalServerError}, media.ErrDown},
		"JSON":          {fakespeech.Faults{Audio: []byte(`{"error":"秘密"}`)}, ErrDamaged},
		"half a file":   {fakespeech.Faults{Audio: tone[:len(tone)/2]}, ErrDamaged},
		"a flipped bit": {fakespeech.Faults{Audio: flipped}, ErrDamaged},
		"half a header": {fakespeech.Faults{Audio: fakespeech.WAV(0)[:30]}, ErrDamaged},
		"silent Opus":   {fakespeech.Faults{Audio: testkit.Clip(t, "silence")}, ErrSilent},
		"an empty WAV":  {fakespeech.Faults{Audio: fakespeech.WAV(0)}, ErrSilent},
		"too long":      {fakespeech.Faults{Audio: fakespeech.WAV(181 * time.Second)}, ErrTooLong},
		"too large":     {fakespeech.Faults{Audio: make([]byte, maxAnswerSize+1)}, ErrTooLong},
	} {
		t.Run(name, func(t *testing.T) {
			server := fakespeech.New(t)
			server.SetFaults(test.faults)
			for _, service := range []Service{serviceAt(server), New(media.Config{VoicevoxURL: server.EngineURL})} {
				_, err := service.Speak(t.Context(), "秘密", "")
				if !errors.Is(err, test.want) {
					t.Fatalf("got %v, want %v", err, test.want)
				}
				testkit.Lacks(t, err.Error(), "秘密", fakespeech.Key)
			}
			testkit.Equal(t, len(server.Requests()), 2) // Neither has asked twice.
		})
	}
}

func TestANetworkErrorDoesNotQuoteTheAddress(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := voicevox{fakespeech.New(t).EngineURL}.call(ctx, http.MethodPost, "/audio_query?text=secret", nil)
	testkit.Equal(t, errors.Is(err, media.ErrNoAnswer), true)
	testkit.Lacks(t, err.Error(), "secret")
}

func TestOnlyAServerThatLacksOpusIsAskedForWAVFromThenOn(t *testing.T) {
	server := fakespeech.New(t)
	service := serviceAt(server)
	_, err := service.Speak(t.Context(), "one", "nobody")
	testkit.Equal(t, errors.Is(err, media.ErrRefused), true)
	server.SetFaults(fakespeech.Faults{NoOpus: true})
	for range 2 {
		audio, err := service.Speak(t.Context(), "こんにちは", "")
		testkit.Must(t, err)
		testkit.Equal(t, audio.Type, "audio/wav")
	}
	var asked []string
	for _, request := range server.Requests() {
		asked = append(asked, request.Voice+" "+request.Format)
	}
	testkit.Equal(t, asked, []string{"nobody opus", "nobody wav", "alloy opus", "alloy wav", "alloy wav"})
}

func TestASpeechServerGetsNoJapaneseWordsInAnEnglishReply(t *testing.T) {
	server := fakespeech.New(t)
	for text, want := range map[string]string{
		"You drew「末吉」today, a small blessing.": "You drew today, a small blessing.",
		"Time for ラーメン soon メカ!":               "Time for soon !",
		"大吉！":                                  "大吉！",
		"Pythonを使う":                            "Pythonを使う",
	} {
		_, err := serviceAt(server).Speak(t.Context(), text, "")
		testkit.Must(t, err)
		texts := server.Texts()
		testkit.Equal(t, texts[len(texts)-1], want)
	}
}

func TestAnEnginesVoiceGoesByNumberOrName(t *testing.T) {
	server := fakespeech.New(t)
	engine := New(media.Config{VoicevoxURL: server.EngineURL + "/"})
	for voice, style := range map[string]string{"": "2", "888753760": "888753760", "ずんだもん": "3", "ずんだもん/あまあま": "1"} {
		text := fmt.Sprintf("A&speaker=9 + %sなのだ？", voice)
		audio, err := engine.Speak(t.Context(), text, voice)
		testkit.Must(t, err)
		requests := server.Requests()
		last := requests[len(requests)-1]
		testkit.Equal(t, []any{last.Text, last.Voice, audio.Duration}, []any{text, style, time.Second})
	}
	_, err := engine.Speak(t.Context(), "やあ", "nova")
	testkit.Equal(t, errors.Is(err, ErrNoSuchVoice), true)
}

func FuzzReadAudio(f *testing.F) {
	f.Add(testkit.Clip(f, "tone"))
	f.Add(fakespeech.WAV(time.Millisecond))
	f.Fuzz(func(t *testing.T, data []byte) {
		if audio, _ := readAudio(data); len(audio.Levels) > maxLevels || audio.Duration > maxDuration {
			t.Errorf("%d levels for %v", len(audio.Levels), audio.Duration)
		}
	})
}
