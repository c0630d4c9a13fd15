package bot

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

const (
	messageLimit = 2000
	fence        = "```"
)

// utf16Length counts UTF-16 units, which is never less than Discord's own count.
func utf16Length(text string) int {
	n := 0
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// shorten fits a text to one of Discord's limits.
func shorten(text string, limit int) string {
	if utf16Length(text) <= limit {
		return text
	}
	return text[:cutPoint(text, limit-1)] + "…"
}

// breaks match the places to end a message, best first: a paragraph, a line, a
// sentence, and a clause or word.
var breaks = []*regexp.Regexp{
	regexp.MustCompile(`\n\n`),
	regexp.MustCompile(`\n`),
	regexp.MustCompile(`[。！？]+[」』）]*|[.!?]["')]* `),
	regexp.MustCompile(`[、， ]`),
}

// codeLanguage matches the name of a language after an opening fence.
var codeLanguage = regexp.MustCompile("^[\\w+#-]{1,20}\n")

// split cuts a text into messages. A code block that spans a cut is closed, and
// opened again in the next message.
func split(text string) []string {
	var parts []string
	reopening := "" // This reopens the code block that the last cut closed.
	for strings.TrimSpace(text) != "" {
		if utf16Length(reopening)+utf16Length(text) <= messageLimit {
			return append(parts, reopening+text)
		}
		cut := cutPoint(text, messageLimit-utf16Length(reopening)-utf16Length("\n"+fence))
		part := reopening + strings.TrimRightFunc(text[:cut], unicode.IsSpace)
		text = text[cut:]
		if endsInCode := strings.Count(part, fence)%2 == 1; endsInCode {
			part, reopening = closeBlock(part)
			if rest, closesAtOnce := strings.CutPrefix(text, fence); closesAtOnce {
				text = strings.TrimLeft(rest, "\n")
				reopening = ""
			}
		} else {
			text = strings.TrimLeft(text, "\n")
			reopening = ""
		}
		if strings.TrimSpace(part) != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// closeBlock ends the code block that is open in part, and returns the line that
// opens the block again.
func closeBlock(part string) (closed, reopening string) {
	pieces := strings.Split(part, fence)
	code := pieces[len(pieces)-1]
	language := strings.TrimSuffix(codeLanguage.FindString(code+"\n"), "\n")
	reopening = fence + language + "\n"
	if code == language {
		// No code came before the cut, so the whole block moves to the next message.
		return strings.TrimRightFunc(strings.TrimSuffix(part, fence+code), unicode.IsSpace), reopening
	}
	return part + "\n" + fence, reopening
}

// cutPoint returns the best byte offset at which to cut a text that is longer
// than limit. A break is used only if it lies in the second half of what fits.
func cutPoint(text string, limit int) int {
	safe, last := safeCuts(text, limit)
	if last == 0 {
		// One grapheme, or one run of backticks, fills a whole message.
		return len(string([]rune(text)[:limit/2]))
	}
	for _, pattern := range breaks {
		for _, match := range slices.Backward(pattern.FindAllStringIndex(text[:last], -1)) {
			if end := match[1]; end > last/2 && safe[end] {
				return end
			}
		}
	}
	return last
}

// safeCuts returns the byte offsets within limit that split neither a grapheme
// nor a run of backticks, and the last such offset.
func safeCuts(text string, limit int) (safe map[int]bool, last int) {
	safe = map[int]bool{}
	length := 0
	clusters := graphemes.FromString(text)
	for clusters.Next() {
		length += utf16Length(clusters.Value())
		if length > limit {
			break
		}
		if end := clusters.End(); text[end-1] != '`' || text[end] != '`' {
			safe[end] = true
			last = end
		}
	}
	return safe, last
}
