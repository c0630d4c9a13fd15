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
)

// A picture is named by a web address, a file's path, or builtin:NAME.
const builtInPicture = "builtin:"

// MaxPicture is in bytes, and below what Discord takes.
const MaxPicture = 8 << 20

//go:embed pictures/*.png
var pictures embed.FS

// IsAddress reports whether a picture is on the web. Omen never fetches those.
func IsAddress(picture string) bool {
	return strings.HasPrefix(picture, "https://") || strings.HasPrefix(picture, "http://")
}

// IsPicture reports whether Discord can show the bytes.
func IsPicture(data []byte) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/webp", "image/gif"}, http.DetectContentType(data))
}

// ReadPicture returns the bytes of one that is built in or in a file.
func ReadPicture(picture string) ([]byte, error) { return readPicture(picture, MaxPicture) }

func readPicture(picture string, most int64) ([]byte, error) {
	if name, builtIn := strings.CutPrefix(picture, builtInPicture); builtIn {
		return pictures.ReadFile("pictures/" + name + ".png")
	}
	if info, err := os.Stat(picture); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > MaxPicture {
		return nil, fmt.Errorf("%s is not a file of at most %d MiB", picture, MaxPicture>>20)
	}
	f, err := os.Open(picture)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, most))
	if err == nil && !IsPicture(data) {
		err = fmt.Errorf("%s is not a PNG, JPEG, WebP or GIF picture", picture)
	}
	return data, err
}

// picture reads a path as starting from the personas file. One that cannot be
// read is no reason to silence the characters.
func (p *parser) picture(n *yaml.Node) string {
	picture := p.scalar(n)
	if picture == "" || IsAddress(picture) {
		return picture
	}
	if !strings.HasPrefix(picture, builtInPicture) && !filepath.IsAbs(picture) {
		picture = filepath.Join(filepath.Dir(p.filename), filepath.FromSlash(strings.ReplaceAll(picture, `\`, "/")))
	}
	if _, err := readPicture(picture, 512); err != nil {
		p.warn(n, "this picture is not shown: %v", err)
	}
	return picture
}

func (p *parser) warn(n *yaml.Node, format string, args ...any) {
	p.set.Warnings = append(p.set.Warnings, fmt.Sprintf("%s, line %d: ", p.filename, n.Line)+fmt.Sprintf(format, args...))
}

// Stamp changes when a picture does.
func Stamp(picture string) string {
	if IsAddress(picture) || strings.HasPrefix(picture, builtInPicture) || strings.HasPrefix(picture, StoredPicture) || picture == "" {
		return picture
	}
	info, err := os.Stat(picture)
	if err != nil {
		return ""
	}
	return fmt.Sprint(picture, info.Size(), info.ModTime().Unix())
}

// Extension returns that of a picture's file, without its dot.
func Extension(picture []byte) string {
	return strings.TrimPrefix(http.DetectContentType(picture), "image/")
}
