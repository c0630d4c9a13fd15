package persona

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"omen/agent/internal/intake"
	"omen/agent/internal/lorebook"
)

// cardVersion is a version of the Character Card specification.
type cardVersion struct {
	spec, number string
	// pngKeyword names the text chunk in which a PNG carries this version.
	pngKeyword string
}

var (
	cardV2 = cardVersion{spec: "chara_card_v2", number: "2.0", pngKeyword: "chara"}
	cardV3 = cardVersion{spec: "chara_card_v3", number: "3.0", pngKeyword: "ccv3"}
)

// Export returns a card as the file that its avatar calls for: a PNG, a CHARX
// for any other picture, or JSON if there is no avatar.
func (c *Card) Export(avatar []byte) (data []byte, extension string, err error) {
	if avatar == nil {
		data, err = c.asJSON(cardV3, nil)
		return data, "json", err
	}
	if bytes.HasPrefix(avatar, []byte(pngSignature)) {
		if _, picture, err := splitPNG(avatar); err == nil {
			data, err := c.asPNG(picture)
			return data, "png", err
		}
	}
	data, err = c.asCHARX(avatar)
	if err != nil {
		return nil, "", err
	}
	return data, "charx", nil
}

func (c *Card) asCHARX(avatar []byte) ([]byte, error) {
	path := "assets/icon/images/main." + Extension(avatar)
	icon := asset{Type: "icon", URI: "embeded://" + path, Name: "main", Extension: Extension(avatar)}
	card, err := c.asJSON(cardV3, []asset{icon})
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	files := []struct {
		name    string
		content []byte
	}{{"card.json", card}, {path, avatar}}
	for _, file := range files {
		w, err := archive.Create(file.name)
		if err != nil {
			return nil, err
		}
		w.Write(file.content) // Close reports any failure.
	}
	err = archive.Close()
	return packed.Bytes(), err
}

// asPNG puts the card before a picture's closing chunk, for readers of V2 and of V3.
func (c *Card) asPNG(picture []byte) ([]byte, error) {
	lastChunk := len(picture) - pngChunkOverhead
	data := slices.Clone(picture[:lastChunk])
	for _, version := range []cardVersion{cardV2, cardV3} {
		card, err := c.asJSON(version, nil)
		if err != nil {
			return nil, err
		}
		data = appendTextChunk(data, version.pngKeyword, card)
	}
	return append(data, picture[lastChunk:]...), nil
}

// appendTextChunk appends a PNG chunk that holds content in base64.
func appendTextChunk(png []byte, keyword string, content []byte) []byte {
	const kind = "tEXt"
	chunk := base64.StdEncoding.AppendEncode([]byte(kind+keyword+"\x00"), content)
	png = binary.BigEndian.AppendUint32(png, uint32(len(chunk)-len(kind)))
	png = append(png, chunk...)
	return binary.BigEndian.AppendUint32(png, crc32.ChecksumIEEE(chunk))
}

// asJSON writes the card as JSON that ReadCard reads back the same.
func (c *Card) asJSON(version cardVersion, assets []asset) ([]byte, error) {
	fields := jsonFields{}
	for name, blank := range keptFields {
		fields[name] = json.RawMessage(cmp.Or(string(c.Kept[name]), blank))
	}
	data := c.asCardData(assets)
	if err := json.Unmarshal(fields["extensions"], &data.Extensions); err != nil {
		return nil, err
	}
	data.Extensions[omenExtension], _ = json.Marshal(omenFields{Description: &c.Description, Skills: c.Skills, NSFW: &c.NSFW})

	// Decoding into fields lays the fields that Omen uses over the kept fields.
	used, _ := json.Marshal(data)
	if err := json.Unmarshal(used, &fields); err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Spec    string     `json:"spec"`
		Version string     `json:"spec_version"`
		Data    jsonFields `json:"data"`
	}{version.spec, version.number, fields})
}

func (c *Card) asCardData(assets []asset) cardData {
	data := cardData{
		Name:           c.Name,
		Nickname:       c.Nickname,
		Description:    c.Prompt,
		Examples:       JoinExamples(c.Examples),
		Rules:          c.Rules,
		Reminder:       c.Reminder,
		Alternates:     []string{},
		GroupGreetings: []string{},
		Book:           c.asCardBook(),
		Assets:         assets,
		Extensions:     jsonFields{},
	}
	if len(c.Greetings) > 0 {
		data.Greeting = c.Greetings[0]
		data.Alternates = c.Greetings[1:]
	}
	return data
}

func (c *Card) asCardBook() *lorebook.BookJSON {
	if len(c.Lore) == 0 && c.Book == (Book{}) {
		return nil
	}
	book := &lorebook.BookJSON{
		Depth:      intake.Number(c.LoreDepth),
		Budget:     intake.Number(c.LoreBudget),
		Recursive:  intake.Bool(c.LoreRecursive),
		Entries:    lorebook.EntriesJSON{},
		Extensions: jsonFields{},
	}
	for _, entry := range c.Lore {
		book.Entries = append(book.Entries, entry.asBookEntry())
	}
	return book
}

func (entry CardEntry) asBookEntry() lorebook.EntryJSON {
	e := lorebook.EntryJSON{
		// The lists are copied so that a nil list is written as [], not as null.
		Keys:          append([]string{}, entry.Keys...),
		Secondary:     append([]string{}, entry.SecondaryKeys...),
		Content:       entry.Text,
		Enabled:       new(intake.Bool(true)),
		Selective:     new(intake.Bool(entry.SecondaryKeys != nil)),
		Order:         intake.Number(entry.Order),
		Priority:      intake.Number(entry.Priority),
		Constant:      intake.Bool(entry.Constant),
		CaseSensitive: intake.Bool(entry.CaseSensitive),
	}
	e.Extensions.Logic = intake.Number(max(slices.Index(lorebook.Logics, strings.ToLower(entry.Logic)), 0))
	e.Extensions.Depth = intake.Number(entry.Depth)
	if entry.Chance > 0 {
		e.Extensions.Probability = json.RawMessage(fmt.Sprint(entry.Chance * 100))
		e.Extensions.UseProbability = new(intake.Bool(true))
	}
	return e
}
