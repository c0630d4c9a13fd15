package fakediscord

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// refusal is an error as Discord words it.
type refusal struct {
	status     int
	Code       int     `json:"code"`
	Message    string  `json:"message"`
	RetryAfter float64 `json:"retry_after,omitempty"`
}

const invalidFormBody = 50035

func malformed(format string, args ...any) *refusal {
	return &refusal{status: http.StatusBadRequest, Code: invalidFormBody, Message: fmt.Sprintf(format, args...)}
}

// exchange is one request, handled under the server's lock.
type exchange struct {
	*http.Request
	header http.Header
	body   []byte
	files  map[string][]byte
}

func newExchange(w http.ResponseWriter, r *http.Request) (exchange, error) {
	x := exchange{Request: r, header: w.Header(), files: map[string][]byte{}}
	parts, err := r.MultipartReader()
	if err != nil {
		x.body, err = io.ReadAll(r.Body)
		return x, err
	}
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		if data, _ := io.ReadAll(part); part.FormName() == "payload_json" {
			x.body = data
		} else {
			x.files[part.FileName()] = data
		}
	}
	return x, nil
}

var apiPrefix = regexp.MustCompile(`^/api/v\d+`)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/socket/", s.socket)
	mux.HandleFunc("/files/{name}", func(w http.ResponseWriter, r *http.Request) {
		defer s.lock()()
		w.Write(s.files[r.PathValue("name")])
	})
	gateway := func(x exchange) (any, *refusal) {
		return Object{
			"url": "ws://" + x.Host + "/socket/", "shards": max(s.faults.Shards, 1),
			"session_start_limit": Object{"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": max(s.faults.IdentifiesAtOnce, 1)},
		}, nil
	}
	for pattern, handle := range map[string]func(exchange) (any, *refusal){
		"GET /gateway":                                  gateway,
		"GET /gateway/bot":                              gateway,
		"GET /users/@me":                                func(exchange) (any, *refusal) { return botUser(), nil },
		"GET /oauth2/applications/@me":                  s.application,
		"PUT /applications/{app}/commands":              s.putCommands,
		"GET /channels/{channel}":                       func(x exchange) (any, *refusal) { return s.channels[x.PathValue("channel")], nil },
		"POST /channels/{channel}/typing":               func(exchange) (any, *refusal) { return nil, nil },
		"POST /channels/{channel}/messages":             s.createMessage,
		"PATCH /channels/{channel}/messages/{id}":       s.editMessage,
		"DELETE /channels/{channel}/messages/{id}":      s.deleteMessage,
		"POST /interactions/{id}/{token}/callback":      s.callback,
		"GET /channels/{channel}/messages":              s.listMessages,
		"GET /channels/{channel}/webhooks":              s.listWebhooks,
		"POST /channels/{channel}/webhooks":             s.createWebhook,
		"PATCH /webhooks/{hook}":                        s.changeWebhook,
		"POST /webhooks/{hook}/{token}":                 s.throughWebhook(s.followUp, s.execute),
		"PATCH /webhooks/{hook}/{token}/messages/{id}":  s.throughWebhook(s.editResponse, s.editMessage),
		"DELETE /webhooks/{hook}/{token}/messages/{id}": s.throughWebhook(s.deleteMessage, s.deleteMessage),
	} {
		mux.HandleFunc(strings.Replace(pattern, " ", " /api/{version}", 1), func(w http.ResponseWriter, r *http.Request) {
			x, err := newExchange(w, r)
			if err != nil { // its sender was killed
				return
			}
			answer, status := s.serve(x, handle)
			if answer != nil {
				w.Header().Set("Content-Type", "application/json")
			}
			w.WriteHeader(status)
			w.Write(answer)
		})
	}
	return mux
}

func (s *Server) serve(x exchange, handle func(exchange) (any, *refusal)) (answer []byte, status int) {
	defer s.lock()()
	path := apiPrefix.ReplaceAllString(x.URL.Path, "")
	s.requests = append(s.requests, Request{x.Method, path, x.body})
	var result any
	var refused *refusal
	if channel := x.PathValue("channel"); path != "/gateway" && x.PathValue("token") == "" && x.Header.Get("Authorization") != "Bot "+Token {
		refused = &refusal{status: http.StatusUnauthorized, Message: "401: Unauthorized"}
	} else if channel != "" && s.channels[channel] == nil {
		refused = &refusal{status: http.StatusNotFound, Code: 10003, Message: "Unknown Channel"}
	} else if channel != "" && s.faults.Down {
		refused = &refusal{status: http.StatusServiceUnavailable, Message: "Service Unavailable"}
	} else if refused = s.limitGlobally(x); refused == nil {
		result, refused = handle(x)
	}
	switch {
	case refused != nil:
		if refused.Code == invalidFormBody {
			s.t.Errorf("the Discord stand-in refused %s %s: %s", x.Method, path, refused.Message)
		}
		s.refusals = append(s.refusals, fmt.Sprint(refused.status, " ", path))
		return encode(refused), refused.status
	case result == nil:
		return nil, http.StatusNoContent
	}
	return encode(result), http.StatusOK
}

func (s *Server) application(exchange) (any, *refusal) {
	flags := 1 << 19
	if s.faults.NoIntent {
		flags = 0
	}
	return Object{"id": BotID, "name": "Omen", "flags": flags, "bot_public": true}, nil
}

// window counts a route's requests until it resets.
type window struct {
	used  int
	reset time.Time
}

// count returns how many requests are left in a window, and the seconds until it resets.
func (s *Server) count(key string, most int, span time.Duration) (left int, after float64) {
	if w := s.windows[key]; w == nil || time.Now().After(w.reset) {
		s.windows[key] = &window{reset: time.Now().Add(span)}
	}
	w := s.windows[key]
	w.used++
	return most - w.used, time.Until(w.reset).Seconds() + 0.001
}

func tooMany(after float64) *refusal {
	return &refusal{status: http.StatusTooManyRequests, Message: "You are being rate limited.", RetryAfter: after}
}

func (s *Server) limitGlobally(x exchange) *refusal {
	if !s.faults.RateLimits || s.uses[x.PathValue("token")] != nil {
		return nil
	}
	if left, after := s.count("global", 50, time.Second); left < 0 {
		x.header.Set("X-RateLimit-Global", "true")
		return tooMany(after)
	}
	return nil
}

func (s *Server) limit(x exchange) *refusal {
	if !s.faults.RateLimits {
		return nil
	}
	key, span := x.Method+x.PathValue("channel"), 5*time.Second
	if hook := x.PathValue("hook"); hook != "" {
		key, span = hook, 2*time.Second
	}
	left, after := s.count(key, 5, span)
	x.header.Set("X-RateLimit-Limit", "5")
	x.header.Set("X-RateLimit-Remaining", strconv.Itoa(max(left, 0)))
	x.header.Set("X-RateLimit-Reset-After", fmt.Sprintf("%.3f", after))
	if left < 0 {
		return tooMany(after)
	}
	return nil
}

func (s *Server) createMessage(x exchange) (any, *refusal) {
	body, refused := s.readMessage(x.body)
	if refused == nil {
		refused = s.limit(x)
	}
	channel := x.PathValue("channel")
	switch {
	case refused != nil:
		return nil, refused
	case s.faults.NoSending:
		return nil, missingPermissions
	case body.Reference != nil && s.faults.NoHistory:
		return nil, &refusal{status: http.StatusBadRequest, Code: 160002, Message: "Cannot reply without permission to read message history"}
	case body.Reference != nil && s.messages[body.Reference.ID] == nil && (body.Reference.MustExist == nil || *body.Reference.MustExist):
		return nil, malformed("the message replied to is unknown")
	}
	if i := slices.IndexFunc(s.posts, func(p *Post) bool { return p.nonce == body.Nonce }); body.EnforceNonce && i >= 0 {
		return s.messages[s.posts[i].ID], nil
	}
	return s.unlessLost(s.post(channel, body, nil))
}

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
		p.Speaker, content = match[1], content[len(match[0]):]
	}
	p.Versions, p.Time = append(slices.Clone(p.Versions), content), time.Now()
}

func (s *Server) post(channel string, body messageBody, hook *Webhook) Object {
	m := s.newMessage(botUser(), channel, body.Content)
	post := &Post{ID: m["id"].(string), Channel: channel, AvatarURL: body.AvatarURL, nonce: body.Nonce}
	if hook != nil {
		post.Webhook, post.Speaker = hook.ID, cmp.Or(body.Username, hook.Name)
		m["webhook_id"], m["application_id"], m["author"] = hook.ID, BotID, Object{"id": hook.ID, "username": post.Speaker, "bot": true}
	}
	if post.revise(body.Content); body.Reference != nil {
		post.ReplyTo = body.Reference.ID
	}
	s.posts = append(s.posts, post)
	s.dispatch("MESSAGE_CREATE", m)
	return m
}

// listMessages gives only the bot's, newest first.
func (s *Server) listMessages(x exchange) (any, *refusal) {
	found := []Object{}
	for _, p := range slices.Backward(s.posts) {
		if p.Channel == x.PathValue("channel") && !p.Deleted && p.ID > x.FormValue("after") && !s.faults.NoHistory {
			found = append(found, s.messages[p.ID])
		}
	}
	return found, nil
}

var unknownMessage = &refusal{status: http.StatusNotFound, Code: 10008, Message: "Unknown Message"}

func (s *Server) editMessage(x exchange) (any, *refusal) {
	body, refused := s.readMessage(x.body)
	if refused == nil {
		refused = s.limit(x)
	}
	i := slices.IndexFunc(s.posts, func(p *Post) bool { return p.ID == x.PathValue("id") && !p.Deleted && p.Webhook == x.PathValue("hook") })
	if refused != nil {
		return nil, refused
	} else if i < 0 {
		return nil, unknownMessage
	}
	post, m := s.posts[i], s.messages[x.PathValue("id")]
	post.revise(body.Content)
	m["content"], m["edited_timestamp"] = body.Content, now()
	s.dispatch("MESSAGE_UPDATE", m)
	return m, nil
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

// responseTypes lists how each kind of interaction may be answered.
var responseTypes = map[int][]int{2: {4, 5, 9}, 3: {4, 5, 6, 7, 9}, 4: {8}, 5: {4, 5, 6, 7}}

func (s *Server) callback(x exchange) (any, *refusal) {
	var body struct {
		Type int
		Data json.RawMessage
	}
	u := s.uses[x.PathValue("token")]
	switch err := json.Unmarshal(x.body, &body); {
	case u == nil || time.Since(u.began) > 3*time.Second:
		return nil, &refusal{status: http.StatusNotFound, Code: 10062, Message: "Unknown interaction"}
	case u.answered:
		return nil, &refusal{status: http.StatusBadRequest, Code: 40060, Message: "Interaction has already been acknowledged."}
	case err != nil || !slices.Contains(responseTypes[u.kind], body.Type) || (body.Type == 6 || body.Type == 7) && !u.fromMessage:
		return nil, malformed("interaction type %d cannot have response type %d", u.kind, body.Type)
	}
	u.answered = true
	if body.Type == 5 || body.Type == 6 {
		return nil, nil
	}
	return nil, s.respond(u, body.Type, body.Data, x.files)
}

func (s *Server) respond(u *use, kind int, data []byte, files map[string][]byte) *refusal {
	response := &Response{Type: kind, Files: files, fromMessage: u.fromMessage}
	if err := json.Unmarshal(data, response); err != nil {
		return malformed("%v", err)
	}
	if kind != 8 && kind != 9 {
		if _, refused := s.readMessage(data); refused != nil {
			return refused
		}
	}
	if refused := checkResponse(*response); refused != nil {
		return refused
	}
	u.response = response
	return nil
}

var unknownWebhook = &refusal{status: http.StatusNotFound, Code: 10015, Message: "Unknown Webhook"}

func (s *Server) editResponse(x exchange) (any, *refusal) {
	u := s.uses[x.PathValue("token")]
	if u == nil || !u.answered {
		return nil, unknownWebhook
	}
	return Object{"id": s.newID()}, s.respond(u, 5, x.body, x.files)
}

func (s *Server) followUp(x exchange) (any, *refusal) {
	u := s.uses[x.PathValue("token")]
	if u == nil || !u.answered {
		return nil, unknownWebhook
	}
	body, refused := s.readMessage(x.body)
	if refused != nil {
		return nil, refused
	}
	return s.post(u.channel, body, nil), nil
}

func (s *Server) putCommands(x exchange) (any, *refusal) {
	var commands []slashCommand
	if err := json.Unmarshal(x.body, &commands); err != nil {
		return nil, malformed("%v", err)
	}
	if refused := checkCommands(commands); refused != nil {
		return nil, refused
	}
	s.commands = x.body
	var registered []Object
	json.Unmarshal(x.body, &registered)
	for _, c := range registered {
		c["id"], c["application_id"], c["version"], c["type"] = s.newID(), BotID, s.newID(), 1
	}
	return registered, nil
}
