package persona

import (
	"embed"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"omen/internal/i18n"
)

var (
	textLargePicture    = i18n.Text{EN: "%s is not a file of at most %d MiB", JA: "%s は %d MiB 以下のファイルではありません"}
	textNotPicture      = i18n.Text{EN: "%s is not a PNG, JPEG, WebP or GIF picture", JA: "%s は PNG、JPEG、WebP、GIF の画像ではありません"}
	textPictureNotShown = i18n.Text{EN: "this picture is not shown: %v", JA: "この画像は表示されません：%v"}
)

// A picture is named by a web address, a file's path, or one of these prefixes.
const (
	builtInPicture = "builtin:"
	// StoredPicture starts the Avatar of a server's own persona.
	StoredPicture = "stored:"
)

// MaxPicture is the largest size of a picture, in bytes. It is below Discord's limit.
const MaxPicture = 8 << 20

// sniffLength is how many bytes http.DetectContentType looks at.
const sniffLength = 512

//go:embed pictures/*.png
var pictures embed.FS

// IsAddress reports whether a picture is on the web. Omen never fetches such a picture.
func IsAddress(picture string) bool {
	return strings.HasPrefix(picture, "https://") || strings.HasPrefix(picture, "http://")
}

// IsPicture reports whether Discord can show the bytes.
func IsPicture(data []byte) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/webp", "image/gif"}, http.DetectContentType(data))
}

// ReadPicture returns the bytes of a picture that is built in or in a file.
func ReadPicture(picture string) ([]byte, error) { return readPicture(picture, MaxPicture) }

// readPicture reads no more than limit bytes of a file.
func readPicture(picture string, limit int64) ([]byte, error) {
	if name, builtIn := strings.CutPrefix(picture, builtInPicture); builtIn {
		return pictures.ReadFile("pictures/" + name + ".png")
	}
	info, err := os.Stat(picture)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > MaxPicture {
		return nil, i18n.Errorf(textLargePicture, picture, MaxPicture>>20)
	}
	f, err := os.Open(picture)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit))
	if err == nil && !IsPicture(data) {
		err = i18n.Errorf(textNotPicture, picture)
	}
	return data, err
}

// picture reads a picture's name. A relative path starts from the personas file.
// An unreadable picture is only a warning, as the characters can speak without it.
func (p *parser) picture(n *yaml.Node) string {
	picture := p.scalar(n)
	if picture == "" || IsAddress(picture) {
		return picture
	}
	if !strings.HasPrefix(picture, builtInPicture) && !filepath.IsAbs(picture) {
		relative := filepath.FromSlash(strings.ReplaceAll(picture, `\`, "/"))
		picture = filepath.Join(filepath.Dir(p.filename), relative)
	}
	if _, err := readPicture(picture, sniffLength); err != nil {
		p.warn(n, textPictureNotShown, err)
	}
	return picture
}

// Stamp returns a text that changes whenever the picture does. It is empty if
// there is no picture, or its file is missing.
func Stamp(picture string) string {
	hasPrefix := strings.HasPrefix(picture, builtInPicture) || strings.HasPrefix(picture, StoredPicture)
	if picture == "" || hasPrefix || IsAddress(picture) {
		return picture
	}
	info, err := os.Stat(picture)
	if err != nil {
		return ""
	}
	return fmt.Sprint(picture, info.Size(), info.ModTime().Unix())
}

// Extension returns the file extension that suits a picture's bytes, without a dot.
func Extension(picture []byte) string {
	return strings.TrimPrefix(http.DetectContentType(picture), "image/")
}
