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

// anotherHasSpoken reports whether the channel's last speaker is someone other
// than the member who is being answered.
func (p *posts) anotherHasSpoken() bool {
	last := p.bot.directory.lastSpeaker(p.place.Channel)
	return last != "" && last != p.post.Answers.Author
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
