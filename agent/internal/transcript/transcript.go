// Package transcript writes stored messages out as Markdown, for people to read.
package transcript

import (
	"slices"
	"strings"
	"unicode"

	"omen/agent/internal/mark"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/store"
)

var (
	sceneHeading = i18n.Text{EN: "## Scene %d\n\n", JA: "## シーン %d\n\n"}
	talkHeading  = i18n.Text{EN: "## Conversation %d (%s)\n\n", JA: "## 会話 %d（%s）\n\n"}
)

// Blocks returns Markdown for each message that has words, under its speaker's name. The
// first block of each conversation has that conversation's heading too.
func Blocks(messages []store.Message, lang string) (blocks []string) {
	names := namesIn(messages)
	stories := storiesIn(messages)
	conversations := 0
	previous := int64(-1)
	for _, m := range messages {
		text := escapeText(m.Shown())
		if text == "" {
			continue
		}
		var heading string
		if m.Conversation != previous {
			previous = m.Conversation
			conversations++
			heading = talkHeading.In(lang, conversations, m.Time.Format("2006-01-02"))
			if stories[m.Conversation] {
				heading = sceneHeading.In(lang, conversations)
			}
		}
		blocks = append(blocks, heading+"### "+escapeName(names.Of(m))+"\n\n"+text+"\n\n")
	}
	return blocks
}

// Story returns the messages of the conversations that are fiction.
func Story(messages []store.Message) []store.Message {
	stories := storiesIn(messages)
	return slices.DeleteFunc(slices.Clone(messages), func(m store.Message) bool { return !stories[m.Conversation] })
}

func storiesIn(messages []store.Message) map[int64]bool {
	stories := map[int64]bool{}
	for _, m := range messages {
		stories[m.Conversation] = stories[m.Conversation] || m.Fiction
	}
	return stories
}

// namesIn names the characters first, so that a member cannot pass for one by a nickname.
func namesIn(messages []store.Message) *mark.Cast {
	names := &mark.Cast{Masks: true}
	for _, m := range messages {
		if m.IsReply() {
			names.Of(m)
		}
	}
	return names
}

var (
	// inlineMarkup could begin HTML, a link, a picture or code. Emphasis is left to work.
	inlineMarkup = lazyregexp.New("[\\\\<\\[`]|~~~|&#?\\w+;")
	// headingMark matches a # that could begin a heading, also within a quote or a list.
	headingMark = lazyregexp.New(`^([-+*>.)\d\s]*)#`)
	// underline matches a line that would make a heading of the line above it.
	underline  = lazyregexp.New(`^([>\s]*)([-=]+)$`)
	nameMarkup = lazyregexp.New("[\\\\<\\[`*_~#&]")
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func escapeName(name string) string { return nameMarkup.ReplaceAllString(name, `\$0`) }

// escapeText keeps a text's emphasis, quotes, lists and line breaks, and nothing that could
// reach beyond its own block.
func escapeText(text string) string {
	dropControl := func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}
	lines := strings.Split(strings.TrimSpace(strings.Map(dropControl, lineEnds.Replace(text))), "\n")
	for i, line := range lines {
		line = strings.Trim(line, " \t") // An indented line would be code.
		line = inlineMarkup.ReplaceAllStringFunc(line, escapeMarkup)
		line = headingMark.ReplaceAllString(line, `$1\#`)
		lines[i] = underline.ReplaceAllString(line, `$1\$2`)
		if i > 0 && lines[i] != "" && lines[i-1] != "" {
			lines[i-1] += "  " // Markdown would join the two lines otherwise.
		}
	}
	return strings.Join(lines, "\n")
}

// escapeMarkup writes < as an entity, as some dialects of Markdown take no backslash before it.
func escapeMarkup(markup string) string {
	switch markup {
	case "<":
		return "&lt;"
	case "~~~":
		return `\~\~\~`
	}
	return `\` + markup
}
