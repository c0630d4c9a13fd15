package bot

import (
	"cmp"
	"slices"
	"strings"

	"omen/agent"
	"omen/internal/lazyregexp"
)

// attachmentTag begins the line that stands for an attachment in a message's text.
const attachmentTag = "[attachment: "

// translate turns a Discord message into an agent.Message.
func (b *bot) translate(m message, guild string) agent.Message {
	heard := agent.Message{
		ID:     m.ID,
		Author: m.Author.ID,
		Name:   m.Author.displayName(m.Member),
		Text:   b.textOf(m, guild),
	}
	if m.Member != nil {
		heard.Roles = m.Member.Roles
	}
	for _, a := range m.allAttachments() {
		heard.Attachments = append(heard.Attachments, a.forAgent())
	}
	if m.isVoiceMessage() {
		heard.Voice = &agent.VoiceMessage{Clip: m.Attachments[0].forAgent()}
	}
	if m.RepliesTo != nil {
		quoted := *m.RepliesTo
		quoted.RepliesTo = nil
		// A quoted message lacks its author's nickname, but a mention of the author has it.
		if i := slices.IndexFunc(m.Mentions, func(u user) bool { return u.ID == quoted.Author.ID }); i >= 0 {
			quoted.Author = m.Mentions[i]
		}
		heard.Quote = new(b.translate(quoted, guild))
		heard.Quote.ID = cmp.Or(b.transcribedIn(quoted), quoted.ID)
	}
	return heard
}

// markup matches Discord's notation for a user, role, channel, custom emoji or
// slash command. Its groups are the kind, with any name, and the id.
var markup = lazyregexp.New(`<(@!?|@&|#|a?:\w+:|/[\pL\pN_ -]+:)(\d+)>`)

// textOf writes a message as a reader sees it.
func (b *bot) textOf(m message, guild string) string {
	self := b.directory.selfUser()
	users := slices.Concat(m.Mentions, []user{self})
	display := func(text string) string {
		return markup.ReplaceAllStringFunc(text, func(raw string) string { return b.displayMarkup(raw, guild, users) })
	}
	parts := []string{display(b.trimOpeningMention(strings.TrimSpace(m.Content), guild, self))}
	for _, f := range m.Forwarded {
		parts = append(parts, "[forwarded] "+b.textOf(f.Message, guild))
	}
	for _, a := range m.Attachments {
		parts = append(parts, attachmentTag+a.Filename+"]")
	}
	for _, s := range m.Stickers {
		parts = append(parts, "[sticker: "+s.Name+"]")
	}
	for _, line := range m.richLines() {
		parts = append(parts, display(line))
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// trimOpeningMention removes an opening mention of the bot or its role, which
// only calls for attention. The mention stays if it is the whole message.
func (b *bot) trimOpeningMention(content, guild string, self user) string {
	match := markup.FindStringSubmatch(content)
	if match == nil || match[0] == content {
		return content
	}
	kind, id := match[1], match[2]
	mentionsBot := kind[0] == '@' && (id == self.ID || b.directory.role(guild, id).Tags.Bot == self.ID)
	if !mentionsBot {
		return content
	}
	return strings.TrimPrefix(content, match[0])
}

// displayMarkup returns the text that Discord shows for one match of markup.
func (b *bot) displayMarkup(raw, guild string, users []user) string {
	match := markup.FindStringSubmatch(raw)
	kind, id := match[1], match[2]
	switch kind {
	case "@&":
		return "@" + cmp.Or(b.directory.role(guild, id).Name, "role")
	case "#":
		if c := b.directory.channel(id); c.Guild == guild && c.Name != "" {
			return "#" + c.Name
		}
		return "#channel"
	case "@", "@!":
		for _, u := range users {
			if u.ID == id {
				return "@" + u.displayName(nil)
			}
		}
		return "@someone"
	}
	if kind[0] == '/' {
		return strings.TrimSuffix(kind, ":")
	}
	// What remains is a custom emoji, where "a" means animated.
	return strings.TrimPrefix(kind, "a")
}
