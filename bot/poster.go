package bot

import (
	"net/http"

	"omen/agent"
	"omen/agent/persona"
)

// This file chooses who posts a reply: a webhook under the persona's name, or else the bot.

// choosePoster decides, once, whether a webhook or the bot posts the reply. It
// can be called early, so that a webhook is made while the model is still writing.
func (p *posts) choosePoster() {
	if p.posterChosen {
		return
	}
	p.posterChosen = true
	if p.takeOverEarlierPosts() || !p.canUseWebhook() {
		return
	}
	p.hook = p.bot.webhookFor(p.ctx, p.webhookChannel(), p.post.Speaker)
	if p.hook.ID != "" && p.post.Resumes != nil {
		p.adoptUnconfirmedPosts()
	}
}

// takeOverEarlierPosts continues in the posts of an interrupted reply. It reports
// false if there are none, or if the webhook that made them is gone.
func (p *posts) takeOverEarlierPosts() bool {
	earlier := p.post.Resumes
	if earlier == nil || len(earlier.IDs) == 0 {
		return false
	}
	p.ids = earlier.IDs
	p.contents = make([]string, len(earlier.IDs))
	p.created = len(earlier.IDs)
	if earlier.Via == "" {
		return true
	}
	p.hook = p.bot.webhookByID(p.ctx, p.webhookChannel(), earlier.Via)
	if p.hook.ID == "" {
		p.startOver()
		return false
	}
	p.adoptUnconfirmedPosts()
	return true
}

func (p *posts) canUseWebhook() bool {
	// Without Message Content, a reply to a webhook's post would reach the bot empty.
	if p.bot.mentionsOnly.Load() {
		return false
	}
	return p.post.Speaker.ID != "" && p.place.Server != "" && !persona.NameRefused(p.post.Speaker.Name)
}

// hasLostWebhook reports whether the earlier posts can no longer be changed.
func (p *posts) hasLostWebhook() bool {
	return p.post.Resumes != nil && p.post.Resumes.Via != "" && p.bot.webhookByID(p.ctx, p.webhookChannel(), p.post.Resumes.Via).ID == ""
}

// needsAnotherPoster reports whether a write failed because of the webhook.
func (p *posts) needsAnotherPoster(err error, draft bool) bool {
	if err == nil || p.hook.ID == "" || p.ctx.Err() != nil {
		return false
	}
	if code := errorCode(err); code == codeUnknownMessage || code == codeUnknownChannel {
		return false
	}
	nextEditRetries := draft && len(p.ids) > 0 && !isRefusal(err)
	return !nextEditRetries
}

// changePoster starts over under the bot's own name. If err says that the webhook
// has been deleted, it first tries a new webhook, once.
func (p *posts) changePoster(err error) {
	failedHook := p.hook.ID
	p.startOver()
	deleted := errorCode(err) == codeUnknownWebhook || httpStatus(err) == http.StatusUnauthorized
	if !deleted {
		return
	}
	p.bot.forgetWebhook(p.ctx, p.webhookChannel(), failedHook)
	if !p.hookReplaced {
		p.hookReplaced = true
		p.hook = p.bot.webhookFor(p.ctx, p.webhookChannel(), p.post.Speaker)
	}
}

// startOver gives up the webhook and deletes the posts so far, so that another
// poster can post the whole reply.
func (p *posts) startOver() {
	old := agent.Posted{IDs: p.ids, Via: p.hook.ID}
	p.ids = nil
	p.contents = nil
	p.hook = webhook{}
	if old.IDs != nil {
		p.recordIDs()
		p.Remove(p.ctx, old) // If this fails, a stray fragment is better than no reply.
	}
}
