package studio

import (
	"cmp"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"omen/internal/i18n"
)

//go:embed pages
var pageFiles embed.FS

const langCookie = "omen_lang"

// site has what all pages share.
type site struct {
	mux         *http.ServeMux
	defaultLang string
	// templates has a set for each language.
	templates map[string]*template.Template
	// notice tells the next page what the last action did.
	notice atomic.Pointer[i18n.Text]
}

func newSite(defaultLang string, zone *time.Location, nameOf func(string) string) *site {
	s := &site{mux: http.NewServeMux(), defaultLang: cmp.Or(defaultLang, i18n.English), templates: map[string]*template.Template{}}
	for _, lang := range []string{i18n.English, i18n.Japanese} {
		s.templates[lang] = template.Must(template.New("").Funcs(functions(lang, zone, nameOf)).ParseFS(pageFiles, "pages/*.html"))
	}
	s.handle("POST /language", chooseLanguage)
	s.handle("GET /", func(*visit) error { return errNotFound })
	return s
}

// functions are what templates may call.
func functions(lang string, zone *time.Location, nameOf func(string) string) template.FuncMap {
	numbers := message.NewPrinter(language.English)
	return template.FuncMap{
		// t takes a phrase in English and in Japanese, and then any values for its verbs.
		"t":       func(en, ja string, args ...any) string { return i18n.Text{EN: en, JA: ja}.In(lang, args...) },
		"say":     func(text i18n.Text) string { return text.In(lang) },
		"when":    func(t time.Time) string { return t.In(zone).Format("2006-01-02 15:04") },
		"number":  func(n any) string { return numbers.Sprintf("%d", n) },
		"segment": url.PathEscape,
		"server":  func(id string) string { return cmp.Or(nameOf(id), id) },
		"channel": func(id string) string { return "#" + cmp.Or(nameOf(id), id) },
	}
}

// handle has an error shown in the owner's language.
func (s *site) handle(pattern string, serve func(*visit) error) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := &visit{Request: r, response: w, site: s, lang: s.languageOf(r)}
		err := v.readForm()
		if err == nil {
			err = serve(v)
		}
		if err != nil {
			v.fail(err)
		}
	})
}

// languageOf returns the language that the owner has chosen, or else their browser's.
func (s *site) languageOf(r *http.Request) string {
	if cookie, err := r.Cookie(langCookie); err == nil {
		return i18n.FromLocale(cookie.Value)
	}
	preferred, _, _ := language.ParseAcceptLanguage(r.Header.Get("Accept-Language"))
	for _, tag := range preferred {
		if base, _ := tag.Base(); s.templates[base.String()] != nil {
			return base.String()
		}
	}
	return s.defaultLang
}

func chooseLanguage(v *visit) error {
	const year = 365 * 24 * 60 * 60
	lang := i18n.FromLocale(v.PostFormValue("lang"))
	http.SetCookie(v.response, &http.Cookie{Name: langCookie, Value: lang, Path: "/", MaxAge: year, SameSite: http.SameSiteLaxMode})
	// The cleaning keeps the address on this site.
	return v.goTo("/" + strings.TrimLeftFunc(v.PostFormValue("page"), func(r rune) bool { return r < 'a' || r > 'z' }))
}
