package manage

import (
	"slices"
	"strings"

	"omen/agent/internal/report"
	"omen/store"
)

// This file alone decides who may read what of a report.

// Viewer is who asks for an explanation. The zero Viewer is a member with no rights.
type Viewer struct {
	// IsOwner is for the bot's owner, who sees everything outside DMs.
	IsOwner bool
	// Member is the id of a member, and the rest are their rights in the reply's channel.
	Member          string
	ManagesMessages bool
	ManagesChannel  bool
}

// Owner is the viewer of the Studio.
var Owner = Viewer{IsOwner: true}

// seesPersona covers a persona's prompt, rules and own lore.
func (v Viewer) seesPersona() bool { return v.IsOwner }

// seesOtherChannels is false for every member, as a channel may have been made private since.
func (v Viewer) seesOtherChannels() bool { return v.IsOwner }

// seesLore follows /lore.
func (v Viewer) seesLore() bool { return v.IsOwner || v.ManagesChannel }

// seesFact follows /memory, which shows nobody the facts about another member.
func (v Viewer) seesFact(fact store.Fact, speaker string) bool {
	return v.IsOwner || slices.Contains([]string{v.Member, store.RoomEntity, store.PersonaEntity(speaker)}, fact.About)
}

// seesPlayer follows /player, which shows a description only to its member.
func (v Viewer) seesPlayer(player store.Player) bool { return v.IsOwner || player.Member == v.Member }

// seesMessage shows everyone what the channel has just seen, and what the bot has posted. Another
// member's old line, or one from a log, which was never posted, is for those who may export the talk.
func (v Viewer) seesMessage(m store.Message, kind report.Kind) bool {
	wasJustPosted := kind != report.Line && !strings.HasPrefix(m.ID, logIDPrefix)
	wasPostedByBot := len(m.Posts) > 0
	isOwn := m.Author != "" && m.Author == v.Member
	return v.IsOwner || v.ManagesMessages || wasJustPosted || wasPostedByBot || isOwn
}
