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

// noPings goes with everything sent or edited. Discord parses an edit afresh.
type noPings struct{}

func (noPings) MarshalJSON() ([]byte, error) { return []byte(`{"parse":[],"replied_user":false}`), nil }

type outgoing struct {
	Content  string  `json:"content"`
	Mentions noPings `json:"allowed_mentions"`
	// A nonce keeps a retried post from appearing twice.
	Nonce        string            `json:"nonce,omitempty"`
	EnforceNonce bool              `json:"enforce_nonce,omitempty"`
	Reference    *messageReference `json:"message_reference,omitempty"`
	// These are for a webhook.
	Username  string `json:"username,omitempty"`
	AvatarURL string `json:"avatar_url,omitempty"`
}

type messageReference struct {
	Message string `json:"message_id"`
	// Left false, the post goes through even if that message has been deleted.
	MustExist bool `json:"fail_if_not_exists"`
}

// audience is a channel.
type audience struct {
	*bot
	place store.Place
	// refers has the bot's own posts made as replies to the message answered.
	refers bool
}

// home is the channel that holds the webhooks, which a thread has none of.
func (a audience) home() string { return cmp.Or(a.place.Parent, a.place.Channel) }

// request addresses a post, or with no id the making of one. hook is empty for the bot's own.
func (a audience) request(hook webhook, method, id string) call {
	if hook.ID == "" {
		return call{method: method, path: strings.TrimSuffix("/channels/"+a.place.Channel+"/messages/"+id, "/"), bucket: method + a.place.Channel}
	}
	path, query := hook.path()+"/messages/"+id, []string{}
	if id == "" {
		path, query = hook.path(), []string{"wait=true"}
	}
	if a.place.Parent != "" {
		query = append(query, "thread_id="+a.place.Channel)
	}
	return call{method: method, path: strings.TrimSuffix(path+"?"+strings.Join(query, "&"), "?"), bucket: hook.ID}
}

func (a audience) Remove(ctx context.Context, posted agent.Posted) (failed error) {
	var hook webhook
	if posted.Via != "" {
		hook = a.webhookByID(ctx, a.home(), posted.Via)
	}
	for _, id := range posted.IDs {
		err := a.rest.do(ctx, a.request(hook, http.MethodDelete, id))
		if errorCode(err) == codeUnknownWebhook { // with Manage Messages the bot still can
			err = a.rest.do(ctx, a.request(webhook{}, http.MethodDelete, id))
		}
		if errorCode(err) != codeUnknownMessage {
			failed = errors.Join(failed, err)
		}
	}
	return failed
}
