package studio

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/store"
)

const (
	// maxForm and maxUpload bound the body of a request, in bytes. An upload has room for the largest card.
	maxForm   = 8 << 20
	maxUpload = persona.MaxCardFile + 1<<16

	// scriptHeader marks a request by studio.js, which stays on the page if the request fails.
	scriptHeader = "Studio-Script"
	// nextHeader tells the script where to go, as a redirect would hide that from it.
	nextHeader = "Studio-Next"
)

// refusal is an error with its HTTP status.
type refusal struct {
	status int
	text   i18n.Text
}

func (r refusal) Error() string { return r.text.EN }

func refuse(en, ja string, args ...any) error {
	return refusal{http.StatusUnprocessableEntity, i18n.Text{EN: en, JA: ja}.With(args...)}
}

var (
	errNotFound = refusal{http.StatusNotFound, i18n.Text{EN: "There is nothing here. It may have been erased.", JA: "ページが見つかりません。すでに消去された可能性があります。"}}
	errStale    = refusal{http.StatusConflict, i18n.Text{
		EN: "The channel's memory has changed since this page was loaded. Reload it, and try again.",
		JA: "ページを開いたあとで、このチャンネルの記憶が変わりました。再読み込みしてから、もう一度お試しください。",
	}}
	tooLarge = i18n.Text{EN: "That is larger than the limit of %d MiB.", JA: "サイズが上限の %d MiB を超えています。"}
)

// visit is one request by the owner.
type visit struct {
	*http.Request
	response http.ResponseWriter
	site     *site
	lang     string
}

// readForm leaves an upload unread, for upload.
func (v *visit) readForm() error {
	limit := int64(maxForm)
	if strings.HasPrefix(v.Header.Get("Content-Type"), "multipart/") {
		limit = maxUpload
	}
	if v.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	v.Body = http.MaxBytesReader(v.response, v.Body, limit)
	return v.ParseForm()
}

// upload returns the file that is a form's only field.
func (v *visit) upload(limit int64) ([]byte, error) {
	form, err := v.MultipartReader()
	if err != nil {
		return nil, refuse("Choose a file first.", "先にファイルを選んでください。")
	}
	file, err := form.NextPart()
	if err != nil {
		return nil, err
	}
	return io.ReadAll(http.MaxBytesReader(v.response, file, limit))
}

// show answers with a page.
func (v *visit) show(p page) error { return v.showWithStatus(http.StatusOK, p) }

func (v *visit) showWithStatus(status int, p page) error {
	section, _, _ := strings.Cut(v.URL.Path[1:], "/")
	ui := view{lang: v.lang, zone: v.site.zone, nameOf: v.site.nameOf, section: section, address: v.URL.RequestURI()}
	if !v.isByScript() {
		if notice := v.site.notice.Swap(nil); notice != nil {
			ui.notice = notice.In(v.lang)
		}
	}
	var body bytes.Buffer
	if err := p.html(ui).Render(&body); err != nil {
		return err
	}
	v.response.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.response.WriteHeader(status)
	v.response.Write(body.Bytes()) // A browser that has left needs no answer.
	return nil
}

func (v *visit) isByScript() bool { return v.Header.Get(scriptHeader) != "" }

// goTo ends an action by sending the browser to a page.
func (v *visit) goTo(address string) error {
	if v.isByScript() {
		v.response.Header().Set(nextHeader, address)
		v.response.WriteHeader(http.StatusNoContent)
	} else {
		http.Redirect(v.response, v.Request, address, http.StatusSeeOther)
	}
	return nil
}

// report is goTo, with a notice on that page.
func (v *visit) report(address, en, ja string) error {
	v.site.notice.Store(&i18n.Text{EN: en, JA: ja})
	return v.goTo(address)
}

// download returns where to write a file that the browser is to save.
func (v *visit) download(name string) io.Writer {
	v.response.Header().Set("Content-Type", "application/octet-stream")
	v.response.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	return v.response
}

func (v *visit) fail(err error) {
	refused := refusalOf(err)
	text := refused.text.In(v.lang)
	if v.isByScript() || v.showWithStatus(refused.status, errorPage(text)) != nil {
		http.Error(v.response, text, refused.status)
	}
}

func refusalOf(err error) refusal {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}
	if excess, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refusal{http.StatusRequestEntityTooLarge, tooLarge.With(excess.Limit >> 20)}
	}
	if errors.Is(err, store.ErrStale) {
		return errStale
	}
	if fault, ok := errors.AsType[persona.Fault](err); ok {
		return refusal{http.StatusUnprocessableEntity, i18n.Describe(fault)}
	}
	return refusal{http.StatusInternalServerError, i18n.Describe(err)}
}

// pathOf joins the segments of an address.
func pathOf(segments ...string) (path string) {
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	return path
}

// pageSize is how many items a list shows at once.
const pageSize = 50

// pager leads through a long list. Its addresses are empty at the list's ends.
type pager struct {
	Number, Of     int
	Previous, Next string
}

// pageOf returns the items on the page that was asked for.
func pageOf[T any](v *visit, items []T) ([]T, pager) {
	query := v.URL.Query()
	asked, _ := strconv.Atoi(query.Get("page"))
	p := pager{Of: max((len(items)+pageSize-1)/pageSize, 1)}
	p.Number = min(max(asked, 1), p.Of)
	addressOf := func(number int) string {
		query.Set("page", strconv.Itoa(number))
		return v.URL.EscapedPath() + "?" + query.Encode()
	}
	if p.Number > 1 {
		p.Previous = addressOf(p.Number - 1)
	}
	if p.Number < p.Of {
		p.Next = addressOf(p.Number + 1)
	}
	return items[(p.Number-1)*pageSize : min(p.Number*pageSize, len(items))], p
}
