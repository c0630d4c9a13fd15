package speech

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"omen/agent/internal/media"
)

// voicevox is a VOICEVOX engine, or one with the same API, such as AivisSpeech.
type voicevox struct{ address string }

// speakers is an engine's list of its characters, each with its styles of speaking.
type speakers []struct {
	Name   string
	Styles []struct {
		ID   int64
		Name string
	}
}

// styleOf takes a style's number, a character's name, or both names as ずんだもん/あまあま. The
// default is the first style listed, as no number is common to all engines.
func (all speakers) styleOf(voice string) (id string, found bool) {
	for _, speaker := range all {
		for _, style := range speaker.Styles {
			id = strconv.FormatInt(style.ID, 10)
			if voice == "" || voice == id || voice == speaker.Name || voice == speaker.Name+"/"+style.Name {
				return id, true
			}
		}
	}
	return "", false
}

func (v voicevox) Speak(ctx context.Context, text, voice string) (Audio, error) {
	all, err := v.speakers(ctx)
	if err != nil {
		return Audio{}, err
	}
	style, found := all.styleOf(voice)
	if !found {
		return Audio{}, fmt.Errorf("%w: %q", ErrNoSuchVoice, voice)
	}
	query, err := v.call(ctx, http.MethodPost, "/audio_query?"+url.Values{"speaker": {style}, "text": {text}}.Encode(), nil)
	if err != nil {
		return Audio{}, err
	}
	// The query goes back untouched, as its fields differ from engine to engine.
	data, err := v.call(ctx, http.MethodPost, "/synthesis?speaker="+style, query)
	if err != nil {
		return Audio{}, err
	}
	return readAudio(data)
}

// LackingVoices returns those of the voices that an engine does not have.
func LackingVoices(ctx context.Context, engineURL string, voices []string) (lacking []string, _ error) {
	all, err := voicevox{address: engineURL}.speakers(ctx)
	if err != nil {
		return nil, err
	}
	for _, voice := range voices {
		if _, found := all.styleOf(voice); !found {
			lacking = append(lacking, voice)
		}
	}
	return lacking, nil
}

// speakers is asked each time, as voices can be installed while the engine runs.
func (v voicevox) speakers(ctx context.Context) (all speakers, _ error) {
	data, err := v.call(ctx, http.MethodGet, "/speakers", nil)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, ErrDamaged
	}
	if len(all) == 0 {
		return nil, ErrNoSuchVoice
	}
	return all, nil
}

func (v voicevox) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	request, err := media.NewRequest(ctx, media.Service{BaseURL: v.address}, method, path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := discreetClient{}.Do(request)
	if err != nil {
		return nil, err
	}
	return readAnswer(response.Body)
}
