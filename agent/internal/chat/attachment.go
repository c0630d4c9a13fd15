package chat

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

	"omen/agent/internal/media/photo"
	"omen/agent/llm"
	"omen/internal/textfile"
)

// MaxAttachments is how many of a message's files are opened.
const MaxAttachments = 4

const (
	maxPicture      = 20 << 20
	maxTextFile     = 256 << 10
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

var (
	pictureExtensions = []string{".png", ".jpg", ".jpeg", ".webp"}
	binaryTypes       = []string{"image/", "audio/", "video/", "font/", "application/pdf", "application/zip"}

	errUnsupported   = errors.New("only text files and PNG, JPEG or WebP pictures can be opened")
	errNotDownloaded = errors.New("it could not be downloaded")
)

// IsPicture reports whether a file's type or name says that a model could look at it.
func IsPicture(f Attachment) bool {
	kind, _, _ := strings.Cut(f.Type, ";")
	return slices.Contains(photo.Types, kind) || slices.Contains(pictureExtensions, strings.ToLower(path.Ext(f.Name)))
}

// Download returns a file's bytes, unless there are more than limit.
func Download(ctx context.Context, f Attachment, limit int) ([]byte, error) {
	tooLarge := fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
	if f.Size > limit {
		return nil, tooLarge
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	body, err := f.Open(ctx)
	if err != nil {
		return nil, errNotDownloaded
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, int64(limit)+1))
	if err != nil {
		return nil, errNotDownloaded
	}
	if len(data) > limit {
		return nil, tooLarge
	}
	return data, nil
}

// ReadPicture downloads a picture for a model to look at. Its errors are worded for the model.
func ReadPicture(ctx context.Context, f Attachment) (llm.Image, error) {
	data, err := Download(ctx, f, maxPicture)
	if err != nil {
		return llm.Image{}, err
	}
	kind := http.DetectContentType(data)
	if !slices.Contains(photo.Types, kind) {
		return llm.Image{}, errUnsupported
	}
	prepared, err := photo.Prepare(ctx, photo.File{Type: kind, Data: data})
	return llm.Image(prepared), err
}

// ReadText downloads a text file. Its errors are worded for the model.
func ReadText(ctx context.Context, f Attachment) (string, error) {
	// Any other type is judged by its bytes, as code often comes with no type.
	if slices.ContainsFunc(binaryTypes, func(kind string) bool { return strings.HasPrefix(f.Type, kind) }) {
		return "", errUnsupported
	}
	data, err := Download(ctx, f, maxTextFile)
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(f.Name, data)
	if err != nil {
		return "", errUnsupported
	}
	return text, nil
}
