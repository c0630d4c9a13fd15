package persona

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"io"
	"strings"

	"omen/agent/internal/intake"
	"omen/internal/i18n"
	"omen/internal/textfile"
)

// This file has the containers that a character card comes in.

const (
	// MaxCardFile is the largest size of a card's file, in bytes.
	MaxCardFile = 32 << 20
	// maxCardJSON leaves room for an avatar written into the JSON.
	maxCardJSON = 16 << 20

	// zipEntryMark starts each entry of a zip's directory.
	zipEntryMark = "PK\x01\x02"
)

var (
	notACard  = i18n.Text{EN: "this is not a character card: it must be a card's PNG, JSON or CHARX file", JA: "キャラクターカードではありません。カードの PNG、JSON、CHARX ファイルを指定してください"}
	onlyImage = i18n.Text{
		EN: "this picture is not a character card, or has lost its card data, as re-saved and converted pictures do",
		JA: "この画像にはキャラクターカードの情報がありません。保存し直したり変換したりすると、情報が消えることがあります",
	}
	notUTF8 = i18n.Text{EN: "the card's encoding cannot be read; save it as UTF-8", JA: "カードの文字コードを読み取れません。UTF-8 で保存し直してください"}
	damaged = i18n.Text{EN: "the card is damaged or cut short", JA: "カードが壊れているか、途中で切れています"}
)

// container is an unpacked card file.
type container struct {
	json []byte
	// picture is the file's own picture, if the file is a PNG.
	picture []byte
	// asset returns an embedded file by its URI, or nil.
	asset func(uri string) []byte
	// hasModule is set if the file holds scripts for RisuAI.
	hasModule bool
}

// unpack tells a file's format from its bytes, as files are often misnamed.
func unpack(data []byte) (container, error) {
	if len(data) > MaxCardFile {
		return container{}, intake.TooLarge(MaxCardFile)
	}
	// A CHARX archive may stand behind a picture in the same file.
	if bytes.HasPrefix(data, []byte(pngSignature)) {
		c, err := unpackPNG(data)
		if err == nil || !bytes.Contains(data, []byte("card.json")) {
			return c, err
		}
	}
	// The zip reader lists every entry, whatever number the archive declares.
	if bytes.Count(data, []byte(zipEntryMark)) > intake.MaxItems {
		return container{}, faultf(intake.TooManyItems, intake.MaxItems)
	}
	if archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data))); err == nil {
		return unpackZip(archive)
	}
	if bytes.HasPrefix(data, []byte("PK")) {
		return container{}, faultf(damaged)
	}
	if IsPicture(data) {
		return container{}, faultf(onlyImage)
	}
	if len(data) > maxCardJSON {
		return container{}, intake.TooLarge(maxCardJSON)
	}
	text, err := textfile.Decode("the card", data)
	text = intake.WithoutFence(text)
	switch {
	case err != nil && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		return container{}, faultf(notUTF8)
	case !intake.StartsLikeJSON(text):
		return container{}, faultf(notACard)
	}
	return container{json: []byte(text), asset: func(string) []byte { return nil }}, nil
}

var toRawBase64 = strings.NewReplacer("=", "", " ", "", "-", "+", "_", "/")

// fromBase64 takes either alphabet, padded or not. It returns nil for anything else.
func fromBase64(text string) []byte {
	data, err := base64.RawStdEncoding.DecodeString(toRawBase64.Replace(text))
	if err != nil {
		return nil
	}
	return data
}

func unpackZip(archive *zip.Reader) (container, error) {
	card := findInZip(archive, "card.json")
	if card == nil {
		return container{}, faultf(notACard)
	}
	if card.UncompressedSize64 > maxCardJSON {
		return container{}, intake.TooLarge(maxCardJSON)
	}
	data := readFromZip(card, maxCardJSON)
	if data == nil {
		return container{}, faultf(damaged)
	}
	return container{
		json:      data,
		hasModule: findInZip(archive, "module.risum") != nil,
		asset: func(uri string) []byte {
			// The misspelling is the specification's.
			return readFromZip(findInZip(archive, strings.TrimPrefix(uri, "embeded://")), MaxPicture)
		},
	}, nil
}

func findInZip(archive *zip.Reader, name string) *zip.File {
	for _, file := range archive.File {
		if file.Name == name {
			return file
		}
	}
	return nil
}

// readFromZip returns nil if the file is nil, damaged or larger than limit. The
// declared size can be trusted, because the zip reader fails beyond it.
func readFromZip(file *zip.File, limit uint64) []byte {
	if file == nil || file.UncompressedSize64 > limit {
		return nil
	}
	content, err := file.Open()
	if err != nil {
		return nil
	}
	defer content.Close()
	data, err := io.ReadAll(content)
	if err != nil {
		return nil
	}
	return data
}
