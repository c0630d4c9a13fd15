package prompt

import (
	"slices"

	"omen/agent/internal/chat"
	"omen/agent/internal/mark"
	"omen/agent/internal/report"
	"omen/agent/memory"
	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/store"
)

// This file tells a character whom the members play.

// maxDescribed is how many players a prompt describes.
const maxDescribed = 4

// playerIs takes a name, and a quote of the description.
var playerIs = i18n.Text{EN: "%s is described as %s.", JA: "%sの人物設定は%s。"}

// playerItems describes those who have spoken last, the newest first, in at most the given tokens.
// A player who has not spoken in the window is not in the scene.
func (b *builder) playerItems(names *mark.Cast, tokens int) (items []Item) {
	var described []string
	for _, m := range slices.Backward(slices.Concat(b.Window, b.Fresh)) {
		player := b.PlayerOf(m.Author)
		if player.Description == "" || !isSaidAs(m, player) || slices.Contains(described, player.Member) {
			continue
		}
		described = append(described, player.Member)
		name := names.Of(m)
		macros := b.Persona.Macros(b.lang)
		macros.User = name
		// Each leaves a third of the room to the next.
		frame := b.room.Tokens(playerIs.In(b.lang, name, quotation.In(b.lang, "")))
		wanted := macros.Fill(player.Description)
		description := b.room.Clip(wanted, tokens*2/3-frame)
		part := shortenedIf(description != wanted, report.Part{Kind: report.Player, Source: report.Source{Written: player.Time.UnixNano()}})
		if description == "" || len(items) == maxDescribed {
			b.recordText(part, wanted, "")
			break
		}
		text := playerIs.In(b.lang, name, quote(b.lang, description, len(description)))
		source := memory.Line{Who: player.Member, Speaker: name, Text: description, Source: store.Origin{Channel: b.Session.Channel, Person: player.Member}}
		// The State keeps a description that is cut at another place from being news.
		items = append(items, Item{Topic: "player " + player.Member, State: name + player.Description, Text: text, Source: &source, Part: part})
		tokens -= b.room.Tokens(text)
	}
	return items
}

// isSaidAs reports whether a message is the player's. Its member may have played someone else
// then, or have used a proxy, which may add a tag to the name.
func isSaidAs(m store.Message, player store.Player) bool {
	return m.Speaker == player.Name || spelling.IndexWords(spelling.Words(m.Speaker), player.Name) >= 0
}

// playerNames returns all that the channel's players may be called, except what a character is called
// too. A model learns of a player who has yet to speak from the note, or from what others say.
func (in *Input) playerNames() (names []string) {
	cast := in.SceneCast()
	for _, player := range in.Players {
		names = append(names, chat.NamesInScene(chat.AsCharacter(player.Name), cast)...)
	}
	return slices.DeleteFunc(names, in.IsSpeakersName)
}

// IsDescription reports whether a line that a prompt has shown is the description of a player.
func IsDescription(line memory.Line) bool {
	return line.Kind == memory.Said && line.Source.Person != "" && line.Source.ID == "" && line.Source.First == 0
}

func (n *note) addPlayers() {
	for _, item := range n.playerItems(n.names, n.freeTokens()/2) {
		n.record(item.Part, n.room.Tokens(item.Text))
		n.addShown(item.Text, *item.Source)
	}
}
