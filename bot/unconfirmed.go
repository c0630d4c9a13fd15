package bot

import (
	"cmp"
	"slices"
	"strings"
)

// This file looks for posts of a reply that were made although the bot never learned their ids.

// mayHavePosted reports whether a webhook's post may stand although send returned an error.
func (p *posts) mayHavePosted(err error) bool {
	return err != nil && p.hook.ID != "" && !isRefusal(err)
}

// adoptUnconfirmedPosts searches the channel for posts that Discord accepted but
// whose ids never arrived. A webhook takes no nonce, so posting again would show
// the text twice. It reports whether it found any.
func (p *posts) adoptUnconfirmedPosts() bool {
	after := cmp.Or(p.post.Answers.ID, firstIDAt(p.began))
	var recent []message
	list := listMessages(p.place.Channel, "&after="+after, &recent)
	list.noRetry = true
	p.bot.rest.do(p.ctx, list) // After a failure there is nothing to search.
	found := false
	for _, m := range slices.Backward(recent) {
		if p.isUnconfirmed(m) {
			p.add(m.ID, m.Content)
			found = true
		}
	}
	if found {
		p.recordIDs()
	}
	return found
}

// isUnconfirmed reports whether the reply's poster posted m, and m belongs to no
// known reply. A reminder, or the notice of an earlier failure, is recognised by its mark.
// A post with a file never holds a reply's words.
func (p *posts) isUnconfirmed(m message) bool {
	isByPoster := m.Webhook == p.hook.ID
	if p.hook.ID == "" { // The bot's own replies begin with the speaker's name.
		isByPoster = p.bot.isOwnPost(m) && strings.HasPrefix(m.Content, "**")
	}
	if !isByPoster || len(m.Attachments) > 0 || slices.Contains(p.ids, m.ID) {
		return false
	}
	isMarked := strings.Contains(m.Content, failureMark) || reminderFooter.MatchString(m.Content)
	return !p.bot.agent.HasSaid(p.ctx, p.place.Channel, m.ID) && !isMarked
}
