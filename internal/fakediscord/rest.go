package fakediscord

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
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

var (
	unauthorized       = &refusal{status: http.StatusUnauthorized, Message: "401: Unauthorized"}
	missingPermissions = &refusal{status: http.StatusForbidden, Code: 50013, Message: "Missing Permissions"}
	missingAccess      = &refusal{status: http.StatusForbidden, Code: 50001, Message: "Missing Access"}
	unknownMember      = &refusal{status: http.StatusNotFound, Code: 10007, Message: "Unknown Member"}
	unknownChannel     = &refusal{status: http.StatusNotFound, Code: 10003, Message: "Unknown Channel"}
	unknownMessage     = &refusal{status: http.StatusNotFound, Code: 10008, Message: "Unknown Message"}
	unknownWebhook     = &refusal{status: http.StatusNotFound, Code: 10015, Message: "Unknown Webhook"}
	unavailable        = &refusal{status: http.StatusServiceUnavailable, Message: "Service Unavailable"}
)

// handler serves one route, under the server's lock. It returns either a result to
// encode, which is nil for no content, or a refusal.
type handler func(exchange) (any, *refusal)

// exchange is one request, with its body read.
type exchange struct {
	*http.Request
	// header belongs to the response.
	header http.Header
	body   []byte
	// files and fileTypes go by the file's name.
	files     map[string][]byte
	fileTypes map[string]string
}

func newExchange(w http.ResponseWriter, r *http.Request) (exchange, error) {
	x := exchange{Request: r, header: w.Header(), files: map[string][]byte{}, fileTypes: map[string]string{}}
	parts, err := r.MultipartReader()
	if err != nil {
		x.body, err = io.ReadAll(r.Body)
		return x, err
	}
	for {
		part, err := parts.NextPart()
		if err == io.EOF {
			return x, nil
		}
		if err != nil {
			return x, err
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return x, err
		}
		if part.FormName() == "payload_json" {
			x.body = data
		} else {
			x.files[part.FileName()] = data
			x.fileTypes[part.FileName()] = part.Header.Get("Content-Type")
		}
	}
}

var apiPrefix = regexp.MustCompile(`^/api/v\d+`)

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/socket/", s.serveSocket)
	mux.HandleFunc("/files/{name}", func(w http.ResponseWriter, r *http.Request) {
		defer s.lock()()
		w.Write(s.files[r.PathValue("name")])
	})
	api := map[string]handler{
		"GET /gateway":                                  s.gatewayAdvice,
		"GET /gateway/bot":                              s.gatewayAdvice,
		"GET /users/@me":                                func(exchange) (any, *refusal) { return botUser(), nil },
		"GET /oauth2/applications/@me":                  s.application,
		"PUT /applications/{app}/commands":              s.putCommands,
		"GET /channels/{channel}":                       func(x exchange) (any, *refusal) { return s.channels[x.PathValue("channel")], nil },
		"POST /channels/{channel}/typing":               s.showTyping,
		"POST /channels/{channel}/messages":             s.createMessage,
		"PATCH /channels/{channel}/messages/{id}":       s.editMessage,
		"DELETE /channels/{channel}/messages/{id}":      s.deleteMessage,
		"POST /interactions/{id}/{token}/callback":      s.callback,
		"GET /channels/{channel}/messages":              s.listMessages,
		"GET /channels/{channel}/messages/{id}":         s.getMessage,
		"GET /guilds/{guild}/members/{user}":            s.getMember,
		"GET /channels/{channel}/webhooks":              s.listWebhooks,
		"POST /channels/{channel}/webhooks":             s.createWebhook,
		"PATCH /webhooks/{hook}":                        s.changeWebhook,
		"POST /webhooks/{hook}/{token}":                 s.throughWebhook(s.followUp, s.postThroughWebhook),
		"PATCH /webhooks/{hook}/{token}/messages/{id}":  s.throughWebhook(s.editResponse, s.editMessage),
		"DELETE /webhooks/{hook}/{token}/messages/{id}": s.throughWebhook(s.deleteMessage, s.deleteMessage),
	}
	api["PUT /channels/{channel}/messages/{id}/reactions/{emoji}/@me"] = s.putReaction
	api["DELETE /channels/{channel}/messages/{id}/reactions/{emoji}/@me"] = s.deleteReaction
	for route, handle := range api {
		method, path, _ := strings.Cut(route, " ")
		mux.HandleFunc(method+" /api/{version}"+path, s.overHTTP(handle))
	}
	return mux
}

func (s *Server) overHTTP(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x, err := newExchange(w, r)
		if err != nil {
			return // The sender was killed in the middle of its request.
		}
		answer, status := s.serve(x, handle)
		if answer != nil {
			w.Header().Set("Content-Type", "application/json")
		}
		w.WriteHeader(status)
		w.Write(answer)
	}
}

// serve records a request and answers it. A malformed request fails the test.
func (s *Server) serve(x exchange, handle handler) (answer []byte, status int) {
	defer s.lock()()
	path := apiPrefix.ReplaceAllString(x.URL.Path, "")
	s.requests = append(s.requests, Request{x.Method, path, x.body})
	var result any
	refused := s.admit(x, path)
	if refused == nil {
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

// admit makes the checks that come before every route's handler.
func (s *Server) admit(x exchange, path string) *refusal {
	needsBotToken := path != "/gateway" && x.PathValue("token") == ""
	channel := x.PathValue("channel")
	switch {
	case needsBotToken && x.Header.Get("Authorization") != "Bot "+Token:
		return unauthorized
	case channel != "" && s.channels[channel] == nil:
		return unknownChannel
	case channel != "" && s.faults.Down:
		return unavailable
	case channel != "" && !s.may(channel, ViewChannel):
		return missingAccess
	}
	return s.limitGlobally(x)
}

func (s *Server) gatewayAdvice(x exchange) (any, *refusal) {
	return Object{
		"url":    "ws://" + x.Host + "/socket/",
		"shards": max(s.faults.Shards, 1),
		"session_start_limit": Object{
			"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": max(s.faults.IdentifiesAtOnce, 1),
		},
	}, nil
}

func (s *Server) application(exchange) (any, *refusal) {
	flags := messageContentFlag
	if s.faults.NoIntent {
		flags = 0
	}
	return Object{"id": BotID, "name": "Omen", "flags": flags, "bot_public": true}, nil
}

func (s *Server) putCommands(x exchange) (any, *refusal) {
	var commands []slashCommand
	if err := json.Unmarshal(x.body, &commands); err != nil {
		return nil, malformed("%v", err)
	}
	if refused := checkCommandList(commands); refused != nil {
		return nil, refused
	}
	s.commands = x.body
	var registered []Object
	json.Unmarshal(x.body, &registered)
	for _, c := range registered {
		c["id"] = s.newID()
		c["application_id"] = BotID
		c["version"] = s.newID()
		if c["type"] == nil {
			c["type"] = chatInputCommand
		}
	}
	return registered, nil
}
