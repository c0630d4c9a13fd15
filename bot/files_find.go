package bot

import (
	"context"
	"slices"
	"strings"

	"omen/agent"
)

// This file looks for a file that was posted although the bot never learned the post's id.

// FindFile implements agent.FileFinder.
func (a audience) FindFile(ctx context.Context, after, prefix string) agent.Posted {
	if idNumber(after) == 0 || !a.bot.directory.mayReadHistory(a.place.Channel) {
		return agent.Posted{}
	}
	found := a.findAttachment(ctx, after, func(m message, file attachment) bool {
		return (a.bot.isOwnPost(m) || a.bot.isCharacter(m)) && strings.HasPrefix(file.Filename, prefix)
	})
	if found.ID == "" {
		return agent.Posted{}
	}
	return agent.Posted{IDs: []string{found.ID}, Via: found.Webhook}
}

// findUnconfirmedFile returns a post that the webhook made although its answer was lost, or the zero message.
func (p *posts) findUnconfirmedFile(file agent.FilePost) message {
	return p.findAttachment(p.ctx, firstIDAt(p.began), func(m message, attached attachment) bool {
		return m.Webhook == p.hook.ID && attached.Filename == file.Name && attached.Size == len(file.Data)
	})
}

// findAttachment searches one page of the messages after an id. It returns the zero message if none matches.
func (a audience) findAttachment(ctx context.Context, after string, matches func(message, attachment) bool) message {
	var later []message
	a.bot.rest.do(ctx, listMessages(a.place.Channel, "&after="+after, &later)) // After a failure there is nothing to search.
	for _, m := range later {
		if slices.ContainsFunc(m.Attachments, func(file attachment) bool { return matches(m, file) }) {
			return m
		}
	}
	return message{}
}
