package bot

import (
	"context"
	"encoding/json"
	"runtime/debug"

	"github.com/bwmarrin/discordgo"
)

// receive runs on the gateway's goroutine, so it only sorts and enqueues.
func (b *bot) receive(ctx context.Context, event *discordgo.Event) {
	event.Struct = nil
	if event.Type == "INTERACTION_CREATE" { // it has three seconds, and needs no order
		go b.handle(ctx, event)
		return
	}
	select {
	case b.events <- event:
	case <-ctx.Done():
	}
}

func (b *bot) dispatch(ctx context.Context) {
	for {
		select {
		case event := <-b.events:
			b.handle(ctx, event)
		case <-ctx.Done():
			return
		}
	}
}

// handle confines a fault, a panic too, to its event.
func (b *bot) handle(ctx context.Context, event *discordgo.Event) {
	defer func() {
		if r := recover(); r != nil {
			b.Log.Error("a bug in Omen stopped one event; please report it", "event", event.Type, "panic", r, "stack", string(debug.Stack()))
		}
	}()
	var err error
	switch data := event.RawData; event.Type {
	case "READY":
		err = on(ctx, data, b.onReady)
	case "MESSAGE_CREATE":
		err = on(ctx, data, b.onMessage)
	case "INTERACTION_CREATE":
		err = on(ctx, data, b.onInteraction)
	default:
		err = b.directory.update(event.Type, data)
	}
	if err != nil && ctx.Err() == nil {
		b.Log.Error("could not handle an event from Discord", "event", event.Type, "error", err)
	}
}

func on[T any](ctx context.Context, data json.RawMessage, handler func(context.Context, T) error) error {
	var event T
	if err := json.Unmarshal(data, &event); err != nil {
		return err
	}
	return handler(ctx, event)
}

type ready struct {
	User        user
	Application struct{ ID string }
	Guilds      []struct{ ID string }
}

func (b *bot) onReady(ctx context.Context, r ready) error {
	b.directory.setSelf(r.User)
	application := r.Application.ID
	if application == "" {
		application = r.User.ID
	}
	b.Log.Info("connected to Discord", "as", r.User.Username, "servers", len(r.Guilds))
	if b.application.Swap(&application) == nil {
		b.Log.Info("invite the bot to a server with this link: " + inviteLink(application))
		b.handlers.Go(func() { b.register(ctx, application) })
	}
	return nil
}
