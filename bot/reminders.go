package bot

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omen/agent"
	"omen/internal/lazyregexp"
	"omen/store"
)

// A reminder is the one post that pings. It is posted whole, as an edit notifies nobody.
// Its last line links to the message that asked, and is how the post is found after a crash.

// clockSlack allows for a clock that differs from Discord's.
const clockSlack = 5 * time.Minute

var reminderFooter = lazyregexp.New(`\n-# \S+ <t:\d+:f> https://discord\.com/channels/\S+$`)

// pingOnly is the allowed_mentions value that notifies one user, whatever the text says.
type pingOnly string

func (user pingOnly) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Parse       []string `json:"parse"`
		Users       []string `json:"users"`
		RepliedUser bool     `json:"replied_user"`
	}{Parse: []string{}, Users: []string{string(user)}})
}

// reminderBody's Mentions hides that of messageBody.
type reminderBody struct {
	messageBody
	Mentions pingOnly `json:"allowed_mentions"`
}

// courier implements agent.Courier for one channel.
type courier struct{ audience }

// Courier has the agent deliver reminders through the bot.
func (b *bot) Courier(ctx context.Context, where store.Place) (agent.Place, agent.Courier, bool) {
	place, _, isReachable := b.Locate(ctx, where)
	return place, courier{audience{bot: b, place: where}}, isReachable
}

// Refresh tells the agent if the message that asked for a reminder has been edited or deleted.
// Catching up may have missed that, as it reads only the latest talk. A message that cannot be
// read counts as unchanged.
func (c courier) Refresh(ctx context.Context, id string) {
	channel := c.place.Channel
	if !c.bot.directory.mayReadHistory(channel) {
		return
	}
	c.bot.attempt(ctx, "checking a reminder's message", func() error {
		m, err := c.bot.fetchMessage(ctx, channel, id)
		switch {
		case errorCode(err) == codeUnknownChannel:
			return c.bot.agent.ChannelDeleted(ctx, c.place.Server, channel)
		case errorCode(err) == codeUnknownMessage:
			return c.bot.agent.Deleted(ctx, channel, []string{id})
		case err != nil || m.Edited == "":
			return nil
		}
		if err := c.bot.newMemberLookup(c.place.Server).complete(ctx, &m); err != nil {
			return err
		}
		return c.bot.passEdit(ctx, m)
	})
}

// Find looks for the post of an earlier attempt: first among the latest messages, in case the
// clock is wrong, and then among those from around the attempt. Where the bot may not read the
// history it finds nothing, and the nonce keeps the post from appearing twice.
func (c courier) Find(ctx context.Context, d agent.Delivery, tried time.Time) (agent.Posted, error) {
	if !c.bot.directory.mayReadHistory(c.place.Channel) {
		return agent.Posted{}, nil
	}
	isReminder := func(m message) bool {
		return (c.bot.isOwnPost(m) || c.bot.isCharacter(m)) && strings.HasSuffix(m.Content, c.footer(d))
	}
	after := ""
	for {
		var page []message
		if err := c.bot.rest.do(ctx, listMessages(c.place.Channel, after, &page)); err != nil {
			return agent.Posted{}, err
		}
		if i := slices.IndexFunc(page, isReminder); i >= 0 {
			return agent.Posted{IDs: []string{page[i].ID}, Via: page[i].Webhook}, nil
		}
		switch {
		case len(page) < pageSize:
			return agent.Posted{}, nil
		case after == "":
			after = "&after=" + firstIDAt(tried.Add(-clockSlack))
		case page[0].sent().After(tried.Add(clockSlack)):
			return agent.Posted{}, nil
		default:
			after = "&after=" + page[0].ID
		}
	}
}

func (c courier) Deliver(ctx context.Context, d agent.Delivery) (agent.Posted, error) {
	if err := c.bot.awaitShard(ctx, c.place.ServerKey()); err != nil {
		return agent.Posted{}, err
	}
	p := c.newPosts(ctx, agent.Post{Speaker: d.Speaker, Key: d.Key})
	// A webhook takes no nonce, so only the history could tell whether it has posted.
	if c.bot.directory.mayReadHistory(c.place.Channel) {
		p.choosePoster()
	}
	for {
		id, err := p.send(reminderBody{p.newPostBody(c.content(&p, d)), pingOnly(d.Asked.Author)}, nil)
		if err == nil {
			return agent.Posted{IDs: []string{id}, Via: p.hook.ID}, nil
		}
		if !isRefusal(err) || !p.needsAnotherPoster(err, false) {
			return agent.Posted{}, err
		}
		p.changePoster(err)
	}
}

func (c courier) footer(d agent.Delivery) string {
	link := "https://discord.com/channels/" + cmp.Or(c.place.Server, "@me") + "/" + c.place.Channel + "/" + d.Asked.ID
	return fmt.Sprintf("\n-# %s <t:%d:f> %s", d.Sign, d.Due.Unix(), link)
}

// content fits a delivery into one post. The character's words are the first to go, and then
// the last notes. The words and the text are closed apart, so that neither can hide the other.
func (c courier) content(p *posts, d agent.Delivery) string {
	words := compose(d.Words, nil)
	text := compose(d.Text, nil)
	notes := d.Notes
	for {
		opening := strings.TrimSpace("<@" + d.Asked.Author + "> " + words)
		content := p.withHeading(withNotes(opening+"\n"+text, notes)) + c.footer(d)
		switch {
		case fits(content, messageLimit):
			return content
		case words != "":
			words = ""
		case len(notes) > 0:
			notes = notes[:len(notes)-1]
		default:
			text = shorten(text, utf8.RuneCountInString(text)*9/10)
		}
	}
}
