// Package chat has the nouns of a conversation: the place, the message, the audience,
// and the personas and settings that are in force there.
package chat

import (
	"strings"
	"unicode"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/store"
)

// Place is where a conversation happens.
type Place struct {
	store.Place
	// Category is the id of the group that the channel stands in, if any.
	Category string
	// Lang is the language that the place, or the person asking, is set to.
	Lang string
	// IsPublic reports whether everyone in the server can view one of its
	// channels. Nil means that no channel is public.
	IsPublic func(channel string) bool
}

// Message is something that a person said.
type Message struct {
	ID string
	// Author is a lasting id, and Name is what the author is called.
	Author string
	Name   string
	Text   string
	// Roles are the author's, for skills' allow lists.
	Roles       []string
	Attachments []Attachment
	// Quote is the message that this one replies to.
	Quote *Message
	// WithBot marks a quote that is the bot's, or was addressed to the bot.
	WithBot bool
	// Masked marks a message whose Name is that of a character whom its author plays.
	Masked bool
	// To is the id of the persona for whom the message is meant, if that has been worked out.
	To string
	// IsCue marks a message with no words and no post, by which a member has the story go on.
	IsCue bool
	// Voice is set on a voice message.
	Voice *VoiceMessage
}

// IDsOf returns all the ids by which an allow or deny list may name a message's author.
func IDsOf(place Place, m Message) []string {
	return append([]string{m.Author, place.Channel, place.Parent, place.Category, place.Server}, m.Roles...)
}

// describingLine matches a line by which a venue describes something that came with a message.
var describingLine = lazyregexp.New(`(?m)^(?:\[forwarded\] )?\[(?:attachment|sticker|embed): .*\]$`)

// OwnWords returns a message's text without the lines that describe what came with it.
func OwnWords(text string) string { return describingLine.ReplaceAllString(text, "") }

// LanguageOf picks the language for one exchange, from the message's text and the languages
// of the conversation and the place. Japanese speakers often sit in servers that were left
// set to English.
func LanguageOf(text, conversation, place string) string {
	text = OwnWords(text)
	isLatin := func(r rune) bool { return unicode.Is(unicode.Latin, r) }
	switch {
	case i18n.IsJapanese(text):
		return i18n.Japanese
	case conversation != "" && !strings.ContainsFunc(text, isLatin):
		return conversation
	}
	return place
}

// OpeningLanguage picks the language in which a persona speaks unasked. As in LanguageOf, Japanese
// wins between conversations: the last one may be from before the place was set to it.
func OpeningLanguage(session store.Session, place string) string {
	if session.Lang == "" || session.Conversation == 0 && place == i18n.Japanese {
		return place
	}
	return session.Lang
}
