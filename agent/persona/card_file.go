package persona

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"omen/internal/i18n"
	"omen/internal/textfile"
)

// This file has the containers that a character card comes in.

const (
	// MaxCardFile is in bytes.
	MaxCardFile = 32 << 20
	// maxCardJSON leaves room for an avatar written into the JSON.
	maxCardJSON = 16 << 20
	pngMark     = "\x89PNG\r\n\x1a\n"
)

var (
	tooLarge  = i18n.Text{EN: "the file is larger than the limit of %d MiB", JA: "ファイルが上限の %d MiB を超えています"}
	notACard  = i18n.Text{EN: "this is not a character card: it must be a card's PNG, JSON or CHARX file", JA: "キャラクターカードではありません。カードの PNG、JSON、CHARX ファイルを指定してください"}
	onlyImage = i18n.Text{
		EN: "this picture is not a character card, or has lost its card data, as re-saved and converted pictures do",
		JA: "この画像にはキャラクターカードの情報がありません。保存し直したり変換したりすると、情報が消えることがあります",
	}
	damaged = i18n.Text{EN: "the card is damaged or cut short", JA: "カードが壊れているか、途中で切れています"}
)

// container is a card's JSON, and a way to its pictures.
type container struct {
	json []byte
	// picture is the file's own, and asset finds one by its URI.
	picture []byte
	asset   func(uri string) []byte
	// hasModule marks RisuAI's scripts.
	hasModule bool
}

// unpack goes by the bytes, as files are often misnamed.
func unpack(data []byte) (container, error) {
	if len(data) > MaxCardFile {
		return container{}, fault(tooLarge, MaxCardFile>>20)
	}
	if bytes.HasPrefix(data, []byte(pngMark)) {
		if c, err := unpackPNG(data); err == nil || !bytes.Contains(data, []byte("card.json")) {
			return c, err
		}
	}
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil { // it may stand behind a JPEG
		return unpackZip(archive)
	} else if bytes.HasPrefix(data, []byte("PK")) {
		return container{}, fault(damaged)
	}
	if IsPicture(data) {
		return container{}, fault(onlyImage)
	}
	text, err := textfile.Decode("the card", data)
	if err != nil || !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return container{}, fault(notACard)
	}
	return container{json: []byte(text), asset: func(string) []byte { return nil }}, nil
}

func fromBase64(text string) []byte {
	data, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("=", "", " ", "", "-", "+", "_", "/").Replace(text))
	if err != nil {
		return nil
	}
	return data
}

// splitPNG parts a PNG's texts, by keyword in lower case, from the picture.
func splitPNG(data []byte) (texts map[string]string, picture []byte, whole bool) {
	texts, picture = map[string]string{}, []byte(pngMark)
	for rest := data[len(pngMark):]; len(rest) >= 12; {
		size := uint64(binary.BigEndian.Uint32(rest)) + 12
		if size > uint64(len(rest)) {
			break
		}
		chunk, kind := rest[:size], string(rest[4:8])
		if rest = rest[size:]; kind == "tEXt" {
			keyword, text, _ := strings.Cut(string(chunk[8:size-4]), "\x00")
			texts[strings.ToLower(keyword)] = text
		} else if picture = append(picture, chunk...); kind == "IEND" {
			return texts, picture, true
		}
	}
	return texts, nil, false
}

func unpackPNG(data []byte) (container, error) {
	texts, picture, whole := splitPNG(data)
	c := container{picture: picture, json: fromBase64(texts["ccv3"]), asset: func(uri string) []byte {
		return fromBase64(texts["chara-ext-asset_:"+strings.ToLower(strings.TrimPrefix(uri, "__asset:"))])
	}}
	if len(c.json) == 0 {
		c.json = fromBase64(texts["chara"])
	}
	switch {
	case whole && texts["ccv3"]+texts["chara"] == "":
		return c, fault(onlyImage)
	case !whole || len(c.json) == 0:
		return c, fault(damaged)
	}
	return c, nil
}

func unpackZip(archive *zip.Reader) (container, error) {
	find := func(name string) int {
		return slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == name })
	}
	read := func(name string, most uint64) []byte {
		i := find(name)
		if i < 0 || archive.File[i].UncompressedSize64 > most { // the reader fails past the size declared
			return nil
		}
		f, err := archive.File[i].Open()
		if err != nil {
			return nil
		}
		defer f.Close()
		data, err := io.ReadAll(f)
		if err != nil {
			return nil
		}
		return data
	}
	c := container{json: read("card.json", maxCardJSON), hasModule: find("module.risum") >= 0, asset: func(uri string) []byte {
		return read(strings.TrimPrefix(uri, "embeded://"), MaxPicture)
	}}
	switch i := find("card.json"); {
	case i < 0:
		return c, fault(notACard)
	case archive.File[i].UncompressedSize64 > maxCardJSON:
		return c, fault(tooLarge, maxCardJSON>>20)
	case c.json == nil:
		return c, fault(damaged)
	}
	return c, nil
}
