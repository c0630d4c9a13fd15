package fakediscord

import (
	"maps"
	"slices"

	"omen/internal/testkit"
)

// This file has what members do on a post: its buttons, and the message commands in its menu.

// maxMessageCommands is the least that Discord has allowed an application.
const maxMessageCommands = 5

// checkCommandList checks all that an application registers.
func checkCommandList(commands []slashCommand) *refusal {
	var slash []slashCommand
	names := map[int][]string{}
	for _, c := range commands {
		kind := max(c.Type, chatInputCommand)
		if slices.Contains(names[kind], c.Name) {
			return malformed("two commands are named %s", c.Name)
		}
		names[kind] = append(names[kind], c.Name)
		if kind == chatInputCommand {
			slash = append(slash, c)
		} else if kind != messageCommand || !validMessageCommand(c) {
			return malformed("bad message command %+v", c)
		}
	}
	if len(names[messageCommand]) > maxMessageCommands {
		return malformed("there are too many message commands")
	}
	return checkCommands(slash)
}

// validMessageCommand allows capitals and spaces in a name, but no description and no options.
func validMessageCommand(c slashCommand) bool {
	names := append(slices.Collect(maps.Values(c.LocalizedName)), c.Name)
	hasBadName := slices.ContainsFunc(names, func(name string) bool { return !lengthIn(name, 1, 32) })
	return !hasBadName && c.Description == "" && len(c.Localized) == 0 && len(c.Options) == 0
}

// UseOnMessage picks a message command from a message's menu, by its name in the member's language.
func (s *Server) UseOnMessage(from Person, id, name string) Response {
	s.t.Helper()
	commands := s.registeredCommands()
	i := slices.IndexFunc(commands, func(c slashCommand) bool {
		shown, isTranslated := c.LocalizedName[from.Locale]
		return c.Type == messageCommand && (shown == name || !isTranslated && c.Name == name)
	})
	if i < 0 {
		s.t.Fatalf("the menu has no command %q in %s", name, from.Locale)
	}
	s.mu.Lock()
	target := s.asSeen(s.messages[id])
	s.mu.Unlock()
	data := Object{
		"id": BotID, "type": messageCommand, "name": commands[i].Name,
		"target_id": id, "resolved": Object{"messages": Object{id: target}},
	}
	return s.interact(from, target["channel_id"].(string), commandInteraction, false, data)
}

// PressOnPost uses a post's button, and waits until the bot has acknowledged that. The function
// that it returns waits for a private answer.
func (s *Server) PressOnPost(from Person, post Post, label string) (answer func() Response) {
	s.t.Helper()
	i := slices.IndexFunc(post.Buttons, func(c Component) bool { return c.Label == label && !c.Disabled })
	if i < 0 {
		s.t.Fatalf("%s cannot be pressed among %+v", label, post.Buttons)
	}
	in := &interaction{kind: componentInteraction, channel: post.Channel, fromMessage: true, post: post.ID}
	s.sendInteraction(in, from, Object{"custom_id": post.Buttons[i].CustomID, "component_type": buttonComponent})
	testkit.Eventually(s.t, "the acknowledgement of a button", func() bool {
		defer s.lock()()
		return in.answered
	})
	return func() Response { return s.awaitResponse(in) }
}
