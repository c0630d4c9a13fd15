package bot

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"omen/agent"
	"omen/store"
)

// noPings is the allowed_mentions value that notifies nobody. It goes with edits
// too, because Discord parses an edit's mentions afresh.
type noPings struct{}

func (noPings) MarshalJSON() ([]byte, error) { return []byte(`{"parse":[],"replied_user":false}`), nil }

// messageBody is a message to post, or its new content.
type messageBody struct {
	Content  string  `json:"content"`
	Mentions noPings `json:"allowed_mentions"`
	// Components is nil to leave a post's buttons as they are.
	Components rows `json:"components,omitzero"`
	// A nonce keeps a retried post from appearing twice.
	Nonce        string            `json:"nonce,omitempty"`
	EnforceNonce bool              `json:"enforce_nonce,omitempty"`
	Reference    *messageReference `json:"message_reference,omitempty"`
	// Username and AvatarURL apply only to a post through a webhook.
	Username  string `json:"username,omitempty"`
	AvatarURL string `json:"avatar_url,omitempty"`
}

type messageReference struct {
	Message string `json:"message_id"`
	// MustExist stays false, so that a reply to a deleted message still goes through.
	MustExist bool `json:"fail_if_not_exists"`
}

// audience implements agent.Audience for one channel.
type audience struct {
	bot   *bot
	place store.Place
	// asReply makes a post under the bot's own name a Discord reply to the
	// message that it answers.
	asReply bool
}

// IsSilenced tells a turn that is waiting or under way that the bot may not post its reply.
func (a audience) IsSilenced() bool { return !a.bot.directory.maySend(a.place) }

// webhookChannel returns the channel that holds the webhooks. A thread has no
// webhooks, and uses its parent's.
func (a audience) webhookChannel() string { return cmp.Or(a.place.Parent, a.place.Channel) }

// messageCall returns the call that edits or deletes the post with the id, or
// that creates a post if id is empty. The zero webhook means the bot's own name.
func (a audience) messageCall(hook webhook, method, id string) call {
	if hook.ID == "" {
		path := "/channels/" + a.place.Channel + "/messages"
		if id != "" {
			path += "/" + id
		}
		return call{method: method, path: path, bucket: method + a.place.Channel}
	}

	path := hook.path()
	var query []string
	if id == "" {
		query = append(query, "wait=true") // Otherwise Discord does not return the post's id.
	} else {
		path += "/messages/" + id
	}
	if a.place.Parent != "" {
		query = append(query, "thread_id="+a.place.Channel)
	}
	if len(query) > 0 {
		path += "?" + strings.Join(query, "&")
	}
	return call{method: method, path: path, bucket: hook.ID}
}

// Remove deletes posts. A post that is already gone is not an error.
func (a audience) Remove(ctx context.Context, posted agent.Posted) error {
	var hook webhook
	if posted.Via != "" {
		hook = a.bot.webhookByID(ctx, a.webhookChannel(), posted.Via)
	}
	var failures error
	for _, id := range posted.IDs {
		err := a.bot.rest.do(ctx, a.messageCall(hook, http.MethodDelete, id))
		if errorCode(err) == codeUnknownWebhook {
			// The bot can still delete the post if it has Manage Messages.
			err = a.bot.rest.do(ctx, a.messageCall(webhook{}, http.MethodDelete, id))
		}
		if errorCode(err) != codeUnknownMessage {
			failures = errors.Join(failures, err)
		}
	}
	return failures
}
