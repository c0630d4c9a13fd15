package bot

import "omen/agent"

// keptTopic is how much of a channel's topic the directory keeps.
const keptTopic = 300

// Room implements agent.RoomViewer.
func (a audience) Room() agent.Room {
	guild := a.place.Server
	if guild == "" {
		return agent.Room{}
	}
	here := a.bot.directory.channel(a.place.Channel)
	room := agent.Room{Name: here.Name, Topic: here.Topic, Emoji: a.bot.directory.emoji(guild).firstNames()}
	if here.isThread() {
		parent := a.bot.directory.channel(here.Parent)
		room.Parent = parent.Name
		room.Topic = parent.Topic
	}
	room.Topic = markup.ReplaceAllStringFunc(room.Topic, func(raw string) string { return a.bot.displayMarkup(raw, guild, nil) })
	return room
}
