package bot

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"omen/agent"
)

// This file turns a Discord message into the agent's.

func (b *bot) translate(m message, guild string) agent.Message {
	heard := agent.Message{ID: m.ID, Author: m.Author.ID, Name: m.Author.displayName(m.Member), Text: b.textOf(m, guild)}
	if m.Member != nil {
		heard.Roles = m.Member.Roles
	}
	for _, f := range m.Forwarded {
		m.Attachments = append(m.Attachments, f.Message.Attachments...)
	}
	for _, a := range m.Attachments {
		heard.Attachments = append(heard.Attachments, a.forAgent())
	}
	if m.RepliesTo != nil {
		quoted := *m.RepliesTo
		quoted.RepliesTo = nil
		// Discord leaves the member out of a quote, but a pinged author has one.
		if i := slices.IndexFunc(m.Mentions, func(u user) bool { return u.ID == quoted.Author.ID }); i >= 0 {
			quoted.Author = m.Mentions[i]
		}
		heard.Quote = new(b.translate(quoted, guild))
	}
	return heard
}

var reference = regexp.MustCompile(`<(@!?|@&|#|a?:\w+:|/[\pL\pN_ -]+:)(\d+)>`)

// textOf writes a message as a reader sees it.
func (b *bot) textOf(m message, guild string) string {
	self := b.directory.selfUser()
	content := strings.TrimSpace(m.Content)
	// An opening mention of the bot is only a way to get its attention.
	if at := reference.FindStringSubmatch(content); at != nil && len(at[0]) < len(content) && at[1][0] == '@' &&
		(at[2] == self.ID || b.directory.role(guild, at[2]).Tags.Bot == self.ID) {
		content = strings.TrimPrefix(content, at[0])
	}
	parts := []string{reference.ReplaceAllStringFunc(content, func(raw string) string {
		match := reference.FindStringSubmatch(raw)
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
			for _, u := range append(m.Mentions, self) {
				if u.ID == id {
					return "@" + u.displayName(nil)
				}
			}
			return "@someone"
		}
		if kind[0] == '/' {
			return strings.TrimSuffix(kind, ":")
		}
		return strings.TrimPrefix(kind, "a") // an emoji's name
	})}

	for _, f := range m.Forwarded {
		parts = append(parts, "[forwarded] "+b.textOf(f.Message, guild))
	}
	for _, a := range m.Attachments {
		parts = append(parts, "[attachment: "+a.Filename+"]")
	}
	for _, s := range m.Stickers {
		parts = append(parts, "[sticker: "+s.Name+"]")
	}
	if m.Author.Bot { // a quoted bot may say everything in embeds
		for _, e := range m.Embeds {
			parts = append(parts, e.Title, e.Description)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
