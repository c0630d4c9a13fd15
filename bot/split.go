package bot

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

const (
	messageLimit = 2000
	fence        = "```"
)

// length counts UTF-16 units, which is never less than Discord counts.
func length(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// breaks are the places to end a part, the best first.
var breaks = []*regexp.Regexp{
	regexp.MustCompile(`\n\n`),
	regexp.MustCompile(`\n`),
	regexp.MustCompile(`[。！？]+[」』）]*|[.!?]["')]* `),
	regexp.MustCompile(`[、， ]`),
}

var language = regexp.MustCompile("^[\\w+#-]{1,20}\n")

// split cuts a text into messages. A code block that spans a cut is closed, and
// opened again in the next.
func split(text string) []string {
	var parts []string
	for opening := ""; strings.TrimSpace(text) != ""; {
		if length(opening)+length(text) <= messageLimit {
			return append(parts, opening+text)
		}
		cut := cutPoint(text, messageLimit-length(opening)-length("\n"+fence))
		part := opening + strings.TrimRightFunc(text[:cut], unicode.IsSpace)
		text, opening = text[cut:], ""
		if strings.Count(part, fence)%2 == 0 {
			text = strings.TrimLeft(text, "\n")
		} else {
			part, opening = closeBlock(part)
		}
		if strings.TrimSpace(part) != "" {
			parts = append(parts, part)
		}
		if rest, closes := strings.CutPrefix(text, fence); closes && opening != "" {
			text, opening = strings.TrimLeft(rest, "\n"), ""
		}
	}
	return parts
}

// closeBlock ends the code block that is open in part, and returns its opening.
func closeBlock(part string) (closed, opening string) {
	pieces := strings.Split(part, fence)
	code := pieces[len(pieces)-1]
	tag := strings.TrimSuffix(language.FindString(code+"\n"), "\n")
	if opening = fence + tag + "\n"; code == tag { // nothing of it came before the cut
		return strings.TrimRightFunc(strings.TrimSuffix(part, fence+code), unicode.IsSpace), opening
	}
	return part + "\n" + fence, opening
}

// cutPoint returns the best place to cut within limit, between graphemes.
func cutPoint(text string, limit int) int {
	edges, end, size := map[int]bool{}, 0, 0
	for clusters := graphemes.FromString(text); clusters.Next(); {
		if size += length(clusters.Value()); size > limit {
			break
		}
		if at := clusters.End(); text[at-1] != '`' || text[at] != '`' {
			edges[at], end = true, at
		}
	}
	if end == 0 { // one grapheme, or one run of backticks, fills a whole message
		return len(string([]rune(text)[:limit/2]))
	}
	for _, pattern := range breaks {
		matches := pattern.FindAllStringIndex(text[:end], -1)
		for i := len(matches) - 1; i >= 0 && matches[i][1] > end/2; i-- {
			if edges[matches[i][1]] {
				return matches[i][1]
			}
		}
	}
	return end
}
