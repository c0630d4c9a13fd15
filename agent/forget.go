package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"omen/internal/wait"
	"omen/store"
)

// keepAfterLeaving lets a server that removed the bot by mistake have it back.
const keepAfterLeaving = 7 * 24 * time.Hour

// erase is the one path by which anything is forgotten. Work that may hold the
// erased text is stopped, and a turn then starts over without it.
func (a *Agent) erase(ctx context.Context, channel string, e store.Erasure) error {
	_, err := a.eraseReporting(ctx, channel, e)
	return err
}

func (a *Agent) eraseReporting(ctx context.Context, channel string, e store.Erasure) (changed []string, err error) {
	a.erasing.Lock()
	defer a.erasing.Unlock()
	if changed, err = a.store.Erase(ctx, channel, e); err == nil {
		a.purge(channel, e, changed)
	}
	return changed, err
}

// purge takes an erasure through to what is in RAM. It needs the erasing lock.
func (a *Agent) purge(channel string, e store.Erasure, changed []string) {
	named := func(m Message) bool {
		return e.All || e.Session || e.Person != "" && m.Author == e.Person || slices.Contains(e.IDs, m.ID)
	}
	a.overheard.drop(func(where string, line overheardLine) bool { return where == channel && named(line.Message) })
	withdrawn := a.withdraw(channel, named)
	for _, id := range changed {
		a.memory.Drop(id)
		a.reflections.drop(id)
		a.notebook.DropRetelling(id)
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
}

// forgetEverywhere also tells the other processes, which may hold the person's words in RAM.
func (a *Agent) forgetEverywhere(ctx context.Context, person string) error {
	announce := func(channel string) error {
		if a.config.Cluster == nil {
			return nil
		}
		return a.config.Cluster.Announce(ctx, store.Erased{Person: person, Channel: channel})
	}
	// What is only in RAM comes first, as a turn may be about to store it.
	failed, channels := announce(""), a.channelsInRAM(person)
	stored, err := a.store.ChannelsOf(ctx, person)
	failed = errors.Join(failed, err)
	for _, channel := range slices.Compact(slices.Sorted(slices.Values(append(channels, stored...)))) {
		changed, err := a.eraseReporting(ctx, channel, store.Erasure{Person: person})
		for _, id := range changed {
			err = errors.Join(err, announce(id))
		}
		failed = errors.Join(failed, err)
	}
	return failed
}

func (a *Agent) erasedElsewhere(erased store.Erased) {
	switch {
	case erased.Person == "": // some were missed, and all else in RAM is checked against the store
		a.overheard.drop(func(string, overheardLine) bool { return true })
	case erased.Channel != "":
		a.erasing.Lock()
		defer a.erasing.Unlock()
		a.purge(erased.Channel, store.Erasure{}, []string{erased.Channel})
	default:
		for _, channel := range a.channelsInRAM(erased.Person) {
			if err := a.erase(a.ctx, channel, store.Erasure{Person: erased.Person}); err != nil && a.ctx.Err() == nil {
				a.log.Error("could not forget a person who asked for it elsewhere", "channel", channel, "error", err)
			}
		}
	}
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
		a.notebook.DropRetelling(channel)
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
	if a.confirmedGone.Delete(server); !member {
		a.confirmedGone.Store(server, true)
	}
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

// SetServers gives all the servers that the bot is in, of those concerned, as it
// may have been added or removed while it was not running. Until it is called, no
// server is erased for having removed the bot.
func (a *Agent) SetServers(ctx context.Context, ids []string, concerned func(server string) bool) error {
	servers, err := a.store.Servers(ctx)
	for id, server := range servers {
		if !store.IsDM(id) && concerned(id) && !(server.Left.IsZero() && slices.Contains(ids, id)) {
			err = errors.Join(err, a.SetMember(ctx, id, slices.Contains(ids, id)))
		}
	}
	wait.Wake(a.expire)
	return err
}

// Expire erases what is past the retention period, and the servers that removed
// the bot long enough ago.
func (a *Agent) Expire(ctx context.Context, now time.Time) error {
	servers, err := a.store.Servers(ctx)
	for id, server := range servers {
		_, confirmed := a.confirmedGone.Load(id)
		gone := confirmed && !server.Left.IsZero() && now.Sub(server.Left) >= keepAfterLeaving
		if !gone && a.config.Retention == 0 || !a.owns(id) {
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
