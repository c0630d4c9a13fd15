package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"omen/agent"
)

// arrival is a member's message on its way to the agent.
type arrival struct {
	message
	place agent.Place
	// addressed is set if the message mentions or replies to the bot or a character.
	addressed bool
	// alwaysAnswered is set in a channel where every message is answered.
	alwaysAnswered bool
	// meantFor is the persona who takes a message with no mention to be for itself, if any does.
	meantFor string
	// isMissed marks a message that was read back after a gap.
	isMissed bool
	// quotesCharacter marks a reply to a post from a persona's webhook.
	quotesCharacter bool
	// quotesConversation marks a reply to the bot or a character, or to a message
	// that was said to them.
	quotesConversation bool
	// starter is the first message of the thread, if the message is to quote that.
	starter *agent.Message
	// proxyName is the name under which a proxy reposted the message, if one did.
	proxyName string
}

func (a arrival) wantsAnswer() bool { return a.addressed || a.alwaysAnswered || a.meantFor != "" }

func (a arrival) sighting() sighting {
	return sighting{wasForBot: a.wantsAnswer(), attachments: len(a.Attachments)}
}

func (b *bot) onMessage(ctx context.Context, m message) error {
	return b.admit(ctx, arrival{message: m})
}

func (b *bot) onMissed(ctx context.Context, m message) error {
	return b.admit(ctx, arrival{message: m, isMissed: true})
}

// admit works out whether a message wants an answer, and passes it on.
func (b *bot) admit(ctx context.Context, a arrival) error {
	m := a.message
	fromForeignWebhook := m.Webhook != "" && m.Webhook != b.applicationID() && !b.isCharacter(m)
	if fromForeignWebhook {
		return b.onRepost(ctx, m)
	}
	// A message may come both from the gateway and from reading its channel back.
	seen, _ := b.sightings.get(m.ID)
	if seen.wasForBot || !m.fromPerson() {
		return nil
	}
	heard := b.translate(m, m.Guild)
	if heard.Text == "" {
		b.sightings.put(m.ID, sighting{})
		return nil // Most messages arrive empty without the Message Content intent.
	}
	a.place = b.placeOf(ctx, m.Guild, m.Channel)
	b.directory.setLastSpeaker(m.Channel, m.Author.ID)
	listening, err := b.agent.Listening(ctx, a.place, heard)
	if err != nil {
		return err
	}

	a.alwaysAnswered = m.Guild == "" || listening.Reply == agent.ReplyAlways
	if m.RepliesTo != nil {
		b.classifyQuote(ctx, &a, listening)
	}
	a.addressed = a.quotesCharacter || b.isAddressed(m)
	b.sightings.put(m.ID, a.sighting())
	if listening.Reply == agent.ReplyOff {
		return nil
	}
	if !b.directory.maySend(a.place.Place) {
		if a.addressed {
			b.Log.Info("the bot was addressed where it may not send messages, so it stays silent", "channel", m.Channel, "remedy", sendRemedy)
		}
		return nil
	}
	a.place.Lang = cmp.Or(listening.Lang, a.place.Lang)
	if listening.Reply == agent.ReplyNatural && !a.wantsAnswer() {
		if a.meantFor, err = b.agent.MeantFor(ctx, a.place, b.forAgent(a)); err != nil {
			return err
		}
		b.sightings.put(m.ID, a.sighting())
	}
	if a.wantsAnswer() || !a.isMissed {
		b.passWhenWhole(ctx, a, listening.Proxies)
	}
	return nil
}

// passWhenWhole gives a message to the agent once all that belongs to it has come:
// its thread's first message, and a proxy's repost or a link's preview.
func (b *bot) passWhenWhole(ctx context.Context, a arrival, expectsProxies bool) {
	if a.wantsAnswer() && a.RepliesTo == nil {
		a.starter = b.starterOf(ctx, a)
	}
	if expectsProxies && a.Guild != "" {
		b.awaitRepost(ctx, a)
		return
	}
	if a.wantsAnswer() {
		a.awaitPreview(ctx)
	}
	b.passToAgent(a)
}

// classifyQuote sets quotesCharacter and quotesConversation for a reply.
func (b *bot) classifyQuote(ctx context.Context, a *arrival, listening agent.Listening) {
	quoted := *a.RepliesTo
	fromWebhook := quoted.Webhook != ""
	a.quotesCharacter = b.isCharacter(quoted) || (fromWebhook && b.agent.HasSaid(ctx, a.Channel, quoted.ID))

	fromBot := quoted.Author.ID == b.directory.selfUser().ID
	fromMember := quoted.fromPerson() || (listening.Proxies && fromWebhook)
	saidToBot := fromMember && (a.alwaysAnswered || b.wasSaidToBot(ctx, a.Channel, quoted, listening))
	a.quotesConversation = a.quotesCharacter || fromBot || saidToBot
}

// wasSaidToBot reports whether a member's earlier message was talk with the bot. A message
// that may have been, and may since have been forgotten, counts.
func (b *bot) wasSaidToBot(ctx context.Context, channel string, m message, listening agent.Listening) bool {
	if listening.Reply == agent.ReplyAlways || b.isAddressed(m) {
		return true
	}
	if listening.Reply != agent.ReplyNatural {
		return false
	}
	if seen, wasSeen := b.sightings.get(m.ID); wasSeen && !seen.isUnjudged {
		return seen.wasForBot
	}
	return listening.HasErased || b.agent.Remembers(ctx, channel, m.ID)
}

// forAgent returns the message with all that is known of its author, its quote and its addressee.
func (b *bot) forAgent(a arrival) agent.Message {
	heard := b.translate(a.message, a.Guild)
	heard.Name = cmp.Or(a.proxyName, heard.Name)
	heard.Masked = a.proxyName != ""
	heard.To = a.meantFor
	if heard.Quote != nil {
		heard.Quote.WithBot = a.quotesConversation
		heard.Quote.Masked = a.quotesCharacter
	}
	heard.Quote = cmp.Or(heard.Quote, a.starter)
	return heard
}

// passToAgent has the agent answer a message, or only overhear it.
func (b *bot) passToAgent(a arrival) {
	heard := b.forAgent(a)
	if a.wantsAnswer() {
		b.agent.Hear(a.place, heard, audience{bot: b, place: a.place.Place, asReply: !a.alwaysAnswered})
	} else {
		b.agent.OverhearIn(a.place.Place, heard)
	}
}

// onEdit tells the agent that a member's message, or a proxy's repost, has changed. An
// edit that adds a mention has the message answered.
func (b *bot) onEdit(ctx context.Context, m message) error {
	isRepost := m.Webhook != "" && !b.isCharacter(m)
	if !m.fromPerson() && !isRepost {
		return nil
	}
	seen, wasSeen := b.sightings.get(m.ID)
	if wasSeen && m.Edited == "" && len(m.Attachments) == seen.attachments {
		b.onPreview(m) // Discord has only added a link's preview.
		return nil
	}
	b.originals.change(m.Channel, []string{m.ID}, func(o *original) {
		o.Content = m.Content
		o.Attachments = m.Attachments
	})
	err := b.passEdit(ctx, m)
	if !wasSeen {
		return err // The message may have had its mention, and its answer, all along.
	}
	seen.attachments = len(m.Attachments)
	b.sightings.put(m.ID, seen)
	if isRepost || seen.wasForBot || !b.isAddressed(m) {
		return err
	}
	b.originals.take(m.Channel, func(o *original) bool { return o.ID == m.ID })
	return errors.Join(err, b.onMessage(ctx, m))
}

// passEdit has a message's old text replaced, even if the bot cannot read the new text.
func (b *bot) passEdit(ctx context.Context, m message) error {
	edited := b.translate(m, m.Guild)
	edited.Text = cmp.Or(edited.Text, "…")
	return b.agent.Edited(ctx, m.Channel, edited)
}

// isAddressed reports whether a message replies to the bot or mentions it. The
// bot's managed role counts, because "@Bot" often completes to that role.
func (b *bot) isAddressed(m message) bool {
	self := b.directory.selfUser().ID
	if m.RepliesTo != nil && m.RepliesTo.Author.ID == self {
		return true
	}
	isBot := func(u user) bool { return u.ID == self }
	isBotsRole := func(id string) bool { return b.directory.role(m.Guild, id).Tags.Bot == self }
	return slices.ContainsFunc(m.Mentions, isBot) || slices.ContainsFunc(m.MentionRoles, isBotsRole)
}
