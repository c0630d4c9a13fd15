package persona

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"omen/internal/testkit"
)

const keeper = `{"spec": "chara_card_v3", "spec_version": "9.0", "name": "outer", "data": {
	"name": " 凪 ", "nickname": "Nagi", "description": "{{char}} keeps a lighthouse.\r\n{{getvar::x}}", "personality": "Calm. Dry.", "scenario": "A storm.",
	"first_mes": "Come in, {{user}}.", "alternate_greetings": ["", "Wet?"], "mes_example": "<START>\n{{user}}: Hi\n<BOT>: Mm.\n<start>\n{{char}}: Tea?",
	"system_prompt": "{{original}} Whisper.", "post_history_instructions": "Be brief.", "creator_notes": "NOTES", "tags": ["TAG"], "unknown": 1,
	"extensions": {"depth_prompt": {"prompt": "x"}, "omen": {"skills": ["get_weather", "walk"]}},
	"assets": [{"type": "background", "uri": "https://example.com/b.png", "name": "main"}, {"type": "icon", "uri": "embeded://a/face.png", "name": "main"}],
	"character_book": {"token_budget": 500, "recursive_scanning": true, "entries": [
		{"id": "a", "keys": ["灯台", "tower"], "content": "@@depth 4\n@@@x\nThe tower has a lens.", "use_regex": true, "selective": true, "comment": "COMMENT", "insertion_order": 2},
		{"id": 2, "keys": ["lens"], "content": "The lens is French.", "insertion_order": 1},
		{"keys": ["boat"], "secondary_keys": ["red"], "selective": true, "content": "The red boat leaks.", "extensions": {"selectiveLogic": 0}},
		{"keys": ["boat"], "secondary_keys": ["red"], "selective": true, "content": "Boats are grey.", "extensions": {"selectiveLogic": 2}},
		{"keys": ["/gu+ll/i", "/(?<=x)y/"], "content": "Gulls steal.", "extensions": {"sticky": 2, "scan_depth": null}},
		{"keys": ["May"], "case_sensitive": true, "content": "May is her sister."},
		{"keys": ["tower"], "content": "DISABLED", "enabled": false},
		{"keys": [], "constant": true, "use_regex": true, "content": "It always rains."}]}}}`

var skills = []string{"get_weather"}

func face(t testing.TB) []byte {
	data, err := ReadPicture("builtin:ayaka")
	testkit.Must(t, err)
	return data
}

func charx(files ...string) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(files); i += 2 {
		f, _ := archive.Create(files[i])
		f.Write([]byte(files[i+1]))
	}
	archive.Close()
	return packed.Bytes()
}

func mustRead(t testing.TB, file []byte) Imported {
	t.Helper()
	im, err := ReadCard(file, skills)
	testkit.Must(t, err)
	return im
}

func TestACardBehindAJPEG(t *testing.T) {
	im := mustRead(t, append([]byte("\xff\xd8\xff\xe0 a picture"), charx("card.json", keeper, "a/face.png", string(face(t)), "module.risum", "x")...))
	testkit.Equal(t, im.Avatar, face(t))
	testkit.Equal(t, []string{im.Name, im.Description, im.Prompt}, []string{"凪", "Calm.", "{{char}} keeps a lighthouse.\n{{getvar::x}}\n\nPersonality: Calm. Dry.\n\nScenario: A storm."})
	testkit.Equal(t, [][]string{im.Greetings, im.Examples, im.Skills}, [][]string{{"Come in, {{user}}.", "Wet?"}, {"{{user}}: Hi\n<BOT>: Mm.", "{{char}}: Tea?"}, skills})
	testkit.Contains(t, fmt.Sprint(im.LeftOut), "(?<=x)y", "sticky", "1 pieces of lore", "walk", "depth_prompt", "creator_notes", "module", "1 assets", "{{getvar::x}}")
	testkit.Lacks(t, fmt.Sprintf("%+v", *im.persona("nagi")), "NOTES", "TAG", "COMMENT", "DISABLED", "@@")
}

func TestLoreIsSetOffByItsKeys(t *testing.T) {
	im := mustRead(t, []byte(keeper))
	p := im.persona("nagi")
	for text, want := range map[string]string{
		"あの灯台にのぼりたい":            "The lens is French. The tower has a lens.",
		"Two ＴＯＷＥＲＳ!":           "The lens is French. The tower has a lens.",
		"towering, you may say": "",
		"a red boat":            "The red boat leaks.",
		"a boat":                "Boats are grey.",
		"GUUULL, said May":      "Gulls steal. May is her sister.",
	} {
		constant, triggered := p.LoreFor([]string{text, "", "", "", "a boat, too long ago"}, "en")
		var texts []string
		for _, l := range triggered {
			texts = append(texts, l.Text.EN)
		}
		testkit.Equal(t, []string{constant[0].Text.EN, strings.Join(texts, " ")}, []string{"It always rains.", want})
	}
}

func TestMacros(t *testing.T) {
	m := Macros{Char: "凪", User: "{{char}}$1"}
	for text, want := range map[string]string{
		"{{CHAR}}と<user>、<BOT>":                               "凪と{{char}}$1、凪",
		"a{{// x}}{{comment: y}}{{hidden_key:z}}{{newline}}b": "a\nb",
		`{{random:a\,b}} {{pick::{{char}}::{{char}}}}`:        "a,b 凪",
		"{{roll:1}}{{roll:d1}}{{roll:2d1+3}} {{roll:0}}":      "115 {{roll:0}}",
		"a \n{{trim}}\n b {{reverse:ねこ}} {{what}} {{time}}":   "ab こね {{what}}",
	} {
		testkit.Equal(t, m.Fill(text), want)
	}
	testkit.Equal(t, m.Fill("{{roll:999999}}"), m.Fill("{{roll:999999}}"))
}

func TestAnExportImportsToTheSameCharacter(t *testing.T) {
	card := mustRead(t, []byte(keeper)).Card
	for extension, avatar := range map[string][]byte{"json": nil, "png": face(t), "charx": []byte("\xff\xd8\xff\xe0 a picture")} {
		data, got, err := card.Export(avatar)
		testkit.Must(t, err)
		again := mustRead(t, data)
		again.Face = ""
		testkit.Equal(t, got, extension)
		testkit.Equal(t, again.Card, card)
		testkit.Equal(t, again.Avatar, avatar)
	}
}

func TestOlderForms(t *testing.T) {
	for _, text := range []string{
		`{"name": "A", "description": "B", "first_mes": "C", "character_book": null, "tags": "x"}`,
		"\ufeff" + `{"char_name": "A", "char_persona": "B", "char_greeting": "C"}`,
		`{"spec": "chara_card_v2", "data": {"name": "A", "description": "B", "first_mes": "C", "scenario": 7, "alternate_greetings": null,
			"assets": [{"type": "icon", "uri": "data:image/png;base64,` + base64.StdEncoding.EncodeToString(face(t)) + `"}]}}`,
	} {
		im := mustRead(t, []byte(text))
		testkit.Equal(t, []string{im.Name, im.Prompt, im.Greetings[0]}, []string{"A", "B", "C"})
	}
}

func TestRefusals(t *testing.T) {
	card := mustRead(t, []byte(keeper))
	png, _, _ := card.Export(face(t))
	for _, test := range []struct {
		want string
		file []byte
	}{
		{"lost its card data", face(t)},
		{"damaged", png[:len(png)-100]},
		{"line 2", []byte(keeper[:200])},
		{"line 1", []byte(`{"a":` + strings.Repeat("[", 100000))},
		{"not a character card", []byte("ただのメモ")},
		{"not a character card", []byte(`{"name": "a-package", "version": "1", "description": "x"}`)},
		{"not a character card", charx("other.json", keeper)},
		{"lorebook", []byte(`{"spec": "lorebook_v3", "data": {"entries": []}}`)},
		{"no name", []byte(`{"name": " ", "first_mes": "x"}`)},
		{"limit of 16 MiB", charx("card.json", strings.Repeat(" ", maxCardJSON+1))},
		{"limit of 32 MiB", make([]byte, MaxCardFile+1)},
		{"2 MiB of text", []byte(`{"name": "a", "scenario": "` + strings.Repeat("x", MaxCardText) + `"}`)},
	} {
		_, err := ReadCard(test.file, nil)
		testkit.Contains(t, fmt.Sprint(err), test.want)
	}
}

func TestRealCards(t *testing.T) {
	seraphina := mustRead(t, testkit.Shared(t, "cards/Seraphina.png"))
	skynet := mustRead(t, testkit.Shared(t, "cards/Skynet_v2.png"))
	testkit.Equal(t, []any{seraphina.Name, len(seraphina.Lore), IsPicture(seraphina.Avatar), skynet.Name, len(skynet.Greetings)}, []any{"Seraphina", 4, true, "Skynet", 1})
	testkit.Lacks(t, seraphina.Prompt, "\r")
	_, err := ReadCard(testkit.Shared(t, "cards/puro.png"), nil)
	testkit.Contains(t, fmt.Sprint(err), "not a character card")
}

const oneFile = "personas:\n  first: {name: First, prompt: p}\n"

func FuzzReadCard(f *testing.F) {
	card := mustRead(f, []byte(keeper))
	png, _, _ := card.Export([]byte(pngSignature + "\x00\x00\x00\x00IEND...."))
	encoded := base64.StdEncoding.EncodeToString([]byte(keeper))
	for _, seed := range [][]byte{
		[]byte(keeper), png, charx("card.json", keeper),
		pngWith("zTXt", "chara\x00\x00"+deflated(encoded)), pngWith("iTXt", "ccv3\x00\x00\x00ja\x00\x00"+keeper),
		[]byte(`{"char_name":"a","char_persona":" b\n\n  c: #"}`),
		cardWithLore(`{"key": "竜、/a+/, b", "content": "c", "order": "10", "constant": 0}`),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		im, err := ReadCard(file, skills)
		if _, told := errors.AsType[Fault](err); told {
			return
		}
		testkit.Must(t, err)
		p := im.persona("x")
		p.LoreFor([]string{p.Macros("ja").Fill(im.Prompt)}, "ja")
		data, _, err := im.Export(im.Avatar)
		testkit.Must(t, err)
		again := mustRead(t, data)
		testkit.Equal(t, []string{again.Name, again.Prompt}, []string{im.Name, im.Prompt})
		insert(t, oneFile, "x", im.Card)
	})
}

func insert(t *testing.T, text, id string, card Card) string {
	t.Helper()
	draft, err := NewDraft("f", text, Environment{Skills: skills})
	testkit.Must(t, err)
	draft.Add(cmp.Or(id, draft.IDFor(card.Name)), card, "")
	text, err = draft.Text()
	testkit.Must(t, err)
	return text
}

func TestAnImportKeepsTheAuthorsFile(t *testing.T) {
	const above = "# mine\npersonas:\n    # about her\n    凪:   {name: 凪,   prompt: p} # aside\n"
	const below = "\n# the rest\ndefault: 凪\n"
	card := mustRead(t, []byte(keeper)).Card
	text := insert(t, above+below, "", card)
	testkit.Equal(t, strings.HasPrefix(text, above+"\n    凪_2:\n") && strings.HasSuffix(text, below), true)
	tuned := strings.Replace(text, "      prompt:", "      # tuned\n      temperature: 0.2\n      prompt:", 1)
	testkit.Equal(t, insert(t, tuned, "", card), tuned)

	card.Prompt = "新しい😀\n\ue000二行目"
	card.Lore = nil
	for _, old := range []string{
		tuned,
		"personas: {凪_2: {name: a, prompt: b, temperature: 0.2}} # tuned",
		"personas:\n  凪_2:\n    name: a # tuned\n    examples: [\n      x,\n    ]\n    prompt: b\n    temperature: 0.2",
	} {
		text = insert(t, old, "凪_2", card)
		set, err := Parse("f", text, Environment{Skills: skills})
		testkit.Must(t, err)
		p := set.ByID("凪_2")
		testkit.Equal(t, []any{p.Prompt.EN, *p.Temperature, len(p.Lore)}, []any{card.Prompt, 0.2, 0})
		testkit.Contains(t, text, "# tuned", "新しい😀\n")
	}
	for _, empty := range []string{"", "# only this\n", "personas:\n"} {
		testkit.Contains(t, insert(t, empty, "", card), empty, "  凪:\n")
	}
}

func TestLooseTypesInALorebook(t *testing.T) {
	im := mustRead(t, []byte(`{"name": "A", "first_mes": "x", "character_book": {"entries": [
		{"keys": "a, b", "content": "c", "enabled": 1}, {"keys": [1999], "content": "c", "enabled": "true", "extensions": {"probability": "50"}}]}}`))
	testkit.Equal(t, []Trigger{im.Lore[0].Trigger, im.Lore[1].Trigger}, []Trigger{{Keys: []string{"a", "b"}}, {Keys: []string{"1999"}, Chance: 0.5}})
}

func TestACHARXExportIsAlwaysTheSame(t *testing.T) {
	card := Card{Name: "Nagi", Prompt: "Calm."}
	digests := map[string]bool{}
	for range 50 {
		data, extension, err := card.Export([]byte("GIF89a"))
		testkit.Must(t, err)
		testkit.Equal(t, extension, "charx")
		digests[Digest(data)] = true
	}
	testkit.Equal(t, len(digests), 1)
}
