package studio

import (
	"strings"
	"testing"
	"time"

	"omen/agent/internal/manage"
	"omen/internal/testkit"
	"omen/store"
)

func TestTextStaysTextInPagesAndAddresses(t *testing.T) {
	const text = `"><b>凪 &x=/?#`
	const inPath, inQuery = "%22%3E%3Cb%3E%E5%87%AA%20&amp;x=%2F%3F%23", "%22%3E%3Cb%3E%E5%87%AA+%26x%3D%2F%3F%23"
	place := store.Place{Server: text, Channel: text}
	for name, test := range map[string]struct {
		page    page
		address string
	}{
		"gallery": {galleryPage{Query: text, Tiles: []tile{{Key: text, Name: text, Blurb: text}}}, "/characters/" + inPath + "/profile"},
		"recent":  {recentPage{Replies: []manage.RecentReply{{Channel: text, Seq: 2, Speaker: text, Start: text}}}, "/why/" + inPath + "/2"},
		"servers": {serversPage{Servers: []serverRow{{ID: text}}}, "/servers/" + inPath},
		"server":  {serverPage{ID: text, Zone: text}, "/why?server=" + inQuery},
		"channel": {
			channelPage{Session: store.Session{Place: place}, Query: text, Memories: []manage.Entry{{Ref: text, Text: text}}},
			"/memories/" + inPath + "?q=" + inQuery + "&amp;page=0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var html strings.Builder
			ui := view{zone: time.UTC, nameOf: func(id string) string { return id }}
			testkit.Must(t, test.page.html(ui).Render(&html))
			testkit.Contains(t, html.String(), `="`+test.address+`"`, "&#34;&gt;&lt;b&gt;凪")
			testkit.Lacks(t, html.String(), "<b>凪")
		})
	}
}
