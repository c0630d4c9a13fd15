package lore

import (
	"bytes"
	"encoding/json"
	"strings"

	"omen/agent/internal/intake"
	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/textfile"
)

// This file finds the book in a file, or says what the file is instead.

const (
	// MaxFile is the largest size of a lorebook's file, in bytes.
	MaxFile = 16 << 20
	// maxItemsInAll leaves room for a full scope with all of SillyTavern's settings.
	maxItemsInAll = 1_000_000
)

var (
	notABook = i18n.Text{
		EN: "this is not a lorebook: it must be the JSON of SillyTavern's World Info, a lorebook_v3 or a character_book",
		JA: "ロアブックではありません。SillyTavern のワールド情報、lorebook_v3、character_book の JSON を指定してください",
	}
	isACard = i18n.Text{
		EN: "this is a character card, not a lorebook. `/persona import` takes a card with its lore",
		JA: "これはキャラクターカードで、ロアブックではありません。カードは `/persona import` でロアごと読み込めます",
	}
	isAChatLog = i18n.Text{
		EN: "this is a chat log, not a lorebook. `/scene import` takes a chat log",
		JA: "これはチャットログで、ロアブックではありません。チャットログは `/scene import` で読み込めます",
	}
	isAnotherTools = i18n.Text{
		EN: "this lorebook is in the format of %s. Import it into SillyTavern, and export it from there as World Info",
		JA: "これは %s 形式のロアブックです。SillyTavern に読み込んでから、ワールド情報として書き出してください",
	}
	notUTF8 = i18n.Text{EN: "the file's encoding cannot be read; save it as UTF-8", JA: "ファイルの文字コードを読み取れません。UTF-8 で保存し直してください"}
	badJSON = i18n.Text{EN: "the file's JSON is damaged or cut short at line %d", JA: "ファイルの JSON の%d行目が壊れているか、途中で切れています"}
)

// bookFile has the top level of a book, and the fields that tell other files from one.
type bookFile struct {
	Name      json.RawMessage `json:"name"`
	Entries   json.RawMessage `json:"entries"`
	Depth     intake.Number   `json:"scan_depth"`
	Budget    intake.Number   `json:"token_budget"`
	Recursive *intake.Bool    `json:"recursive_scanning"`

	// A lorebook_v3 has the book under Data.
	Spec          string    `json:"spec"`
	Data          *bookFile `json:"data"`
	CharacterBook *bookFile `json:"character_book"`

	// These mark a card with no Spec, a chat log, and the books of NovelAI, Agnai and RisuAI.
	Greeting        json.RawMessage `json:"first_mes"`
	OldPersona      json.RawMessage `json:"char_persona"`
	ChatMetadata    json.RawMessage `json:"chat_metadata"`
	UserName        json.RawMessage `json:"user_name"`
	Message         json.RawMessage `json:"mes"`
	LorebookVersion json.RawMessage `json:"lorebookVersion"`
	Kind            string          `json:"kind"`
	Type            string          `json:"type"`
}

// findBook tells a file's format from its bytes, as files are often misnamed.
func findBook(file []byte) (*bookFile, error) {
	text, err := jsonOf(file)
	if err != nil {
		return nil, err
	}
	if !json.Valid(text) {
		return nil, whyNotJSON(text)
	}
	if err := intake.CheckShape(text, maxItemsInAll); err != nil {
		return nil, err
	}
	var top bookFile
	json.Unmarshal(text, &top) // A field of the wrong type is left empty.
	if err := top.refuseOtherKinds(); err != nil {
		return nil, err
	}
	for _, book := range []*bookFile{&top, top.Data, top.CharacterBook} {
		if book != nil && book.Entries != nil {
			return book, nil
		}
	}
	return nil, intake.Faultf(notABook)
}

// jsonOf returns the text of a file that starts like a JSON object.
func jsonOf(file []byte) ([]byte, error) {
	if len(file) > MaxFile {
		return nil, intake.TooLarge(MaxFile)
	}
	if persona.IsPicture(file) || bytes.HasPrefix(file, []byte("PK")) {
		if _, err := persona.ReadCard(file, nil); err == nil {
			return nil, intake.Faultf(isACard)
		}
		return nil, intake.Faultf(notABook)
	}
	text, err := textfile.Decode("the file", file)
	text = intake.WithoutFence(text)
	switch {
	case err != nil && bytes.ContainsRune(file[:min(len(file), 16)], '{'):
		return nil, intake.Faultf(notUTF8)
	case !intake.StartsLikeJSON(text):
		return nil, intake.Faultf(notABook)
	}
	return []byte(text), nil
}

// whyNotJSON looks at the first line too, as a chat log has one object on each line.
func whyNotJSON(text []byte) error {
	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	var first bookFile
	if json.Unmarshal(firstLine, &first) == nil && first.isChatLog() {
		return intake.Faultf(isAChatLog)
	}
	line, isSyntax := intake.LineOfError(text, json.Unmarshal(text, &first))
	if !isSyntax {
		return intake.Faultf(notABook)
	}
	return intake.Faultf(badJSON, line)
}

func (f *bookFile) isChatLog() bool {
	return f.ChatMetadata != nil || f.UserName != nil || f.Message != nil
}

func (f *bookFile) refuseOtherKinds() error {
	switch {
	case f.LorebookVersion != nil:
		return intake.Faultf(isAnotherTools, "NovelAI")
	case f.Kind == "memory":
		return intake.Faultf(isAnotherTools, "Agnai")
	case f.Type == "risu":
		return intake.Faultf(isAnotherTools, "RisuAI")
	case f.Entries != nil:
		return nil
	case strings.Contains(f.Spec, "chara_card") || f.Greeting != nil || f.OldPersona != nil:
		return intake.Faultf(isACard)
	case f.isChatLog():
		return intake.Faultf(isAChatLog)
	}
	return nil
}
