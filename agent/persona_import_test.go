package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/testkit"
	"omen/store"
)

// upload runs a /persona command with a file, of the size that Discord declares, for one option.
func (r *rig) upload(command string, args Args, option, content string, size int) string {
	open := func(context.Context) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }
	args[option] = "upload"
	caller := Caller{Place: hall, Rights: ManageServer, Files: map[string]Attachment{"upload": {Size: size, Open: open}}}
	return r.Do(r.Context(), caller, command, args).Text
}

func (r *rig) importCard(card string) string {
	return r.upload("persona import", Args{}, "file", card, len(card))
}

func TestImportingACardAgainKeepsWhatWasGivenInDiscord(t *testing.T) {
	r := newRig(t, rigOptions{})
	storedCard := func() []string {
		_, cards, err := chat.CardsOf(t.Context(), r.store, hall.Server)
		testkit.Must(t, err)
		return []string{cards[0].Prompt, strings.Join(cards[0].Skills, " "), cards[0].Face}
	}
	r.importCard(`{"name": "ナギ", "description": "一版"}`)
	r.upload("persona edit", Args{"persona": "ナギ", "skills": "get_weather"}, "avatar", "GIF89a", 6)
	face := storedCard()[2]
	testkit.Equal(t, face != "", true)

	testkit.Contains(t, r.importCard(`{"name": "ナギ", "description": "二版"}`), "replaces")
	testkit.Equal(t, storedCard(), []string{"二版", "get_weather", face})
	r.importCard(`{"name": "ナギ", "description": "三版", "extensions": {"omen": {"skills": ["web_search", "get_weather"]}}}`)
	testkit.Equal(t, storedCard(), []string{"三版", "web_search get_weather", face})
}

func TestAServersLimitsOnPersonas(t *testing.T) {
	r := newRig(t, rigOptions{})
	testkit.Contains(t, r.upload("persona import", Args{}, "file", "", 320<<20), "larger than 32 MiB")
	testkit.Contains(t, r.create(hall, strings.Repeat("名", 800), "p"), "80 characters")
	testkit.Contains(t, r.create(hall, "Long", strings.Repeat("x", 10*persona.MaxCardText)), "2 MiB")
	for i := range 250 {
		testkit.Contains(t, r.create(hall, fmt.Sprint("人", i), "p"), "saved")
	}
	testkit.Contains(t, r.create(hall, "One more", "p"), "250 characters")
	testkit.Contains(t, r.upload("persona edit", Args{"persona": "人1"}, "avatar", "", 80<<20), "larger than 8 MiB")
}

func TestAServersPersonasShareALimitOnText(t *testing.T) {
	r := newRig(t, rigOptions{})
	card, err := json.Marshal(persona.Card{Name: "Long", Prompt: "p", Kept: map[string]json.RawMessage{"creator_notes": []byte(`"` + strings.Repeat("x", 32<<20) + `"`)}})
	testkit.Must(t, err)
	testkit.Must(t, r.store.SavePersona(t.Context(), hall.Server, store.Persona{ID: "long", Card: card}, nil, 250))
	testkit.Contains(t, r.create(hall, "One more", "p"), "32 MiB of text")
}
