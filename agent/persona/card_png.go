package persona

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"strings"

	"omen/agent/internal/intake"
)

// This file reads the text chunks in which a PNG carries a card.

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// pngChunkOverhead is the size of a chunk's length, type and checksum, of four bytes each.
	pngChunkOverhead = 12
)

// textChunk is a tEXt, zTXt or iTXt chunk. body is what follows its keyword.
type textChunk struct {
	kind string
	body []byte
}

// splitPNG returns a PNG's text chunks, by keyword in lower case, and the picture without them.
func splitPNG(data []byte) (texts map[string]textChunk, picture []byte, _ error) {
	texts = map[string]textChunk{}
	picture = []byte(pngSignature)
	rest := data[len(pngSignature):]
	for len(rest) >= pngChunkOverhead {
		size := uint64(binary.BigEndian.Uint32(rest)) + pngChunkOverhead
		if size > uint64(len(rest)) {
			break
		}
		chunk := rest[:size]
		rest = rest[size:]
		switch kind := string(chunk[4:8]); kind {
		case "tEXt", "zTXt", "iTXt":
			keyword, body, _ := bytes.Cut(chunk[8:size-4], []byte{0})
			texts[strings.ToLower(string(keyword))] = textChunk{kind, body}
			if len(texts) > intake.MaxItems {
				return nil, nil, faultf(intake.TooManyItems, intake.MaxItems)
			}
		case "IEND":
			return texts, append(picture, chunk...), nil
		default:
			picture = append(picture, chunk...)
		}
	}
	return nil, nil, faultf(damaged)
}

// content returns what the chunk holds in base64, or the JSON that it holds as it is.
func (c textChunk) content() ([]byte, error) {
	text, isCompressed := c.text()
	if isCompressed {
		var err error
		if text, err = inflate(text); err != nil {
			return nil, err
		}
	}
	if bytes.HasPrefix(text, []byte("{")) {
		return text, nil
	}
	if data := fromBase64(string(text)); len(data) > 0 {
		return data, nil
	}
	return nil, faultf(damaged)
}

// text skips the fields that stand between a chunk's keyword and its text.
func (c textChunk) text() (text []byte, isCompressed bool) {
	switch {
	case c.kind == "tEXt" || len(c.body) < 2:
		return c.body, false
	case c.kind == "zTXt":
		return c.body[1:], true // The first byte names the compression, of which there is one.
	}
	// An iTXt chunk has a flag for compression, its method, a language and a translated keyword.
	fields := bytes.SplitN(c.body[2:], []byte{0}, 3)
	return fields[len(fields)-1], c.body[0] == 1
}

func inflate(compressed []byte) ([]byte, error) {
	const limit = maxCardJSON/3*4 + 4 // This is the size of the largest JSON in base64.
	stream, err := zlib.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, faultf(damaged)
	}
	text, err := io.ReadAll(io.LimitReader(stream, limit+1))
	switch {
	case len(text) > limit:
		return nil, intake.TooLarge(maxCardJSON)
	case err != nil:
		return nil, faultf(damaged)
	}
	return text, nil
}

func unpackPNG(data []byte) (container, error) {
	texts, picture, err := splitPNG(data)
	if err != nil {
		return container{}, err
	}
	c := container{picture: picture}
	c.asset = func(uri string) []byte {
		name := strings.ToLower(strings.TrimPrefix(uri, "__asset:"))
		content, _ := texts["chara-ext-asset_:"+name].content() // The import reports a missing avatar.
		return content
	}
	err = faultf(onlyImage)
	for _, version := range []cardVersion{cardV3, cardV2} {
		if chunk, found := texts[version.pngKeyword]; found && c.json == nil {
			c.json, err = chunk.content()
		}
	}
	return c, err
}
