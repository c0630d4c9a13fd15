package fakediscord

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"time"
)

// This file serves the bot's requests to post, edit and delete messages.

// admitMessage checks a message that is being posted or edited, and counts it
// against its route's rate limit.
func (s *Server) admitMessage(x exchange) (messageBody, *refusal) {
	body, refused := s.readPost(x.body, x.Method == http.MethodPost)
	if refused == nil && x.Method == http.MethodPost {
		body.file, refused = s.readFile(x, body)
	}
	if refused != nil {
		return body, refused
	}
	return body, s.limitRoute(x)
}

func (s *Server) createMessage(x exchange) (any, *refusal) {
	body, refused := s.admitMessage(x)
	if refused != nil {
		return nil, refused
	}
	channel := x.PathValue("channel")
	if s.faults.NoSending || !s.maySend(channel) {
		return nil, missingPermissions
	}
	if reference := body.Reference; reference != nil {
		if !s.mayReadHistory(channel) {
			return nil, &refusal{status: http.StatusBadRequest, Code: 160002, Message: "Cannot reply without permission to read message history"}
		}
		mustExist := reference.MustExist == nil || *reference.MustExist
		if mustExist && s.messages[reference.ID] == nil {
			return nil, malformed("the message replied to is unknown")
		}
	}
	if i := slices.IndexFunc(s.posts, func(p *Post) bool { return p.nonce == body.Nonce }); body.EnforceNonce && i >= 0 {
		return s.messages[s.posts[i].ID], nil
	}
	return s.unlessLost(s.publish(s.newPost(channel, body, nil)))
}

// unlessLost returns a new message, or the 502 that Faults.LoseAnswers calls for.
func (s *Server) unlessLost(m Object) (any, *refusal) {
	if s.faults.LoseAnswers > 0 {
		s.faults.LoseAnswers--
		return nil, &refusal{status: http.StatusBadGateway, Message: "Bad Gateway"}
	}
	return m, nil
}

var heading = regexp.MustCompile(`^\*\*(.+)\*\*\n`)

func (p *Post) revise(content string) {
	if match := heading.FindStringSubmatch(content); match != nil && p.Webhook == "" {
		p.Speaker = match[1]
		content = content[len(match[0]):]
	}
	p.Versions = append(slices.Clone(p.Versions), content)
	p.Time = time.Now()
}

func (s *Server) newPost(channel string, body messageBody, hook *Webhook) Object {
	m := s.newMessage(botUser(), channel, body.Content)
	post := &Post{ID: m["id"].(string), Channel: channel, AvatarURL: body.AvatarURL, nonce: body.Nonce}
	if hook != nil {
		post.Webhook = hook.ID
		post.Speaker = cmp.Or(body.Username, hook.Name)
		m["webhook_id"] = hook.ID
		m["application_id"] = BotID
		m["author"] = Object{"id": hook.ID, "username": post.Speaker, "bot": true}
	}
	if s.pingsItsAsker(body) {
		post.Pinged = body.Mentions.Users[0]
	}
	body.file.attachTo(post, m)
	if post.File != nil && hook == nil && body.Content != "" {
		body.Content += "\n" // The heading is all the text that such a post has.
	}
	post.revise(body.Content)
	post.Buttons = Response{Components: body.Components}.Controls()
	if body.Reference != nil {
		post.ReplyTo = body.Reference.ID
		m["type"] = replyMessage
		m["message_reference"] = Object{"message_id": post.ReplyTo, "channel_id": channel}
	}
	s.posts = append(s.posts, post)
	return m
}

func (s *Server) publish(m Object) Object {
	s.keep(m)
	s.dispatch("MESSAGE_CREATE", m)
	return m
}

func (s *Server) showTyping(x exchange) (any, *refusal) {
	if !s.maySend(x.PathValue("channel")) {
		return nil, missingPermissions
	}
	return nil, nil
}

func (s *Server) editMessage(x exchange) (any, *refusal) {
	x.body = s.withContentKept(x.body, x.PathValue("id"))
	body, refused := s.admitMessage(x)
	if refused != nil {
		return nil, refused
	}
	id := x.PathValue("id")
	i := slices.IndexFunc(s.posts, func(p *Post) bool { return p.ID == id && !p.Deleted && p.Webhook == x.PathValue("hook") })
	if i < 0 {
		return nil, unknownMessage
	}
	if s.posts[i].File != nil {
		return nil, malformed("the bot edited a post with a file, which for a voice message Discord refuses")
	}
	s.posts[i].revise(body.Content)
	if body.Components != nil {
		s.posts[i].Buttons = Response{Components: body.Components}.Controls()
	}
	return s.edit(id, body.Content), nil
}

// withContentKept gives an edit that has no content the message's own, as Discord leaves that alone.
func (s *Server) withContentKept(edit []byte, id string) []byte {
	var fields Object
	if json.Unmarshal(edit, &fields) != nil || fields == nil || fields["content"] != nil {
		return edit
	}
	fields["content"] = cmp.Or[any](s.messages[id]["content"], "(gone)")
	return encode(fields)
}

func (s *Server) deleteMessage(x exchange) (any, *refusal) {
	m := s.messages[x.PathValue("id")]
	if m == nil {
		return nil, unknownMessage
	}
	if hook, _ := m["webhook_id"].(string); hook != x.PathValue("hook") {
		return nil, missingPermissions
	}
	s.remove(x.PathValue("id"))
	return nil, nil
}
