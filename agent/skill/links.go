package skill

import (
	"net/url"
	"slices"
	"strings"

	"omen/internal/clip"
	"omen/internal/lazyregexp"
)

// link is a page that a look-up found or read.
type link struct{ title, address string }

var (
	writtenURL = lazyregexp.New("https?://[^\\s\\pZ<>\"`「」『』（）、。]+")
	asciiStart = lazyregexp.New(`^[!-~]+`)
	markdown   = lazyregexp.New("[][()<>*_~`|\\\\@#\\s]+")
)

// LinksIn returns the addresses that stand in a text. Where an address ends is not
// always plain, so LinksIn gives each likely reading.
func LinksIn(text string) (links []string) {
	if !strings.Contains(text, "://") { // The whole window is searched at each turn, so the pattern is spared.
		return nil
	}
	for _, written := range writtenURL.FindAllString(text, 50) {
		for _, reading := range []string{written, asciiStart.FindString(written)} { // Japanese may follow with no space.
			links = append(links, reading, strings.TrimRight(reading, ".,!?;:'*|！？"), strings.TrimRight(reading, ".,!?;:'*|！？)]"))
		}
	}
	slices.Sort(links)
	return slices.Compact(links)
}

// findLink returns the link that an address spells, escaped or not.
func findLink(links []string, address string) (string, bool) {
	unescaped := func(address string) string {
		if plain, err := url.PathUnescape(address); err == nil {
			return plain
		}
		return address
	}
	i := slices.IndexFunc(links, func(l string) bool { return unescaped(l) == unescaped(strings.TrimSpace(address)) })
	if i < 0 {
		return "", false
	}
	return links[i], true
}

// withoutMarkdown keeps a stranger's text from becoming markup in a note.
func withoutMarkdown(text string) string {
	return strings.TrimSpace(markdown.ReplaceAllString(text, " "))
}

const maxSources = 3

// linkEscaper keeps an address from breaking out of a Markdown link.
var linkEscaper = strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E", "`", "%60")

// sourcesNote names each page's host, as a title may claim to be anything.
func sourcesNote(links []link) string {
	var sources []string
	for _, l := range links {
		u, err := url.Parse(l.address)
		if err != nil || len(sources) == maxSources {
			continue
		}
		label := strings.TrimSuffix(withoutMarkdown(u.Hostname())+": "+clip.To(withoutMarkdown(l.title), 40), ": ")
		if address := linkEscaper.Replace(u.String()); len(address) <= 500 {
			label = "[" + label + "](<" + address + ">)"
		}
		if !slices.Contains(sources, label) {
			sources = append(sources, label)
		}
	}
	if sources == nil {
		return ""
	}
	return "🔎 " + strings.Join(sources, " · ")
}
