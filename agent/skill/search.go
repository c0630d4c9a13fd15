package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"omen/internal/clip"
	"omen/internal/i18n"
)

const (
	maxResults    = 5
	snippetLength = 300
	maxQuery      = 300
)

var searchDoing = i18n.Text{EN: "🔎 Searching…", JA: "🔎 検索しています…"}

// found has the names that SearXNG, Brave and Wikipedia give a result's parts.
type found struct {
	Title, URL                    string
	Content, Description, Snippet string
}

var htmlTag = regexp.MustCompile(`</?[a-zA-Z][^>]*>`)

func stripHTML(text string) string {
	return strings.Join(strings.Fields(html.UnescapeString(htmlTag.ReplaceAllString(text, ""))), " ")
}

func webSearch(scene Scene) Skill {
	type args struct {
		Query string `json:"query" jsonschema:"A few keywords."`
	}
	l := scene.library
	search, description := l.searchWikipedia, "Search Wikipedia."
	if l.services.SearchURL != "" {
		search, description = l.searchSearXNG, "Search the web."
	} else if l.services.BraveKey != "" {
		search, description = l.searchBrave, "Search the web."
	}
	skill := define(description, func(ctx context.Context, a args) (result Result, _ error) {
		query, lang := strings.TrimSpace(a.Query), scene.Lang
		if query == "" || len([]rune(query)) > maxQuery {
			return result, fmt.Errorf("the query must have from 1 to %d characters", maxQuery)
		}
		if i18n.IsJapanese(query) {
			lang = i18n.Japanese
		}
		results, err := search(ctx, query, lang)
		if err != nil {
			return result, err
		}
		for _, r := range results {
			if len(result.Links) < maxResults && strings.HasPrefix(r.URL, "http") {
				title := clip.To(stripHTML(r.Title), 120)
				result.Text += fmt.Sprintf("%s\n%s\n%s\n\n", title, r.URL, clip.To(stripHTML(r.Content+r.Description+r.Snippet), snippetLength))
				result.Links, result.found = append(result.Links, r.URL), append(result.found, link{title, r.URL})
			}
		}
		result.Text, result.Note = cmp.Or(strings.TrimSpace(result.Text), "Nothing was found. Try fewer or other words."), sourcesNote(result.found)
		return result, nil
	})
	skill.Doing = searchDoing.In(scene.Lang)
	return skill
}

func (l *Library) searchWikipedia(ctx context.Context, query, lang string) ([]found, error) {
	site := cmp.Or(l.services.WikipediaURL, "https://"+lang+".wikipedia.org")
	var answer struct {
		Query struct{ Search []found }
		Error struct{ Info string }
	}
	err := l.ask(ctx, "Wikipedia", site+"/w/api.php", url.Values{
		"action": {"query"}, "list": {"search"}, "srsearch": {query}, "srlimit": {fmt.Sprint(maxResults)}, "format": {"json"},
	}, nil, &answer)
	if answer.Error.Info != "" {
		err = errors.New("the search was refused: " + clip.To(answer.Error.Info, 200))
	}
	// Left unescaped, a Japanese title costs a ninth of the tokens.
	title := strings.NewReplacer(" ", "_", "%", "%25", "?", "%3F")
	for i, page := range answer.Query.Search {
		answer.Query.Search[i].URL = site + "/wiki/" + title.Replace(page.Title)
	}
	return answer.Query.Search, err
}

func (l *Library) searchSearXNG(ctx context.Context, query, lang string) ([]found, error) {
	var answer struct {
		Results      []found
		Unresponsive [][]string `json:"unresponsive_engines"`
	}
	// A word that starts with ! or : would choose an engine or redirect.
	query = searxngOperator.ReplaceAllString(query, "$1")
	err := l.ask(ctx, "SearXNG", strings.TrimSuffix(l.services.SearchURL, "/search")+"/search", url.Values{"q": {query}, "format": {"json"}, "language": {lang}}, nil, &answer)
	if refused, ok := errors.AsType[statusError](err); ok && refused.status == http.StatusForbidden {
		l.log.Warn("SearXNG gives JSON only if json is listed under search.formats in its settings.yml")
	} else if err == nil && len(answer.Results) == 0 && len(answer.Unresponsive) > 0 {
		err = fmt.Errorf("the search engines did not answer: %v", answer.Unresponsive)
	}
	return answer.Results, err
}

var searxngOperator = regexp.MustCompile(`(^|\s)[!:<]+`)

func (l *Library) searchBrave(ctx context.Context, query, _ string) ([]found, error) {
	var answer struct{ Web struct{ Results []found } }
	err := l.ask(ctx, "Brave Search", cmp.Or(l.services.braveURL, "https://api.search.brave.com")+"/res/v1/web/search",
		url.Values{"q": {query}, "count": {fmt.Sprint(maxResults)}}, http.Header{"X-Subscription-Token": {l.services.BraveKey}}, &answer)
	return answer.Web.Results, err
}
