package command

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/diag"
	"omen/agent/internal/limit"
	"omen/agent/internal/living"
	"omen/agent/internal/manage"
	"omen/internal/i18n"
	"omen/store"
)

var (
	unknownCommand = i18n.Text{EN: "There is no such command. /help lists them.", JA: "そのコマンドはありません。/help で一覧を見られます。"}
	onlyInServer   = i18n.Text{EN: "That works only in a server.", JA: "この操作はサーバーの中でだけ使えます。"}
	notLetIn       = i18n.Text{EN: "I am not available to you here. /forget and /memory still work.", JA: "ここでは、このボットを利用できません。/forget と /memory は使えます。"}
	badChoice      = i18n.Text{EN: "%s must be one of: %s", JA: "%s は次のどれかにしてください：%s"}
	commandFailed  = i18n.Text{
		EN: "Sorry, that did not work. The bot's log has the cause.",
		JA: "すみません、うまくいきませんでした。原因はボットのログに記録されています。",
	}
)

// Operations are what commands can have done.
type Operations struct {
	Settings   manage.Settings
	Talk       manage.Talk
	Forgetting manage.Forgetting
	Replies    manage.Replies
	Memories   manage.Memories
	Personas   manage.Personas
	Lore       manage.Lore
	Reminders  manage.Reminders
	Scenes     manage.Scenes
	Stories    manage.Stories
	Players    manage.Players
	Reports    manage.Reports
	Lives      living.Lives
	Ledger     *limit.Ledger
	Gauges     limit.Gauges
	Faces      chat.Faces

	PersonaLives *manage.PersonaLives
}

// Runner runs commands. It is safe for concurrent use.
type Runner struct {
	Operations Operations
	States     *chat.States
	Gate       limit.Gate
	Log        *diag.Log
	Now        func() time.Time
}

// Do runs a command. A failure is logged, and answered with an apology.
func (c *Runner) Do(ctx context.Context, caller Caller, name string, args Args) (answer Answer) {
	answer = Answer{Text: commandFailed.In(caller.Lang)}
	defer c.Log.RecoverPanic(caller.Channel)
	done, err := c.run(&request{Caller: caller, ctx: ctx, args: args, do: &c.Operations}, find(name))
	if err != nil {
		c.Log.Error("a command failed", "command", name, "channel", caller.Channel, "error", err)
		return answer
	}
	done.Public = done.Public && !caller.Silenced
	return done
}

func (c *Runner) run(r *request, command Command) (Answer, error) {
	switch {
	case command.ServerOnly && r.Server == "":
		return r.say(onlyInServer)
	case command.run == nil:
		return r.say(unknownCommand)
	case r.isCancelled():
		return r.say(cancelled)
	case !r.may(command.needs):
		return r.refuse(command.needs)
	}
	for _, option := range command.Options {
		allowed := allowedValues(option)
		if value, given := r.args[option.Name]; given && allowed != nil && !slices.Contains(allowed, value) {
			return r.say(badChoice, option.Name, strings.Join(allowed, ", "))
		}
	}
	for {
		var err error
		r.now = c.Now()
		if r.state, err = c.States.Of(r.ctx, r.Place.Place); err != nil {
			return Answer{}, err
		}
		if !command.isForEveryone && !c.admits(r.Caller, r.state) {
			return r.say(notLetIn)
		}
		// If the channel's memory has changed meanwhile, the command looks again.
		if answer, err := command.run(r); !errors.Is(err, store.ErrStale) {
			return answer, err
		}
	}
}

// allowedValues returns nil for an option that takes any value.
func allowedValues(option Option) (values []string) {
	if option.Kind == Flag {
		return []string{"true", "false"}
	}
	for _, choice := range option.Choices {
		values = append(values, choice.Value)
	}
	return values
}

// find returns the zero Command for an unknown name.
func find(name string) Command {
	for _, command := range append(All(), Tick) {
		if command.Name == name {
			return command
		}
		for _, sub := range command.Subcommands {
			if name == command.Name+" "+sub.Name {
				sub.needs |= command.needs
				sub.ServerOnly = command.ServerOnly
				return sub
			}
		}
	}
	return Command{}
}

func (c *Runner) admits(caller Caller, s chat.State) bool {
	return c.Gate.Admits(caller.Place, s.Server, chat.Message{Author: caller.User, Roles: caller.Roles})
}
