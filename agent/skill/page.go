package skill

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"regexp"
	"strings"
	"unicode/utf8"

	"codeberg.org/readeck/go-readability/v2"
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
		address, ok := known(scene.Links, a.URL)
		if !ok {
			return Result{}, errors.New("only an address that stands in a member's message or a search result can be read, exactly as written there")
		}
		p, err := scene.library.fetch(ctx, address)
		var title, text string
		if err == nil {
			title, text, err = p.article()
		}
		if err != nil {
			return Result{}, fmt.Errorf("the page could not be read: %w", err)
		}
		read := []link{{title, address}}
		return Result{Text: strings.TrimSpace(clip.To(title, 120) + "\n" + memory.Passages(text, a.Question, pageBudget)), Note: sourcesNote(read), read: read}, nil
	})
	skill.Doing = readDoing.In(scene.Lang)
	return skill
}

var metaCharset = regexp.MustCompile(`(?i)<meta[^>]+charset=["']?([\w-]+)`)

func (p page) article() (title, text string, err error) {
	kind, parameters, _ := mime.ParseMediaType(p.contentType)
	isHTML := strings.Contains(kind, "html")
	if !isHTML && !strings.HasPrefix(kind, "text/") && !strings.HasSuffix(kind, "json") && !strings.HasSuffix(kind, "xml") {
		return "", "", fmt.Errorf("it is %s, not text", cmp.Or(kind, "of no known type"))
	}

	// Valid UTF-8 is hardly ever anything else, whatever its label says. The
	// size limit may have cut its last character.
	body := p.body
	decoded := utf8.Valid(body) || len(body) == maxPageSize && len(bytes.ToValidUTF8(body, nil)) > len(body)-utf8.UTFMax
	label := parameters["charset"]
	if m := metaCharset.FindSubmatch(body[:min(len(body), 2048)]); m != nil && isHTML {
		label = cmp.Or(label, string(m[1]))
	}
	if encoding, name := charset.Lookup(label); !decoded && encoding != nil && name != "utf-8" {
		body, err = encoding.NewDecoder().Bytes(body)
		decoded = true
	}
	if err != nil {
		return "", "", err
	}
	if !isHTML {
		if decoded {
			return "", strings.ToValidUTF8(string(body), ""), nil
		}
		text, err = textfile.Decode("the page", body)
		return "", text, err
	}

	var article readability.Article
	if decoded {
		var document *html.Node
		if document, err = html.Parse(bytes.NewReader(body)); err == nil {
			article, err = readability.FromDocument(document, p.address)
		}
	} else { // it detects Shift_JIS and EUC-JP
		article, err = readability.FromReader(bytes.NewReader(body), p.address)
	}
	var rendered strings.Builder
	if err != nil || article.RenderText(&rendered) != nil || strings.TrimSpace(rendered.String()) == "" {
		return "", "", errors.New("it has no text that can be read without a browser")
	}
	return article.Title(), rendered.String(), nil
}
