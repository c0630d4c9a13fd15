package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"omen/agent"
	"omen/agent/persona"
	"omen/internal/markdown"
)

// posts is the run of Discord messages that shows one reply. They are posted
// under the persona's name through a webhook, or failing that as the bot.
type posts struct {
	audience
	// post is what the agent has asked to be posted.
	post agent.Post
	ctx  context.Context
	// noncePrefix is the same after a restart, so that Discord drops a repeated post.
	noncePrefix string
	began       time.Time

	posterChosen bool
	// hook is the zero webhook if the bot posts under its own name.
	hook webhook
	// hookReplaced limits a reply to one replacement of a deleted webhook.
	hookReplaced bool
	// addresseeUnclear is set if a reader could not tell who is being answered.
	addresseeUnclear bool

	// ids and contents have one element for each post.
	ids, contents []string
	// created counts every post made for the reply, even those since deleted.
	created int
	// isFinished is set for the final text of a reply that has not failed.
	isFinished bool
}

func (a audience) newPosts(ctx context.Context, post agent.Post) posts {
	key := sha256.Sum256([]byte(cmp.Or(post.Key, rand.Text())))
	return posts{audience: a, post: post, ctx: ctx, noncePrefix: hex.EncodeToString(key[:10]), began: time.Now()}
}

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

func (p *posts) add(id, content string) {
	p.ids = append(p.ids, id)
	p.contents = append(p.contents, content)
	p.created++
}

// recordIDs tells the agent which posts show the reply.
func (p *posts) recordIDs() {
	if p.post.Record != nil {
		p.post.Record(agent.Posted{IDs: p.ids, Via: p.hook.ID})
	}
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

// withHeading adds what Discord cannot show: who speaks, in the bot's own post,
// or who is answered, in a webhook's post.
func (p *posts) withHeading(text string) string {
	switch {
	case text == "" || p.post.Speaker.ID == "":
		return text
	case p.hook.ID == "":
		return "**" + markdown.Escape(p.post.Speaker.Name) + "**\n" + text
	case p.addresseeUnclear:
		return "-# ↪ " + markdown.Escape(p.post.Answers.Name) + "\n" + text
	}
	return text
}

// update makes the posts show the text. An edit of a draft may be dropped.
func (p *posts) update(text string, draft bool) error {
	if text == "" && !p.posterChosen && p.post.Resumes == nil {
		return nil
	}
	if err := p.bot.awaitShard(p.ctx, p.place.ServerKey()); err != nil {
		return err
	}
	if text != "" && p.IsSilenced() {
		return errSilenced
	}
	if p.post.MayNotGrow && p.hasLostWebhook() {
		return agent.ErrNoRoom
	}
	p.choosePoster()
	if text == "" && p.post.Resumes != nil && p.hook.ID == "" { // With nothing to post, no nonce will find them.
		p.adoptUnconfirmedPosts()
	}
	if p.created == 0 && p.post.Answers.Author != "" {
		p.addresseeUnclear = p.post.Crowded || p.anotherHasSpoken()
	}
	for {
		parts := split(p.withHeading(text))
		if p.post.MayNotGrow && len(parts) > len(p.ids) {
			return agent.ErrNoRoom
		}
		err := p.write(parts, draft)
		if p.post.MayNotGrow || !p.needsAnotherPoster(err, draft) {
			return err
		}
		p.changePoster(err)
	}
}

// hasLostWebhook reports whether the earlier posts can no longer be changed.
func (p *posts) hasLostWebhook() bool {
	return p.post.Resumes != nil && p.post.Resumes.Via != "" && p.bot.webhookByID(p.ctx, p.webhookChannel(), p.post.Resumes.Via).ID == ""
}

// anotherHasSpoken reports whether the channel's last speaker is someone other
// than the member who is being answered.
func (p *posts) anotherHasSpoken() bool {
	last := p.bot.directory.lastSpeaker(p.place.Channel)
	return last != "" && last != p.post.Answers.Author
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

// write creates, edits and deletes posts until there is one for each part.
func (p *posts) write(parts []string, draft bool) error {
	for i, part := range parts {
		buttons := p.buttonsFor(i, len(parts))
		needsButtons := len(buttons) > 0
		if i == len(p.ids) {
			if err := p.create(part, buttons); err != nil {
				return err
			}
			needsButtons = false
		}
		if part != p.contents[i] || needsButtons {
			if err := p.edit(i, part, buttons, draft); err != nil {
				return err
			}
		}
	}
	return p.truncate(len(parts))
}

func (p *posts) edit(i int, content string, buttons rows, draft bool) error {
	edit := p.messageCall(p.hook, http.MethodPatch, p.ids[i])
	edit.body = messageBody{Content: content, Components: buttons}
	edit.optional = draft
	if err := p.bot.rest.do(p.ctx, edit); err != nil {
		return err
	}
	p.contents[i] = content
	return nil
}

// truncate deletes all but the first n posts.
func (p *posts) truncate(n int) error {
	if len(p.ids) == n {
		return nil
	}
	surplus := agent.Posted{IDs: slices.Clone(p.ids[n:]), Via: p.hook.ID}
	p.ids = p.ids[:n]
	p.contents = p.contents[:n]
	// The agent is told first, or it would take the deletion for a member's wish
	// that the reply be forgotten.
	p.recordIDs()
	return p.Remove(p.ctx, surplus)
}

// create adds a post to the end of the run.
func (p *posts) create(content string, buttons rows) error {
	body := p.newPostBody(content)
	body.Components = buttons
	id, err := p.send(body, nil)
	if code := errorCode(err); body.Reference != nil && (code == codeCannotReadHistory || code == codeInvalidForm) {
		body.Reference = nil
		id, err = p.send(body, nil)
	}
	switch {
	case p.mayHavePosted(err) && p.adoptUnconfirmedPosts():
		return nil
	case err != nil:
		return err
	case id == "":
		return errNoPostID
	}

	if p.post.Resumes != nil && p.hook.ID == "" {
		// The nonce may have brought back a post from before a crash. Its content
		// is unknown, so write must edit it.
		content = ""
	}
	p.add(id, content)
	p.recordIDs()
	return nil
}

var errNoPostID = errors.New("the answer to a post had no id")

// send makes a new post and returns its id. A webhook's post is not retried after
// a fault, as it has no nonce to keep it from appearing twice.
func (p *posts) send(body any, files []upload) (id string, _ error) {
	var posted struct{ ID string }
	create := p.messageCall(p.hook, http.MethodPost, "")
	create.body = body
	create.files = files
	create.result = &posted
	create.noRetry = p.hook.ID != ""
	err := p.bot.rest.do(p.ctx, create)
	return posted.ID, err
}

// mayHavePosted reports whether a webhook's post may stand although send returned an error.
func (p *posts) mayHavePosted(err error) bool {
	return err != nil && p.hook.ID != "" && !isRefusal(err)
}

func (p *posts) newPostBody(content string) messageBody {
	body := messageBody{Content: content}
	if p.hook.ID != "" {
		body.Username = shorten(p.post.Speaker.Name, persona.MaxName)
		if persona.IsAddress(p.post.Speaker.Face) {
			body.AvatarURL = p.post.Speaker.Face
		}
		return body
	}
	body.Nonce = fmt.Sprint(p.noncePrefix, p.created)
	body.EnforceNonce = true
	wantsReference := p.asReply || (p.addresseeUnclear && p.place.Server != "")
	if wantsReference && p.post.Answers.Author != "" && len(p.ids) == 0 {
		body.Reference = &messageReference{Message: p.post.Answers.ID}
	}
	return body
}
