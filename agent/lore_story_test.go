package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"omen/agent/llm"
	"omen/agent/persona"
	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestSharedLoreNamesThePlayerOnlyBesideTheMessage(t *testing.T) {
	inBothStories(t, func(t *testing.T, r *rig) {
		r.lore(hall, "Aki", "add", Args{"text": "The king fears {{user}}."})
		r.lore(hall, "Aki", "add", Args{"text": "竜は{{user}}を待っている。", "keys": "竜"})
		r.play("Aki", "Elara", "")
		r.play("Haru", "ブラム", "")
		testkit.Contains(t, r.prompt(hall, "Aki", "Where is the 竜 now?"), "竜はElaraを待っている。")
		system := r.model.Latest().System()
		testkit.Contains(t, system, "The king fears the user.")
		testkit.Contains(t, r.prompt(hall, "Haru", "Is the 竜 awake?"), "竜はブラムを待っている。")
		testkit.Equal(t, r.model.Latest().System(), system)
	})
}

// loreBySpeaker returns the secrets in each speaker's latest prompt.
func (r *rig) loreBySpeaker() map[string]string {
	known := map[string]string{}
	for _, req := range r.model.Requests() {
		if name := speakerOf(req); name != "" {
			found := secrets.FindAllString(req.Text(), -1)
			slices.Sort(found)
			known[name] = strings.Join(found, " ")
		}
	}
	return known
}

// inBothScenes runs a test with a cast, once with the full prompt and once with the lean one.
func inBothScenes(t *testing.T, test func(t *testing.T, r *rig)) {
	for name, provider := range map[string]llm.Config{"full": {}, "lean": {ToolMode: llm.ToolsRouted}} {
		t.Run(name, func(t *testing.T) { test(t, newSceneRig(t, rigOptions{provider: provider})) })
	}
}

func TestEachOfACastHasItsOwnLore(t *testing.T) {
	inBothScenes(t, func(t *testing.T, r *rig) {
		r.lore(hall, "Aki", "add", Args{"text": "secret1x", "persona": "mio"})
		r.lore(hall, "Aki", "add", Args{"text": "secret2x", "persona": "ren", "keys": "灯台"})
		r.importLore(hall, "crew.json", `{"scan_depth": 1, "entries": [
			{"keys": ["灯台"], "content": "secret3x", "characterFilter": {"names": ["Kai"]}},
			{"keys": ["灯台"], "content": "secret4x"}]}`, Args{})
		for range 2 { // The second prompts could carry what the first have told.
			r.say(hall, "Aki", "Everyone, look at the 灯台!")
			testkit.Equal(t, r.loreBySpeaker(), map[string]string{"Mio": "secret1x secret4x", "Ren": "secret2x secret4x", "Kai": "secret3x secret4x"})
		}
	})
}

func TestASpeechCallsUpLoreForTheNextSpeaker(t *testing.T) {
	inBothScenes(t, func(t *testing.T, r *rig) {
		r.model.Answer(playing(map[string]fake.Answer{"Mio": fake.Say("Ren, what lives in the 灯台?")}))
		r.lore(hall, "Aki", "add", Args{"text": "secret1x", "keys": "灯台"})
		r.say(hall, "Aki", "Mio, any news?")
		testkit.Equal(t, r.loreBySpeaker(), map[string]string{"Mio": "", "Ren": "secret1x"})
	})
}

func TestAnExportHasTheLoreThatAppliesInTheChannel(t *testing.T) {
	r := newRig(t, rigOptions{personas: islanders})
	r.lore(hall, "Aki", "add", Args{"name": "王", "text": "王は偽物", "keys": "王冠"})
	r.lore(garden, "Aki", "add", Args{"text": "Only in the garden."})
	r.importLore(garden, "isle.json", islandLore, Args{"scope": "server"})
	archive, err := r.Export(t.Context(), hall.Channel)
	testkit.Must(t, err)
	exported, err := json.Marshal(archive)
	testkit.Must(t, err)
	testkit.Contains(t, string(exported), "王は偽物", "王冠", "id:Aki", "いつも雨")
	testkit.Lacks(t, string(exported), "garden")
}

func TestLoreThatOutlastsTheRetentionPeriodIsStillForgotten(t *testing.T) {
	r := newRig(t, rigOptions{personas: islanders, change: func(c *Config) { c.Retention = 24 * time.Hour }})
	r.lore(hall, "Aki", "add", Args{"text": "secret1x"})
	r.lore(hallThread, "Aki", "add", Args{"text": "secret2x"})
	r.say(hall, "Aki", "hello")
	r.endAndSummarise(hall)
	testkit.Must(t, r.Expire(t.Context(), time.Now().Add(48*time.Hour)))
	r.run(garden, "Aki", 0, "forget scope:everywhere confirm:yes")
	testkit.Contains(t, r.lore(hallThread, "Aki", "list", nil).Text, "No lore applies here")
}

func TestLeavingAServerErasesItsLorePlayersAndNotes(t *testing.T) {
	r := newSceneRig(t, rigOptions{})
	r.lore(hall, "Aki", "add", Args{"text": "secret1x"})
	r.importLore(hall, "book.json", `{"entries": [{"constant": true, "content": "secret2x"}]}`, Args{"scope": "server"})
	r.play("Aki", "エララ", "secret3x")
	r.scene(hall, "Aki", "note", Args{"text": "secret4x"})
	testkit.Contains(t, r.prompt(hall, "Aki", "Mio, hello."), "secret1x", "secret2x", "secret3x", "secret4x")

	testkit.Must(t, r.SetServers(t.Context(), nil, func(string) bool { return true }))
	testkit.Must(t, r.Expire(t.Context(), time.Now().Add(8*24*time.Hour)))
	testkit.Lacks(t, r.archive(hall), "secret")
	r.castScene(hall, "mio")
	testkit.Lacks(t, r.prompt(hall, "Aki", "Mio, hello."), "secret", "エララ")
}

func TestLoreForAnNSFWCharacterSaysWhyItIsRefused(t *testing.T) {
	r := newRig(t, rigOptions{personas: `personas: {nagi: {name: Nagi, prompt: p}, luna: {name: ルナ, prompt: q, nsfw: true}}`})
	testkit.Contains(t, r.lore(hall, "Aki", "add", Args{"text": "t", "persona": "ルナ"}).Text, "age-restricted")
}

func TestAnImportTellsOfABooksOwnBudget(t *testing.T) {
	r := newRig(t, rigOptions{personas: islanders})
	answer := r.importLore(hall, "塔.json", `{"token_budget": 500, "entries": {"1": {"key": ["塔"], "content": "高い。"}}}`, Args{})
	testkit.Contains(t, answer, "500 tokens", "`token_budget`")
}

func TestALoreKeyMayHaveJavaScriptsEscapes(t *testing.T) {
	r := newRig(t, rigOptions{personas: islanders})
	answer := r.importLore(hall, "keys.json", `{"entries": [
		{"keys": ["/[\\u4e00-\\u9fff]王/"], "content": "secret1x"},
		{"keys": ["/\\u{1F409}/u"], "content": "secret2x"},
		{"keys": ["/\\p{Script=Katakana}{3}城/u"], "content": "secret3x"},
		{"keys": ["/\\\\u0041/"], "content": "secret4x"}]}`, Args{})
	testkit.Lacks(t, answer, "Not honoured")
	asked := r.prompt(hall, "Aki", `魔王と🐉がアルカ城にいる \u0041`)
	testkit.Contains(t, asked, "secret1x", "secret2x", "secret3x", "secret4x")
}

func TestALorebookGivenAsACardIsPointedToItsCommand(t *testing.T) {
	_, err := persona.ReadCard([]byte(islandLore), nil)
	testkit.Contains(t, fmt.Sprint(err), "`/lore import`")
}
