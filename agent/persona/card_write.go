package persona

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

// Export returns a card as the file that its avatar calls for: a PNG, a CHARX
// for any other picture, or JSON.
func (c *Card) Export(avatar []byte) (data []byte, extension string, _ error) {
	if bytes.HasPrefix(avatar, []byte(pngMark)) {
		if _, picture, whole := splitPNG(avatar); whole {
			data, err := c.inPNG(picture)
			return data, "png", err
		}
	}
	if avatar == nil {
		data, err := c.spec("chara_card_v3", "3.0", nil)
		return data, "json", err
	}
	path := "assets/icon/images/main." + Extension(avatar)
	spec, err := c.spec("chara_card_v3", "3.0", []asset{{"icon", "embeded://" + path, "main", Extension(avatar)}})
	if err != nil {
		return nil, "", err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range map[string][]byte{"card.json": spec, path: avatar} {
		f, err := archive.Create(name)
		if err != nil {
			return nil, "", err
		}
		f.Write(content) // Close reports a failure
	}
	err = archive.Close()
	return packed.Bytes(), "charx", err
}

// inPNG writes the card for readers of V2 and of V3.
func (c *Card) inPNG(picture []byte) ([]byte, error) {
	end := len(picture) - 12
	data := slices.Clone(picture[:end])
	for _, form := range [][3]string{{"chara", "chara_card_v2", "2.0"}, {"ccv3", "chara_card_v3", "3.0"}} {
		spec, err := c.spec(form[1], form[2], nil)
		if err != nil {
			return nil, err
		}
		chunk := base64.StdEncoding.AppendEncode([]byte("tEXt"+form[0]+"\x00"), spec)
		data = append(binary.BigEndian.AppendUint32(data, uint32(len(chunk)-4)), chunk...)
		data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(chunk))
	}
	return append(data, picture[end:]...), nil
}

// spec writes the card as JSON that ReadCard reads back the same.
func (c *Card) spec(name, version string, assets []asset) ([]byte, error) {
	d := cardData{
		Name: c.Name, Nickname: c.Nickname, Description: c.Prompt, Examples: JoinExamples(c.Examples), Rules: c.Rules, Reminder: c.Reminder,
		Alternates: []string{}, GroupGreetings: []string{}, Book: c.book(), Assets: assets, Extensions: map[string]json.RawMessage{},
	}
	if len(c.Greetings) > 0 {
		d.Greeting, d.Alternates = c.Greetings[0], c.Greetings[1:]
	}
	fields := map[string]json.RawMessage{}
	for name, blank := range keptFields {
		fields[name] = json.RawMessage(cmp.Or(string(c.Kept[name]), blank))
	}
	err := json.Unmarshal(fields["extensions"], &d.Extensions)
	d.Extensions[ownExtension], _ = json.Marshal(ownFields{&c.Description, c.Skills})
	used, _ := json.Marshal(d)
	if err = errors.Join(err, json.Unmarshal(used, &fields)); err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Spec    string                     `json:"spec"`
		Version string                     `json:"spec_version"`
		Data    map[string]json.RawMessage `json:"data"`
	}{name, version, fields})
}

func (c *Card) book() *cardBook {
	if len(c.Lore) == 0 && c.Book == (Book{}) {
		return nil
	}
	book := &cardBook{Depth: float64(c.LoreDepth), Budget: float64(c.LoreBudget), Recursive: c.LoreRecursive, Entries: bookEntries{}, Extensions: map[string]json.RawMessage{}}
	for _, entry := range c.Lore {
		e := bookEntry{
			Keys: append([]string{}, entry.Keys...), Secondary: append([]string{}, entry.SecondaryKeys...), Content: entry.Text, Enabled: new(looseBool(true)), Selective: new(looseBool(entry.SecondaryKeys != nil)),
			Order: float64(entry.Order), Priority: float64(entry.Priority), Constant: entry.Constant, CaseSensitive: entry.CaseSensitive,
		}
		e.Extensions.Logic, e.Extensions.Depth = max(slices.Index(logics, strings.ToLower(entry.Logic)), 0), float64(entry.Depth)
		if entry.Chance > 0 {
			e.Extensions.Probability, e.Extensions.UseProbability = json.Number(fmt.Sprint(entry.Chance*100)), new(true)
		}
		book.Entries = append(book.Entries, e)
	}
	return book
}
