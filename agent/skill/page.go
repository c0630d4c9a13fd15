package skill

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf8"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/textfile"
)

// pageBudget is how many characters of a page the model gets.
const pageBudget = 3000

var readDoing = i18n.Text{EN: "📄 Reading the page…", JA: "📄 ページを読んでいます…"}

func readWebPage(scene Scene) Skill {
	type args struct {
		URL      string `json:"url" jsonschema:"Exactly as it stands in a message or a search result."`
		Question string `json:"question,omitempty" jsonschema:"What to look for."`
	}
	skill := define("Read a web page.", func(ctx context.Context, a args) (Result, error) {
		// An address of the model's own making could carry its memory out.
		address, ok := findLink(scene.Links, a.URL)
		if !ok {
			return Result{}, errors.New("only an address that stands in a member's message or a search result can be read, exactly as written there")
		}
		title, text, err := scene.library.readPage(ctx, address)
		if err != nil {
			return Result{}, fmt.Errorf("the page could not be read: %w", err)
		}
		read := []link{{title, address}}
		excerpt := clip.To(title, 120) + "\n" + memory.Passages(text, a.Question, pageBudget)
		return Result{Text: strings.TrimSpace(excerpt), Note: sourcesNote(read), read: read}, nil
	})
	skill.Doing = readDoing.In(scene.Lang)
	return skill
}

func (l *Library) readPage(ctx context.Context, address string) (title, text string, err error) {
	p, err := l.fetch(ctx, address)
	if err != nil {
		return "", "", err
	}
	kind, parameters, _ := mime.ParseMediaType(p.contentType)
	isHTML := strings.Contains(kind, "html")
	isText := strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "json") || strings.HasSuffix(kind, "xml")
	if !isHTML && !isText {
		return "", "", fmt.Errorf("it is %s, not text", cmp.Or(kind, "of no known type"))
	}
	label := parameters["charset"]
	if isHTML && label == "" {
		label = charsetInHTML(p.body)
	}
	body, isUTF8, err := toUTF8(p.body, label)
	switch {
	case err != nil:
		return "", "", err
	case isHTML:
		return readArticle(upToMaxTags(body), isUTF8, p.address)
	case isUTF8:
		return "", strings.ToValidUTF8(string(body), ""), nil
	}
	text, err = textfile.Decode("the page", body)
	return "", text, err
}

var metaCharset = regexp.MustCompile(`(?i)<meta[^>]+charset=["']?([\w-]+)`)

func charsetInHTML(body []byte) string {
	if m := metaCharset.FindSubmatch(body[:min(len(body), 2048)]); m != nil {
		return string(m[1])
	}
	return ""
}

// toUTF8 decodes a body by its charset's label. If the label is of no help, it returns
// the body as it is, and false.
func toUTF8(body []byte, label string) (_ []byte, isUTF8 bool, _ error) {
	// Valid UTF-8 is hardly ever anything else, whatever its label says. The
	// size limit may have cut its last character.
	isCutUTF8 := len(body) == maxPageSize && len(bytes.ToValidUTF8(body, nil)) > len(body)-utf8.UTFMax
	if isCutUTF8 || utf8.Valid(body) {
		return body, true, nil
	}
	encoding, name := charset.Lookup(label)
	if encoding == nil || name == "utf-8" {
		return body, false, nil
	}
	decoded, err := encoding.NewDecoder().Bytes(body)
	return decoded, true, err
}

// readArticle returns the main text of an HTML page.
func readArticle(body []byte, isUTF8 bool, address *url.URL) (title, text string, _ error) {
	article, err := parseArticle(body, isUTF8, address)
	var rendered strings.Builder
	if err == nil {
		err = article.RenderText(&rendered)
	}
	if err != nil || strings.TrimSpace(rendered.String()) == "" {
		return "", "", errors.New("it has no text that can be read without a browser")
	}
	return article.Title(), rendered.String(), nil
}

func parseArticle(body []byte, isUTF8 bool, address *url.URL) (readability.Article, error) {
	parse := html.Parse
	if !isUTF8 {
		parse = dom.Parse // It detects Shift_JIS and EUC-JP.
	}
	document, err := parse(bytes.NewReader(body))
	if err != nil {
		return readability.Article{}, err
	}
	cutNestedText(document, 1, maxNestedText)
	return readability.FromDocument(document, address)
}
