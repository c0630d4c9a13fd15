package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"

	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

const (
	maxResults    = 5
	snippetLength = 300
	maxQuery      = 300
)

var searchDoing = i18n.Text{EN: "🔎 Searching…", JA: "🔎 検索しています…"}

// searchHit has the names that SearXNG, Brave and Wikipedia give a result's parts.
type searchHit struct {
	Title, URL                    string
	Content, Description, Snippet string
}

var htmlTag = lazyregexp.New(`</?[a-zA-Z][^>]*>`)

func stripHTML(text string) string {
	return strings.Join(strings.Fields(html.UnescapeString(htmlTag.ReplaceAllString(text, ""))), " ")
}

func webSearch(scene Scene) Skill {
	type args struct {
		Query string `json:"query" jsonschema:"A few keywords."`
	}
	search, description := scene.library.searchService()
	skill := define(description, func(ctx context.Context, a args) (Result, error) {
		query := strings.TrimSpace(a.Query)
		if query == "" || len([]rune(query)) > maxQuery {
			return Result{}, fmt.Errorf("the query must have from 1 to %d characters", maxQuery)
		}
		lang := scene.Lang
		if i18n.IsJapanese(query) {
			lang = i18n.Japanese
		}
		hits, err := search(ctx, query, lang)
		if err != nil {
			return Result{}, err
		}
		return searchResult(hits), nil
	})
	skill.Doing = searchDoing.In(scene.Lang)
	return skill
}

type searchFunc func(ctx context.Context, query, lang string) ([]searchHit, error)

// searchService returns the search that the owner has set up, and how to describe it to the model.
func (l *Library) searchService() (search searchFunc, description string) {
	switch {
	case l.services.SearchURL != "":
		return l.searchSearXNG, "Search the web."
	case l.services.BraveKey != "":
		return l.searchBrave, "Search the web."
	}
	return l.searchWikipedia, "Search Wikipedia."
}

func searchResult(hits []searchHit) Result {
	var result Result
	for _, hit := range hits {
		if len(result.Links) == maxResults || !strings.HasPrefix(hit.URL, "http") {
			continue
		}
		title := clip.To(stripHTML(hit.Title), 120)
		snippet := clip.To(stripHTML(hit.Content+hit.Description+hit.Snippet), snippetLength)
		result.Text += fmt.Sprintf("%s\n%s\n%s\n\n", title, hit.URL, snippet)
		result.Links = append(result.Links, hit.URL)
		result.found = append(result.found, link{title, hit.URL})
	}
	result.Text = cmp.Or(strings.TrimSpace(result.Text), "Nothing was found. Try fewer or other words.")
	result.Note = sourcesNote(result.found)
	return result
}

func (l *Library) searchWikipedia(ctx context.Context, query, lang string) ([]searchHit, error) {
	site := cmp.Or(l.services.WikipediaURL, "https://"+lang+".wikipedia.org")
	var answer struct {
		Query struct{ Search []searchHit }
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

func (l *Library) searchSearXNG(ctx context.Context, query, lang string) ([]searchHit, error) {
	var answer struct {
		Results      []searchHit
		Unresponsive [][]string `json:"unresponsive_engines"`
	}
	// A word that starts with ! or : would choose an engine or redirect.
	query = searxngOperator.ReplaceAllString(query, "$1")
	address := strings.TrimSuffix(l.services.SearchURL, "/search") + "/search"
	err := l.ask(ctx, "SearXNG", address, url.Values{"q": {query}, "format": {"json"}, "language": {lang}}, nil, &answer)
	if refused, ok := errors.AsType[statusError](err); ok && refused.status == http.StatusForbidden {
		l.log.Warn("SearXNG gives JSON only if json is listed under search.formats in its settings.yml")
	} else if err == nil && len(answer.Results) == 0 && len(answer.Unresponsive) > 0 {
		err = fmt.Errorf("the search engines did not answer: %v", answer.Unresponsive)
	}
	return answer.Results, err
}

var searxngOperator = lazyregexp.New(`(^|\s)[!:<]+`)

func (l *Library) searchBrave(ctx context.Context, query, _ string) ([]searchHit, error) {
	var answer struct{ Web struct{ Results []searchHit } }
	err := l.ask(ctx, "Brave Search", cmp.Or(l.services.braveURL, "https://api.search.brave.com")+"/res/v1/web/search",
		url.Values{"q": {query}, "count": {fmt.Sprint(maxResults)}}, http.Header{"X-Subscription-Token": {l.services.BraveKey}}, &answer)
	return answer.Web.Results, err
}
