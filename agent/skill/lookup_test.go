package skill

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"

	"omen/agent/persona"
	"omen/internal/fakeweb"
	"omen/internal/testkit"
)

// It is Wednesday evening in Paris, and already Thursday in Japan.
var now = time.Date(2026, 9, 23, 20, 0, 0, 0, time.UTC)

type rig struct {
	*testing.T
	Scene
	web *fakeweb.Server
	log *testkit.Log
}

func newRig(t *testing.T, change func(*Services, string)) *rig {
	r := &rig{T: t, web: fakeweb.New(t, now), log: &testkit.Log{}}
	services := Services{WeatherURL: r.web.URL, GeocodingURL: r.web.URL, WikipediaURL: r.web.URL, braveURL: r.web.URL, FetchAllow: []string{strings.TrimPrefix(r.web.URL, "http://")}}
	if change != nil {
		change(&services, r.web.URL)
	}
	r.Scene = Scene{Lang: "ja", Now: now, Location: "神奈川県", Personas: &persona.Set{}, library: NewLibrary(services, r.log.Logger())}
	t.Cleanup(r.library.Close)
	return r
}

func (r *rig) use(name, format string, args ...any) Result {
	return r.library.named(r.Context(), r.Scene, []string{name})[0].Run(r.Context(), fmt.Sprintf(format, args...))
}

func TestWeatherFindsThePlaceAndItsOwnDay(t *testing.T) {
	r := newRig(t, nil)
	for _, test := range []struct{ city, when, want string }{
		{"", "明日", "横浜市（神奈川県）の天気予報\n2026-09-25(金): 雨、最高11℃、最低3℃、降水確率85%"},
		{"大阪", "10月1日", "大阪市（大阪府）の天気予報\n2026-10-01(木): 晴れ、最高17℃"},
		{"横浜", "", "2026-09-24(木): 晴れ、最高10℃、最低3℃\n現在：くもり、7℃"},
		{"藤沢", "２０２６－０９－２６", "藤沢市（神奈川県、日本）の天気予報\n2026-09-26"},
		{"神奈川県どこか町", "今日", "横浜市（神奈川県）"},
		{"Paris", "tomorrow", "Paris（Île-de-France、France）の天気予報\n2026-09-24(木): 雨"},
		{"Paris, Texas", "Sunday", "Texas、United States）の天気予報\n2026-09-27(日)"},
		{"Kanagawa Prefecture", "2026-12-25", "2026-12-25は予報の範囲外です。横浜市（神奈川県）の予報は2026-09-24から2026-10-09までです。"},
		{"Atlantis", "", `Error: no place called "Atlantis"`},
	} {
		testkit.Contains(t, r.use("get_weather", `{"city":%q,"when":%q}`, test.city, test.when).Text, test.want)
	}
	testkit.Contains(t, r.use("get_weather", `{}`).Note, "横浜市", "Open-Meteo.com")
	r.Asked = "明日って晴れるのかな？"
	testkit.Contains(t, r.use("get_weather", `{}`).Text, "2026-09-25(金): 雨")
	r.Location = ""
	testkit.Contains(t, r.use("get_weather", `{}`).Text, "ask which city")
}

func TestAllPrefecturesLieInJapan(t *testing.T) {
	testkit.Equal(t, len(prefectures()), 47)
	r := newRig(t, nil)
	for _, p := range prefectures() {
		found, err := r.findPlace(t.Context(), p.name.JA)
		if err != nil || found.Admin1 != p.name.JA || found.Latitude < 26 || found.Latitude > 44 || found.Longitude < 127 || found.Longitude > 142 {
			t.Errorf("%s: %+v, %v", p.name.JA, found, err)
		}
	}
}

func TestADayThatCannotBeReadGetsTheComingWeek(t *testing.T) {
	forecast := newRig(t, nil).use("get_weather", `{"when":"近いうち"}`).Text
	testkit.Contains(t, forecast, "2026-09-24", "2026-09-30")
	testkit.Lacks(t, forecast, "2026-10-01")
}

func TestTimeAndLocation(t *testing.T) {
	r := newRig(t, nil)
	for city, want := range map[string]string{"": "20:00（UTC+00:00）", "東京": "2026-09-24(木) 05:00", "Paris": "22:00（Paris", "America/Lima": "15:00"} {
		testkit.Contains(t, r.use("get_current_time", `{"city":%q}`, city).Text, want)
	}
	testkit.Contains(t, r.use("get_location", "{}").Text, "神奈川県")
}

func TestEachSearchService(t *testing.T) {
	r := newRig(t, nil)
	found := r.use("web_search", `{"query":"富士山&limit=1"}`)
	testkit.Equal(t, found.Text, "富士山 (山)\n"+r.web.URL+"/wiki/富士山_(山)\n富士山は\"活火山\"である")
	testkit.Contains(t, r.web.Requests()[0], "%26limit%3D1")
	r.Links = found.Links
	testkit.Contains(t, r.use("read_web_page", `{"url":%q}`, found.Links[0]).Text, "3776")

	r = newRig(t, func(s *Services, url string) {
		s.SearchURL = url
		s.BraveKey = "unused"
	})
	testkit.Equal(t, r.use("web_search", `{"query":"!!g fuji"}`).Note, "🔎 [127.0.0.1: Mount Fuji x everyone](<"+r.web.URL+"/wiki/Fuji>)")
	testkit.Contains(t, r.web.Requests()[0], "q=g+fuji")
	testkit.Contains(t, r.use("web_search", `{"query":"outage"}`).Text, "Error: ", "CAPTCHA")
	testkit.Contains(t, r.use("web_search", `{"query":"forbidden"}`).Text+r.log.String(), "403", "search.formats")

	r = newRig(t, func(s *Services, _ string) { s.BraveKey = fakeweb.BraveKey })
	testkit.Contains(t, r.use("web_search", `{"query":"fuji"}`).Text, "A volcano.")
	testkit.Contains(t, r.use("web_search", `{"query":"nothing"}`).Text, "Nothing was found")
}

// read serves a page, and has it read as if a member had given its address.
func (r *rig) read(question string, page http.HandlerFunc) string {
	path := fmt.Sprint("/page", len(r.web.Requests()))
	r.web.Mux.HandleFunc(path, page)
	r.Links = LinksIn("これ" + r.web.URL + path + "を読んで")
	return r.use("read_web_page", `{"url":%q,"question":%q}`, r.web.URL+path, question).Text
}

func TestPagesAreDecodedAndReducedToWhatBearsOnTheQuestion(t *testing.T) {
	filler := strings.Repeat("<p>この町の歴史は古く、江戸時代には宿場町として栄え、多くの旅人が行き交いました。今も街道沿いに面影が残っています。</p>", 80)
	page := "<html><head>%s<title>町の案内</title><script>var hidden</script></head><body><nav>メニュー</nav><article>" + filler + "<p>図書館の休館日は毎週月曜日です。</p>" + filler + "</article></body></html>"
	r := newRig(t, nil)
	for _, test := range []struct {
		encoding     encoding.Encoding
		header, meta string
	}{
		{encoding.Nop, "; charset=iso-8859-1", ""},
		{japanese.ShiftJIS, "; charset=Shift_JIS", ""},
		{japanese.ShiftJIS, "", ""},
		{japanese.EUCJP, "", `<meta charset="euc-jp">`},
		{japanese.EUCJP, "", ""},
	} {
		got := r.read("図書館の休みは？", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html"+test.header)
			fmt.Fprintf(test.encoding.NewEncoder().Writer(w), page, test.meta)
		})
		testkit.Contains(t, string([]rune(got)[:400]), "町の案内", "休館日は毎週月曜日")
		testkit.Lacks(t, got, "hidden", "<p>")
		if len([]rune(got)) > pageBudget+200 {
			t.Errorf("%d characters", len([]rune(got)))
		}
	}
}

func TestOnlyAnAddressThatWasGivenIsRead(t *testing.T) {
	r := newRig(t, nil)
	r.Links = LinksIn("see (" + r.web.URL + "/wiki/Fuji).")
	for _, suffix := range []string{"/wiki/Fuji?secret=plum", "/wiki/Fu", "/wiki/Fuji#plum"} {
		testkit.Contains(t, r.use("read_web_page", `{"url":%q}`, r.web.URL+suffix).Text, "Error: only an address")
	}
	testkit.Equal(t, r.web.Requests(), nil)
	testkit.Contains(t, r.use("read_web_page", `{"url":%q}`, r.web.URL+"/wiki/Fuji").Text, "3776")
}

// The check is given addresses as text. Nothing is dialled.
func TestTheGuardsAddressCheck(t *testing.T) {
	for address := range strings.FieldsSeq(`127.0.0.1:80 0.0.0.0:80 10.1.2.3:443 172.16.0.1:80 192.168.1.1:80 169.254.1.1:80 100.64.0.1:80
		[::1]:80 [fe80::1]:80 [fd00::1]:80 [::ffff:127.0.0.1]:80 [64:ff9b::7f00:1]:80`) {
		network := "tcp4"
		if address[0] == '[' {
			network = "tcp6"
		}
		if !errors.Is(guard(network, address, nil), errPrivate) {
			t.Errorf("%s passed", address)
		}
	}
	testkit.Must(t, guard("tcp4", "93.184.216.34:8443", nil))
}

func TestTheGuardHoldsAtDialTimeAndAfterARedirect(t *testing.T) {
	r := newRig(t, nil)
	private := fakeweb.New(t, now)
	byName := strings.Replace(private.URL, "127.0.0.1", "localhost", 1) + "/wiki/x"
	r.Links = []string{byName}
	testkit.Contains(t, r.use("read_web_page", `{"url":%q}`, byName).Text, "private")
	testkit.Contains(t, r.read("", http.RedirectHandler(private.URL+"/wiki/x", http.StatusFound).ServeHTTP), "private")
	testkit.Equal(t, private.Requests(), nil)
	testkit.Contains(t, r.read("", func(w http.ResponseWriter, req *http.Request) { http.Redirect(w, req, req.URL.Path, http.StatusFound) }), "redirects too often")
}

func TestEndlessSlowAndBinaryPagesAreCutShort(t *testing.T) {
	r := newRig(t, nil)
	endless := r.read("", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		w.Header().Set("Content-Type", "text/plain")
		zipped := gzip.NewWriter(w)
		for range 20000 {
			if _, err := io.WriteString(zipped, strings.Repeat("長い文です。", 500)); errors.Join(err, zipped.Flush()) != nil {
				return
			}
		}
	})
	testkit.Contains(t, endless, "長い文です。")
	testkit.Contains(t, r.read("", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "%PDF-1.7") }), "application/pdf, not text")
	r.library.fetcher.Timeout = 50 * time.Millisecond
	testkit.Contains(t, r.read("", func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() }), "did not answer in time")
}
