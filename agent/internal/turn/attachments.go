package turn

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/llm"
	"omen/internal/clip"
	"omen/store"
)

const (
	// maxFileText is how many characters of one message's files are kept.
	maxFileText = 16000
	// descriptionTokens bounds the description of a picture.
	descriptionTokens = 400
)

var (
	errTooManyFiles = fmt.Errorf("only %d attachments are opened at a time", chat.MaxAttachments)
	errBlind        = errors.New("you cannot see the picture; say so")
)

// openAttachments returns the text of a message's files, with a word on each that could
// not be opened, and each file's share of that text. Its pictures join the turn, and are never stored.
func (t *turn) openAttachments(ctx context.Context, m chat.Message) (_ string, parts []store.FilePart) {
	var texts []string
	add := func(f chat.Attachment, text string) {
		text = strings.ToValidUTF8(text, "") // Storing would mend it, and so change its length.
		texts = append(texts, text)
		parts = append(parts, store.FilePart{File: f.Stored(), Bytes: len(text)})
	}
	for i, f := range m.Attachments {
		var err error
		switch {
		case i >= chat.MaxAttachments:
			err = errTooManyFiles
		case chat.IsPicture(f):
			err = t.addPicture(ctx, f)
		default:
			var text string
			if text, err = chat.ReadText(ctx, f); err == nil {
				share := maxFileText / min(len(m.Attachments), chat.MaxAttachments)
				add(f, "["+f.Name+"]\n"+clip.To(strings.TrimSpace(text), share))
			}
		}
		if err != nil {
			add(f, fmt.Sprintf("[%s was not opened: %v]", f.Name, err))
		}
	}
	return strings.Join(texts, "\n"), parts
}

func (t *turn) addPicture(ctx context.Context, f chat.Attachment) error {
	if len(t.Pictures) == chat.MaxAttachments {
		return errTooManyFiles
	}
	picture, err := chat.ReadPicture(ctx, f)
	if err == nil {
		t.Pictures = append(t.Pictures, picture)
	}
	return err
}

// earlierPictures returns the recent pictures that a question most likely means: those of the
// asker's previous message, or else the newest in the channel.
func (t *turn) earlierPictures() []chat.Attachment {
	if own := t.askersPreviousLine(); own.Attachments != nil {
		return own.Attachments
	}
	for _, line := range slices.Backward(t.Overheard) {
		if line.Attachments != nil {
			return line.Attachments
		}
	}
	return nil
}

// askersPreviousLine returns the zero line if the asker's previous message was not overheard.
func (t *turn) askersPreviousLine() chat.OverheardLine {
	if !t.isPrompted() {
		return chat.OverheardLine{}
	}
	asker := t.Newest().Author
	for _, line := range slices.Backward(t.Overheard) {
		isLater := func(m store.Message) bool { return m.Author == asker && m.Time.After(line.Time) }
		if line.Author == asker && !line.ToBot && !slices.ContainsFunc(t.Window, isLater) {
			return line
		}
	}
	return chat.OverheardLine{}
}

// describer returns a way to have the pictures at hand described, or nil. Without a vision
// model, the persona's own model may still take another look at earlier pictures.
func (t *turn) describer() func(ctx context.Context, task string) (string, error) {
	if !t.HasVisionModel && t.Pictures != nil {
		return nil
	}
	routes := t.runner.Models.Vision(t.Cast.Set, t.Persona)
	return func(ctx context.Context, task string) (string, error) { return t.describe(ctx, routes, task) }
}

func (t *turn) describe(ctx context.Context, routes []llm.Route, task string) (string, error) {
	pictures := t.Pictures
	if pictures == nil {
		for _, f := range t.earlierPictures() {
			if picture, err := chat.ReadPicture(ctx, f); err == nil {
				pictures = append(pictures, picture)
			}
		}
	}
	model, err := routes[0].Abilities(ctx)
	isKnownBlind := err == nil && model.Images != nil && !*model.Images
	if pictures == nil || isKnownBlind {
		return "", errBlind
	}
	wasShown := false
	build := func(room llm.Room) llm.Request {
		wasShown = room.Sees()
		return llm.Request{Messages: []llm.Message{{Text: task, Images: pictures}}, MaxTokens: descriptionTokens}
	}
	reply, err := llm.Chat{Routes: routes, Build: build}.Run(ctx)
	if err != nil && ctx.Err() == nil {
		t.runner.Log.Warn("the vision model failed", "error", err)
	}
	if err != nil || !wasShown { // Without the picture, the model has made something up.
		return "", errBlind
	}
	return reply.Text, nil
}
