package erase

import (
	"context"
	"errors"
	"slices"

	"omen/store"
)

// ForgetEverywhere erases a person in every channel. It also tells the other processes,
// which may hold the person's words in RAM.
func (e *Eraser) ForgetEverywhere(ctx context.Context, person string) error {
	return e.forget(ctx, store.Erased{Person: person})
}

// ForgetInServer is ForgetEverywhere for the channels and the lore of one server.
func (e *Eraser) ForgetInServer(ctx context.Context, server, person string) error {
	return e.forget(ctx, store.Erased{Person: person, Server: server})
}

func (e *Eraser) forget(ctx context.Context, who store.Erased) error {
	// What is only in RAM comes first, as a turn may be about to store it.
	failed := e.announce(ctx, who)
	failed = errors.Join(failed, e.forgetServerLore(ctx, who))
	channels := e.channelsInRAM(who.Person)
	stored, err := e.Store.ChannelsOf(ctx, who.Person)
	failed = errors.Join(failed, err)
	channels, err = e.keepWithin(ctx, who.Server, append(channels, stored...))
	failed = errors.Join(failed, err)
	slices.Sort(channels)
	for _, channel := range slices.Compact(channels) {
		changed, err := e.erase(ctx, channel, store.Erasure{Person: who.Person})
		failed = errors.Join(failed, err)
		for _, id := range changed {
			failed = errors.Join(failed, e.announce(ctx, store.Erased{Person: who.Person, Channel: id}))
		}
	}
	return failed
}

// forgetInRAM does this process's part of an erasure that another process has announced.
func (e *Eraser) forgetInRAM(ctx context.Context, who store.Erased) error {
	channels, failed := e.keepWithin(ctx, who.Server, e.channelsInRAM(who.Person))
	for _, channel := range channels {
		failed = errors.Join(failed, e.Erase(ctx, channel, store.Erasure{Person: who.Person}))
	}
	return failed
}

// channelsInRAM lists the channels that may hold a person's unstored words.
func (e *Eraser) channelsInRAM(person string) []string {
	return slices.Concat(e.Overheard.ChannelsOf(person), e.Reactions.ChannelsOf(person), e.Inbox.BusyChannels())
}

// keepWithin returns those of the channels that are a server's, or all of them if server is empty.
func (e *Eraser) keepWithin(ctx context.Context, server string, channels []string) ([]string, error) {
	if server == "" {
		return channels, nil
	}
	// A channel has no session until something is stored there. RAM is read first, so that a
	// channel whose first turn ends meanwhile is found in one or the other.
	inServer := slices.Concat(e.Overheard.ChannelsIn(server), e.Inbox.BusyChannelsIn(server))
	sessions, err := e.Store.Sessions(ctx, server)
	for _, session := range sessions {
		inServer = append(inServer, session.Channel)
	}
	return slices.DeleteFunc(channels, func(channel string) bool { return !slices.Contains(inServer, channel) }), err
}
