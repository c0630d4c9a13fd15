package fakediscord

import "time"

// This file has the ways, other than a permission, in which moderators silence the bot or
// leave it out.

// LockThread leaves posting in a thread to those who have Manage Threads.
func (s *Server) LockThread(thread string) {
	defer s.lock()()
	s.channels[thread]["thread_metadata"].(Object)["locked"] = true
	s.dispatch("THREAD_UPDATE", s.channels[thread])
}

// ArchiveThread leaves a thread out of what a new session is told.
func (s *Server) ArchiveThread(thread string) {
	defer s.lock()()
	s.channels[thread]["thread_metadata"].(Object)["archived"] = true
	s.dispatch("THREAD_UPDATE", s.channels[thread])
}

// TimeOutBot gives the bot a timeout in the default server.
func (s *Server) TimeOutBot(until time.Time) {
	defer s.lock()()
	s.timeoutEnds = until
	s.announceBotMember()
}

// InstallWithoutBot makes a server that has the application's commands and not its bot, as an
// invitation without the bot scope does. It returns a channel there.
func (s *Server) InstallWithoutBot() string {
	defer s.lock()()
	id := s.newID()
	s.channels[id] = guildChannel(id, textChannel, "elsewhere")
	s.channels[id]["guild_id"] = s.newID()
	return id
}

// threadIs reports whether a channel is a thread that is "locked" or "archived".
func (s *Server) threadIs(channel, state string) bool {
	metadata, _ := s.channels[channel]["thread_metadata"].(Object)
	return metadata[state] == true
}
