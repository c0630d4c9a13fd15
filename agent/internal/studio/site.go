package studio

import (
	"cmp"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/text/language"

	"omen/internal/i18n"
)

const langCookie = "omen_lang"

// site has what all pages share.
type site struct {
	mux         *http.ServeMux
	defaultLang string
	zone        *time.Location
	nameOf      func(id string) string
	// notice tells the next page what the last action did.
	notice atomic.Pointer[i18n.Text]
}

func newSite(defaultLang string, zone *time.Location, nameOf func(string) string) *site {
	s := &site{mux: http.NewServeMux(), defaultLang: cmp.Or(defaultLang, i18n.English), zone: zone, nameOf: nameOf}
	s.handle("POST /language", chooseLanguage)
	s.handle("GET /", func(*visit) error { return errNotFound })
	return s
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
		if base, _ := tag.Base(); base.String() == i18n.English || base.String() == i18n.Japanese {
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
