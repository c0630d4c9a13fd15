package bot

import (
	"cmp"
	"context"
	"errors"
)

// This file handles the start of a session, and the servers that the bot joins or leaves.

type readyEvent struct {
	User        user
	Application struct{ ID string }
	Guilds      []struct{ ID string }
}

func (b *bot) onReady(ctx context.Context, s *shard, r readyEvent) error {
	var servers []string
	for _, g := range r.Guilds {
		servers = append(servers, g.ID)
	}
	b.directory.beginSession(r.User, servers)
	application := cmp.Or(r.Application.ID, r.User.ID)
	b.Log.Info("connected to Discord", "as", r.User.Username, "servers", len(r.Guilds), "shard", s.id)
	isFirstReady := b.application.Swap(&application) == nil
	err := errors.Join(b.agent.SetServers(ctx, servers, s.serves), b.findGapsAtReady(ctx, s, servers))
	if isFirstReady {
		b.Log.Info("invite the bot to a server with this link: " + inviteLink(application))
		b.background.Go(func() {
			s.awaitEvents(ctx) // The servers that have been described so far are ready before their first command.
			b.registerCommands(ctx, application)
		})
	}
	return err
}

func (b *bot) onGuild(ctx context.Context, s *shard, eventType string, guild eventIDs) error {
	var err error
	if guild.Channels != nil {
		b.background.Go(func() { b.forgetDeletedChannels(ctx, guild) })
		err = b.findGapsInServer(ctx, s, guild)
	}
	// GUILD_DELETE also announces an outage, during which the bot is still a member.
	isMember := eventType == "GUILD_CREATE" || guild.Unavailable
	return errors.Join(err, b.agent.SetMember(ctx, guild.ID, isMember))
}
