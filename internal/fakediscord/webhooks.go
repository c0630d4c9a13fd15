package fakediscord

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
)

// Webhook is a webhook that the bot made.
type Webhook struct {
	ID          string `json:"id"`
	Token       string `json:"token"`
	Name        string `json:"name"`
	Channel     string `json:"channel_id"`
	Application string `json:"application_id"`
	// Avatar is the data URI that the bot uploaded.
	Avatar string `json:"-"`
}

var forbiddenName = regexp.MustCompile(`(?i)clyde|discord`)

// Webhooks returns the bot's webhooks in a channel.
func (s *Server) Webhooks(channel string) []Webhook {
	defer s.lock()()
	return s.webhooksIn(channel)
}

func (s *Server) webhooksIn(channel string) []Webhook {
	found := []Webhook{}
	for _, w := range s.webhooks {
		if w.Channel == channel {
			found = append(found, *w)
		}
	}
	return found
}

// DeleteWebhooks removes every webhook, as a moderator might.
func (s *Server) DeleteWebhooks() {
	defer s.lock()()
	s.webhooks = nil
}

func (s *Server) webhook(id string) *Webhook {
	if i := slices.IndexFunc(s.webhooks, func(w *Webhook) bool { return w.ID == id }); i >= 0 {
		return s.webhooks[i]
	}
	return nil
}

func (s *Server) listWebhooks(x exchange) (any, *refusal) {
	if c := s.channels[x.PathValue("channel")]; c["guild_id"] == nil || c["thread_metadata"] != nil {
		return nil, malformed("a DM or a thread has no webhooks")
	}
	if !s.faults.Webhooks || !s.may(x.PathValue("channel"), ManageWebhooks) {
		return nil, missingPermissions
	}
	return s.webhooksIn(x.PathValue("channel")), nil
}

func (s *Server) createWebhook(x exchange) (any, *refusal) {
	if _, refused := s.listWebhooks(x); refused != nil {
		return nil, refused
	}
	w := &Webhook{ID: s.newID(), Token: "hook-token-" + s.newID(), Channel: x.PathValue("channel"), Application: BotID}
	if len(s.webhooksIn(w.Channel))+s.faults.OthersWebhooks >= 15 {
		return nil, &refusal{status: http.StatusBadRequest, Code: 30007, Message: "Maximum number of webhooks reached (15)"}
	}
	s.webhooks = append(s.webhooks, w)
	return w, w.update(x.body)
}

func (s *Server) changeWebhook(x exchange) (any, *refusal) {
	w := s.webhook(x.PathValue("hook"))
	if w == nil {
		return nil, unknownWebhook
	}
	return w, w.update(x.body)
}

func (w *Webhook) update(data []byte) *refusal {
	var body struct{ Name, Avatar string }
	err := json.Unmarshal(data, &body)
	if err != nil || !lengthIn(body.Name, 1, 80) || forbiddenName.MatchString(body.Name) {
		return malformed("bad webhook name %q", body.Name)
	}
	w.Name = body.Name
	w.Avatar = body.Avatar
	return nil
}

// throughWebhook serves a route that interactions and channels' webhooks share. For
// a channel's webhook, it checks the token and sets the path value "channel".
func (s *Server) throughWebhook(ofInteraction, ofChannel handler) handler {
	return func(x exchange) (any, *refusal) {
		if x.PathValue("hook") == BotID {
			return ofInteraction(x)
		}
		w := s.webhook(x.PathValue("hook"))
		if w == nil || w.Token != x.PathValue("token") {
			return nil, unknownWebhook
		}
		channel := w.Channel
		if thread := x.URL.Query().Get("thread_id"); s.channels[thread]["parent_id"] == w.Channel {
			channel = thread
		} else if thread != "" || s.channels[channel]["type"] == forumChannel {
			return nil, malformed("the thread is missing, or is not of the webhook's channel")
		}
		if m := s.messages[x.PathValue("id")]; m != nil && m["channel_id"] != channel {
			return nil, unknownMessage
		}
		x.SetPathValue("channel", channel)
		return ofChannel(x)
	}
}

// postThroughWebhook checks no permission, as a webhook needs none.
func (s *Server) postThroughWebhook(x exchange) (any, *refusal) {
	body, refused := s.admitMessage(x)
	if refused != nil {
		return nil, refused
	}
	badName := !lengthIn(body.Username, 0, 80) || forbiddenName.MatchString(body.Username)
	if badName || body.Reference != nil || x.URL.Query().Get("wait") != "true" {
		return nil, malformed("bad name %q, a reply, or no wait for the message", body.Username)
	}
	return s.unlessLost(s.publish(s.newPost(x.PathValue("channel"), body, s.webhook(x.PathValue("hook")))))
}
