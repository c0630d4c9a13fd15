package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"omen/agent/llm"
	"omen/agent/persona"
	"omen/internal/clip"
	"omen/internal/textfile"
)

const (
	maxAttachments  = 4
	maxTextFile     = 256 << 10
	maxFileText     = 16000 // characters of one message's files
	maxPicture      = 8 << 20
	downloadTimeout = 20 * time.Second
)

// Attachment is a file that came with a message.
type Attachment struct {
	Name string
	// Type is a media type, if one is known.
	Type string
	Size int
	Open func(context.Context) (io.ReadCloser, error)
}

var pictureTypes = []string{"image/png", "image/jpeg", "image/webp"}

func (f Attachment) isPicture() bool {
	kind, _, _ := strings.Cut(f.Type, ";")
	return slices.Contains(pictureTypes, kind) || slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(path.Ext(f.Name)))
}

// mayBeText leaves the last word to the bytes: code often comes with no type.
func (f Attachment) mayBeText() bool {
	return !slices.ContainsFunc([]string{"image/", "audio/", "video/", "font/", "application/pdf", "application/zip"}, func(kind string) bool { return strings.HasPrefix(f.Type, kind) })
}

func (f Attachment) download(ctx context.Context, limit int) ([]byte, error) {
	tooLarge := fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
	if f.Size > limit {
		return nil, tooLarge
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	body, err := f.Open(ctx)
	var data []byte
	if err == nil {
		defer body.Close()
		data, err = io.ReadAll(io.LimitReader(body, int64(limit)+1))
	}
	if err != nil {
		return nil, errors.New("it could not be downloaded")
	} else if len(data) > limit {
		return nil, tooLarge
	}
	return data, nil
}

var errUnsupported = errors.New("only text files and PNG, JPEG or WebP pictures can be opened")

func (f Attachment) picture(ctx context.Context) (llm.Image, error) {
	data, err := f.download(ctx, maxPicture)
	kind := http.DetectContentType(data)
	if err == nil && !slices.Contains(pictureTypes, kind) {
		err = errUnsupported
	}
	return llm.Image{Type: kind, Data: data}, err
}

func (f Attachment) text(ctx context.Context) (string, error) {
	if !f.mayBeText() {
		return "", errUnsupported
	}
	data, err := f.download(ctx, maxTextFile)
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(f.Name, data)
	if err != nil {
		return "", errUnsupported
	}
	return text, nil
}

// openAttachments returns the text of a message's files, with a word on each that
// could not be opened. Its pictures join the turn, and are never stored.
func (t *turn) openAttachments(ctx context.Context, m Message) string {
	var parts []string
	for i, f := range m.Attachments {
		var text string
		var picture llm.Image
		var err error
		switch {
		case i >= maxAttachments || f.isPicture() && len(t.pictures) == maxAttachments:
			err = fmt.Errorf("only %d attachments are opened at a time", maxAttachments)
		case f.isPicture():
			if picture, err = f.picture(ctx); err == nil {
				t.pictures = append(t.pictures, picture)
				continue
			}
		default:
			text, err = f.text(ctx)
		}
		if err != nil {
			parts = append(parts, fmt.Sprintf("[%s was not opened: %v]", f.Name, err))
		} else {
			parts = append(parts, "["+f.Name+"]\n"+clip.To(strings.TrimSpace(text), maxFileText/min(len(m.Attachments), maxAttachments)))
		}
	}
	return strings.Join(parts, "\n")
}

// earlierPictures returns those of the last message that had any, if it is recent.
func (t *turn) earlierPictures() []Attachment {
	for _, line := range slices.Backward(t.lately) {
		if line.addressed {
			return line.Attachments
		}
	}
	return nil
}

// describer returns a way to have the pictures at hand described, or nil. Without
// a vision model, the persona's own may still take another look at earlier ones.
func (t *turn) describer() func(context.Context, string) (string, error) {
	routes := t.Routes(t.personas, t.persona)
	if t.config.VisionModel != "" {
		routes = t.routes(t.personas, persona.DefaultProvider, t.config.VisionModel)
	} else if t.pictures != nil {
		return nil
	}
	return func(ctx context.Context, task string) (string, error) {
		pictures := t.pictures
		for _, f := range t.earlierPictures() {
			if t.pictures == nil {
				if picture, err := f.picture(ctx); err == nil {
					pictures = append(pictures, picture)
				}
			}
		}
		errBlind := errors.New("you cannot see the picture; say so")
		if model, err := routes[0].Abilities(ctx); pictures == nil || err == nil && model.Images != nil && !*model.Images {
			return "", errBlind
		}
		seen := false
		reply, err := llm.Chat{Routes: routes, Build: func(room llm.Room) llm.Request {
			seen = room.Sees()
			return llm.Request{Messages: []llm.Message{{Text: task, Images: pictures}}, MaxTokens: 400}
		}}.Run(ctx)
		if err != nil && ctx.Err() == nil {
			t.log.Warn("the vision model failed", "error", err)
		}
		if err != nil || !seen { // without the picture, it has made something up
			return "", errBlind
		}
		return reply.Text, nil
	}
}
