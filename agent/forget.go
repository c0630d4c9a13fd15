package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"omen/store"
)

// keepAfterLeaving lets a server that removed the bot by mistake have it back.
const keepAfterLeaving = 7 * 24 * time.Hour

// erase is the one path by which anything is forgotten. Work that may hold the
// erased text is stopped, and a turn then starts over without it.
func (a *Agent) erase(ctx context.Context, channel string, e store.Erasure) error {
	named := func(m Message) bool {
		return e.All || e.Session || e.Person != "" && m.Author == e.Person || slices.Contains(e.IDs, m.ID)
	}
	a.erasing.Lock()
	defer a.erasing.Unlock()
	changed, err := a.store.Erase(ctx, channel, e)
	if err != nil {
		return err
	}
	a.overheard.drop(func(where string, line overheardLine) bool { return where == channel && named(line.Message) })
	withdrawn := a.withdraw(channel, named)
	for _, id := range changed {
		a.memory.Drop(id)
		a.reflections.drop(id)
		a.wakeUp() // summaries may be due again
	}
	a.stop(errDismissed, func(t *task) bool {
		return slices.ContainsFunc(t.posts, func(id string) bool { return slices.Contains(e.IDs, id) })
	})
	a.stop(errForgotten, func(t *task) bool {
		held := withdrawn || slices.ContainsFunc(t.overheard, func(line overheardLine) bool { return named(line.Message) })
		return held && t.place.Channel == channel ||
			slices.ContainsFunc(changed, func(id string) bool { return id == t.place.Channel || slices.Contains(t.borrowed, id) })
	})
	return nil
}

// Deleted forgets messages that were deleted where they were posted.
func (a *Agent) Deleted(ctx context.Context, channel string, ids []string) error {
	return a.erase(ctx, channel, store.Erasure{IDs: ids})
}

// Edited takes a message's new text. The reply to the old one stays.
func (a *Agent) Edited(ctx context.Context, channel string, message Message) error {
	a.overheard.edit(channel, message)
	a.reword(channel, message)
	changed, err := a.store.Edit(ctx, channel, message.ID, message.Text)
	if changed {
		a.memory.Drop(channel)
		a.reflections.drop(channel)
	}
	return err
}

// ChannelDeleted forgets a channel and its threads, settings and all.
func (a *Agent) ChannelDeleted(ctx context.Context, server, channel string) error {
	sessions, err := a.store.Sessions(ctx, server)
	for _, thread := range sessions {
		if thread.Parent == channel {
			err = errors.Join(err, a.erase(ctx, thread.Channel, store.Erasure{Session: true}))
		}
	}
	return errors.Join(err, a.erase(ctx, channel, store.Erasure{Session: true}))
}

// Channels lists a server's channels, less its threads, of which anything is kept.
func (a *Agent) Channels(ctx context.Context, server string) (channels []string, _ error) {
	sessions, err := a.store.Sessions(ctx, server)
	for _, session := range sessions {
		if id := cmp.Or(session.Parent, session.Channel); !slices.Contains(channels, id) {
			channels = append(channels, id)
		}
	}
	return channels, err
}

// SetMember notes that the bot is in a server, or has been removed from it.
func (a *Agent) SetMember(ctx context.Context, server string, member bool) error {
	known, err := a.store.Server(ctx, server)
	if err != nil || known.Left.IsZero() == member {
		return err
	}
	_, err = a.store.UpdateServer(ctx, server, func(s *store.Server) {
		if s.Left = (time.Time{}); !member {
			s.Left = time.Now()
		}
	})
	return err
}

// SetServers gives all the servers that the bot is in, as it may have been
// added or removed while it was not running. Until it is called, no server is
// erased for having removed the bot.
func (a *Agent) SetServers(ctx context.Context, ids []string) error {
	servers, err := a.store.Servers(ctx)
	for id := range servers {
		if !store.IsDM(id) {
			err = errors.Join(err, a.SetMember(ctx, id, slices.Contains(ids, id)))
		}
	}
	if err == nil && !a.knowsServers.Swap(true) {
		signal(a.expire)
	}
	return err
}

// Expire erases what is past the retention period, and the servers that removed
// the bot long enough ago.
func (a *Agent) Expire(ctx context.Context, now time.Time) error {
	servers, err := a.store.Servers(ctx)
	for id, server := range servers {
		gone := a.knowsServers.Load() && !server.Left.IsZero() && now.Sub(server.Left) >= keepAfterLeaving
		if !gone && a.config.Retention == 0 {
			continue
		}
		sessions, failed := a.store.Sessions(ctx, id)
		for _, session := range sessions {
			failed = errors.Join(failed, a.erase(ctx, session.Channel, store.Erasure{Session: gone, Before: now.Add(-a.config.Retention)}))
		}
		if gone && failed == nil {
			failed = a.store.DropServer(ctx, id)
		}
		err = errors.Join(err, failed)
	}
	return err
}
