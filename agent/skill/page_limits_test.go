package skill

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"omen/internal/testkit"
)

func TestAPageOfTenTimesTheSizeIsCutCheaply(t *testing.T) {
	r := newRig(t, nil)
	for _, piece := range []string{"<p>猫</p>", "<p>猫", `<li><a href="/cat">猫</a></li>`} {
		page := strings.Repeat(piece, 10*maxPageSize/len(piece))
		var got string
		allocated := testkit.Allocated(t, func() {
			got = r.read("", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				io.WriteString(w, page)
			})
		})
		testkit.Contains(t, got, "猫")
		if allocated > 200<<20 {
			t.Errorf("a page of %s allocated %d MiB", piece, allocated>>20)
		}
	}
}

func TestTextIsCutByItsDepthAndAScriptCostsNothing(t *testing.T) {
	long := strings.Repeat("長い文です。", 50_000)
	for depth, wantsEnd := range map[int]bool{20: true, 400: false} {
		page := strings.Repeat("<div>", depth) + "<script>" + long + long + "</script><p>始め" + long + "終わり"
		_, text, err := readArticle([]byte(page), true, nil)
		testkit.Must(t, err)
		testkit.Equal(t, strings.HasPrefix(text, "始め") && utf8.ValidString(text), true)
		testkit.Equal(t, strings.Contains(text, "終わり"), wantsEnd)
	}
}
