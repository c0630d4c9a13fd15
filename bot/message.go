package bot

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
)

type user struct {
	ID         string
	Username   string
	GlobalName string `json:"global_name"`
	Bot        bool
	System     bool
	Member     *member // on a mention
}

type member struct {
	Nick        string
	Roles       []string
	User        *user // on an interaction
	Permissions bits
}

func (u user) displayName(m *member) string {
	return cmp.Or(cmp.Or(m, u.Member, &member{}).Nick, u.GlobalName, u.Username)
}

type message struct {
	ID          string
	Type        discordgo.MessageType
	Channel     string `json:"channel_id"`
	Guild       string `json:"guild_id"`
	Webhook     string `json:"webhook_id"`
	Application string `json:"application_id"`
	Edited      string `json:"edited_timestamp"`
	Author      user
	Member      *member

	Content      string
	Mentions     []user
	MentionRoles []string `json:"mention_roles"`
	Attachments  []attachment
	Stickers     []struct{ Name string } `json:"sticker_items"`
	Embeds       []struct{ Title, Description string }

	RepliesTo *message                    `json:"referenced_message"`
	Forwarded []struct{ Message message } `json:"message_snapshots"`
}

type attachment struct {
	Filename, URL string
	Type          string `json:"content_type"`
	Size          int
}

func (a attachment) forAgent() agent.Attachment {
	return agent.Attachment{Name: a.Filename, Type: a.Type, Size: a.Size, Open: a.open}
}

// open needs no guard, as the address is Discord's and not the member's.
func (a attachment) open(ctx context.Context) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, errors.New(resp.Status)
	}
	return resp.Body, nil
}

func (m message) fromPerson() bool {
	talk := m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply
	return talk && m.Author.ID != "" && !m.Author.Bot && !m.Author.System && m.Webhook == ""
}

// arrival is a member's message on its way to the agent.
type arrival struct {
	message
	place agent.Place
	// always is set where every message is answered.
	addressed, always bool
	// quotesBot marks a reply to the bot or a character, or to what was said to them.
	quotesBot, quotesCharacter bool
	// mask is the name under which a proxy reposted it.
	mask string
}

func (a arrival) wanted() bool { return a.addressed || a.always }

func (b *bot) onMessage(ctx context.Context, m message) error {
	if m.Webhook != "" && m.Webhook != b.applicationID() && !b.isCharacter(m) {
		return b.onRepost(ctx, m)
	}
	if !m.fromPerson() {
		return nil
	}
	heard := b.translate(m, m.Guild)
	if heard.Text == "" { // as it is without the Message Content intent
		return nil
	}
	a := arrival{message: m, place: b.placeOf(ctx, m.Guild, m.Channel)}
	b.directory.setSpeaker(m.Channel, m.Author.ID)
	listening, err := b.agent.Listening(ctx, a.place, heard)
	if err != nil || listening.Reply == agent.ReplyOff {
		return err
	}
	a.always = m.Guild == "" || listening.Reply == agent.ReplyAlways
	if quoted := m.RepliesTo; quoted != nil {
		a.quotesCharacter = b.isCharacter(*quoted) || quoted.Webhook != "" && b.agent.HasSaid(ctx, m.Channel, quoted.ID)
		a.quotesBot = a.quotesCharacter || quoted.Author.ID == b.directory.selfUser().ID ||
			(quoted.fromPerson() || listening.Proxies && quoted.Webhook != "") && (a.always || b.isAddressed(*quoted))
	}
	if a.addressed = a.quotesCharacter || b.isAddressed(m); listening.Proxies && m.Guild != "" {
		b.awaitRepost(ctx, a)
	} else {
		b.pass(a)
	}
	return nil
}

func (b *bot) pass(a arrival) {
	heard := b.translate(a.message, a.Guild)
	if heard.Name, heard.Masked = cmp.Or(a.mask, heard.Name), a.mask != ""; heard.Quote != nil {
		heard.Quote.WithBot, heard.Quote.Masked = a.quotesBot, a.quotesCharacter
	}
	if a.wanted() {
		b.agent.Hear(a.place, heard, audience{bot: b, place: a.place.Place, refers: !a.always})
	} else {
		b.agent.Overhear(a.Channel, heard)
	}
}

// onEdit passes over the updates that only add a link's preview.
func (b *bot) onEdit(ctx context.Context, m message) error {
	if reposted := m.Webhook != "" && !b.isCharacter(m); !m.fromPerson() && !reposted || m.Edited == "" {
		return nil
	}
	b.proxies.change(m.Channel, []string{m.ID}, func(o *original) { o.Content = m.Content })
	edited := b.translate(m, m.Guild)
	edited.Text = cmp.Or(edited.Text, "…") // the old text goes even if the new one cannot be read
	return b.agent.Edited(ctx, m.Channel, edited)
}

// isAddressed counts the bot's managed role, which "@Bot" often completes to.
func (b *bot) isAddressed(m message) bool {
	self := b.directory.selfUser().ID
	return m.RepliesTo != nil && m.RepliesTo.Author.ID == self ||
		slices.ContainsFunc(m.Mentions, func(u user) bool { return u.ID == self }) ||
		slices.ContainsFunc(m.MentionRoles, func(id string) bool { return b.directory.role(m.Guild, id).Tags.Bot == self })
}
