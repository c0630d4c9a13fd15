package persona

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"testing"

	"omen/internal/testkit"
)

func deflated(text string) string {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	w.Write([]byte(text))
	w.Close()
	return packed.String()
}

// pngWith returns a PNG that has no pixels, and a chunk of the kind for each content.
func pngWith(kind string, contents ...string) []byte {
	png := []byte(pngSignature)
	add := func(kind, content string) {
		png = binary.BigEndian.AppendUint32(png, uint32(len(content)))
		png = append(png, kind+content...)
		png = binary.BigEndian.AppendUint32(png, crc32.ChecksumIEEE([]byte(kind+content)))
	}
	for _, content := range contents {
		add(kind, content)
	}
	add("IEND", "")
	return png
}

func TestACardInAnyKindOfTextChunk(t *testing.T) {
	want := mustRead(t, []byte(keeper)).Prompt
	encoded := base64.StdEncoding.EncodeToString([]byte(keeper))
	for name, file := range map[string][]byte{
		"zTXt":            pngWith("zTXt", "chara\x00\x00"+deflated(encoded)),
		"iTXt":            pngWith("iTXt", "ccv3\x00\x00\x00\x00\x00"+encoded),
		"compressed iTXt": pngWith("iTXt", "Chara\x00\x01\x00ja\x00キャラ\x00"+deflated(encoded)),
		"plain JSON":      pngWith("iTXt", "chara\x00\x00\x00\x00\x00"+keeper),
		"byte order mark": pngWith("tEXt", "chara\x00"+base64.StdEncoding.EncodeToString([]byte("\ufeff"+keeper))),
	} {
		t.Run(name, func(t *testing.T) {
			im := mustRead(t, file)
			testkit.Equal(t, im.Prompt, want)
			// An avatar that kept the chunk would carry the old card into an export.
			testkit.Equal(t, im.Avatar, pngWith(""))
		})
	}
	for _, file := range [][]byte{pngWith("zTXt", "chara\x00\x00"+deflated(encoded)[:50]), pngWith("iTXt", "chara\x00\x01"), pngWith("zTXt", "chara")} {
		_, err := ReadCard(file, nil)
		testkit.Contains(t, fmt.Sprint(err), "damaged")
	}
}

func TestNumbersAndSwitchesWrittenAsText(t *testing.T) {
	im := mustRead(t, cardWith(`"character_book": {"scan_depth": "3", "token_budget": " ５００ ", "recursive_scanning": "true", "entries": [
		{"keys": ["a"], "content": "c", "insertion_order": "10", "priority": "-2", "constant": "true", "case_sensitive": 1},
		{"keys": ["a"], "secondary_keys": ["b"], "content": "c", "extensions": {"selectiveLogic": "2", "scan_depth": "6", "probability": "50", "useProbability": "false"}},
		{"extensions": {"probability": ""}, "key": "a, 鍵", "content": "c", "order": "7", "constant": null, "priority": "NaN"},
		{"keys": ["a"], "content": "c", "disable": "true"}]}`))
	testkit.Equal(t, im.Book, Book{LoreDepth: 3, LoreBudget: 500, LoreRecursive: true})
	testkit.Equal(t, im.Lore, []CardEntry{
		{Trigger{Keys: []string{"a"}, Order: 10, Priority: -2, Constant: true, CaseSensitive: true}, "c"},
		{Trigger{Keys: []string{"a"}, SecondaryKeys: []string{"b"}, Logic: "not_any", Depth: 6}, "c"},
		{Trigger{Keys: []string{"a", "鍵"}, Order: 7}, "c"},
	})
}

func TestAnEmptyExtensionIsNotListedAsLeftOut(t *testing.T) {
	im := mustRead(t, cardWith(`"extensions": {"depth_prompt": {"prompt": " ", "depth": 4, "role": "system"},
		"talkativeness": "0.5", "fav": false, "world": "", "scripts": [ ], "other": {"list": [], "text": ""}}`))
	testkit.Equal(t, fmt.Sprint(im.LeftOut), "[]")
	exported, _, err := im.Export(nil)
	testkit.Must(t, err)
	testkit.Contains(t, string(exported), `"role":"system"`)

	im = mustRead(t, cardWith(`"extensions": {"depth_prompt": {"prompt": "小声で"}, "talkativeness": 0.9, "other": {"list": [1]}}`))
	testkit.Contains(t, fmt.Sprint(im.LeftOut), "depth_prompt", "talkativeness", "other")
}

func TestACardWrittenByHand(t *testing.T) {
	testkit.Equal(t, mustRead(t, []byte("```json\n"+keeper+"\n```\n")).Name, "凪")
	for text, want := range map[string]string{"\n// メモ\n" + keeper: "line 2", `{"name": "Zo` + "\xeb" + `"}`: "save it as UTF-8"} {
		_, err := ReadCard([]byte(text), nil)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}
