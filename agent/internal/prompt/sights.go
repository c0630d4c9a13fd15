package prompt

import (
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/mark"
	"omen/agent/internal/report"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file words what a member sees besides messages. None of it goes in the system message,
// which therefore stays the same across channels and renames.

var (
	channelIs = i18n.Text{EN: "This channel is named %s.", JA: "このチャンネルの名前は%s。"}
	threadIs  = i18n.Text{EN: "This thread is named %s, in the channel %s.", JA: "このスレッドの名前は%sで、チャンネル%sの中にある。"}
	topicIs   = i18n.Text{EN: " The channel's topic reads %s.", JA: "チャンネルのトピックには%sと書かれている。"}
	emojiAre  = i18n.Text{EN: "This server's own emoji, which you may use now and then: %s", JA: "ときどき使ってよい、このサーバーの絵文字：%s"}
	// reactedWith takes a name, an emoji and a quote.
	reactedWith = i18n.Text{EN: "%s reacted with %s to your message %s.", JA: "%[1]sがあなたの発言%[3]sに %[2]s でリアクションした。"}
	quotation   = i18n.Text{EN: "“%s”", JA: "「%s」"}
)

// These are in characters.
const (
	roomNameLength  = 100
	topicLength     = 300
	leanTopicLength = 100
	reactedToLength = 40
)

// These are how many are told at once.
const (
	toldEmoji     = 12
	leanEmoji     = 4
	leanReactions = 3
)

// Reaction is a member's reaction to one of the speaker's posts.
type Reaction struct {
	chat.Reaction
	To memory.Line
}

// quote puts at most length characters of people's text in quotation marks that it cannot close.
func quote(lang, text string, length int) string {
	return quotation.In(lang, mark.InQuotes(mark.Line(clip.To(text, length))))
}

// roomLine returns the channel's name and topic, or "" where there is no name.
func (b *builder) roomLine(topicLength int) string {
	if b.Room.Name == "" {
		return ""
	}
	name := quote(b.lang, b.Room.Name, roomNameLength)
	line := channelIs.In(b.lang, name)
	if b.Room.Parent != "" {
		line = threadIs.In(b.lang, name, quote(b.lang, b.Room.Parent, roomNameLength))
	}
	if b.Room.Topic != "" {
		line += topicIs.In(b.lang, quote(b.lang, b.Room.Topic, topicLength))
	}
	return line
}

// emojiLine lists the first few emoji. They are sorted, so that the same few are no news.
func (b *builder) emojiLine(most int) string {
	if len(b.Room.Emoji) == 0 || b.IsStory() {
		return ""
	}
	names := slices.Sorted(slices.Values(b.Room.Emoji[:min(len(b.Room.Emoji), most)]))
	return emojiAre.In(b.lang, mark.Line(":"+strings.Join(names, ": :")+":"))
}

// reactionItems has the last few reactions.
func (b *builder) reactionItems(names *mark.Cast, most int) (items []Item) {
	for _, r := range b.Reactions[max(len(b.Reactions)-most, 0):] {
		name := names.Name(r.Author, r.Name)
		source := UnstoredLine(b.Session.Channel, r.AsMessage())
		source.Text = name + ": " + r.Emoji
		text := reactedWith.In(b.lang, name, mark.Line(r.Emoji), quote(b.lang, r.To.Text, reactedToLength))
		items = append(items, Item{Topic: "reaction " + text, Text: text, Source: &source, Part: report.Part{Kind: report.Reaction}})
	}
	return items
}

// showReactedPosts reports the posts that reactions quote, so that an erasure of one finds
// a reply that repeats it.
func (b *builder) showReactedPosts() {
	for _, r := range b.Reactions {
		b.report.Shown = append(b.report.Shown, r.To)
	}
}

func (b *builder) roomItems() []Item {
	return []Item{{Topic: "room", Text: b.roomLine(leanTopicLength)}, {Topic: "emoji", Text: b.emojiLine(leanEmoji)}}
}

// addSights leaves out any line that would take more than half of the room that is left.
func (n *note) addSights() {
	for _, item := range n.reactionItems(n.names, len(n.Reactions)) {
		if n.admit(item.Part, item.Text) {
			n.addShown(item.Text, *item.Source)
		}
	}
	n.showReactedPosts()
	for _, line := range []string{n.roomLine(topicLength), n.emojiLine(toldEmoji)} {
		if n.admit(report.Part{Kind: report.Setting}, line) {
			n.add(line)
		}
	}
}
