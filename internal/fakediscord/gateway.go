package fakediscord

import (
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/gorilla/websocket"
)

const messageContentIntent = 1 << 15

// gateway is the bot's one session.
type gateway struct {
	// conn is set from READY or RESUMED on.
	conn       *websocket.Conn
	sockets    []*websocket.Conn
	session    string
	intents    int
	log        []payload // the session's events, for a resume
	identifies int
}

type payload struct {
	Op   int             `json:"op"`
	Type string          `json:"t,omitempty"`
	Seq  int             `json:"s,omitempty"`
	Data json.RawMessage `json:"d"`
}

func encode(v any) json.RawMessage {
	data, _ := json.Marshal(v)
	return data
}

func (s *Server) socket(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	s.mu.Lock()
	s.sockets = append(s.sockets, conn)
	conn.WriteJSON(payload{Op: 10, Data: encode(Object{"heartbeat_interval": 41250})})
	s.mu.Unlock()
	for {
		var p payload
		err := conn.ReadJSON(&p)
		s.mu.Lock()
		code := 0
		if err == nil {
			code = s.onPayload(conn, p, "ws://"+r.Host+r.URL.Path)
		} else if s.conn == conn {
			if s.conn = nil; websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway) {
				s.session = ""
			}
		}
		if code != 0 {
			conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, "refused"))
		}
		s.mu.Unlock()
		if err != nil || code != 0 {
			return
		}
	}
}

// onPayload returns the code with which to close the socket, if any.
func (s *Server) onPayload(conn *websocket.Conn, p payload, address string) int {
	if p.Op == 1 {
		conn.WriteJSON(payload{Op: 11})
		return 0
	}
	if p.Op != 2 && p.Op != 6 {
		return 0
	}
	var hello struct {
		Token   string
		Intents int
		Session string `json:"session_id"`
		Seq     int
	}
	switch err := json.Unmarshal(p.Data, &hello); {
	case err != nil:
		return 4002
	case hello.Token != Token && hello.Token != "Bot "+Token:
		return 4004
	case s.faults.NoIntent && hello.Intents&messageContentIntent != 0:
		return 4014
	case s.faults.ReconnectEarly:
		s.faults.ReconnectEarly = false
		conn.WriteJSON(payload{Op: 7})
	case p.Op == 2:
		s.identifies++
		s.conn, s.session, s.intents, s.log = conn, s.newID(), hello.Intents, nil
		s.dispatch("READY", Object{
			"v": 10, "user": botUser(), "session_id": s.session, "resume_gateway_url": address,
			"application": Object{"id": BotID, "flags": 0}, "guilds": []Object{{"id": Guild, "unavailable": true}},
		})
		s.dispatch("GUILD_CREATE", s.guild())
	case hello.Session != s.session || s.session == "":
		conn.WriteJSON(payload{Op: 9, Data: encode(false)})
	default:
		s.conn = conn
		for _, missed := range s.log[min(hello.Seq, len(s.log)):] {
			conn.WriteJSON(missed)
		}
		s.dispatch("RESUMED", Object{})
	}
	return 0
}

func (s *Server) guild() Object {
	channels := []Object{}
	for _, c := range s.channels {
		if c["guild_id"] != nil && c["thread_metadata"] == nil {
			channels = append(channels, c)
		}
	}
	return Object{
		"id": Guild, "name": "Test server", "owner_id": Admin.ID, "preferred_locale": "en-US", "unavailable": false,
		"joined_at": now(), "member_count": 4, "features": []string{}, "emojis": []Object{}, "members": []Object{},
		"channels": channels, "threads": []Object{},
		"roles": []Object{
			{"id": Guild, "name": "@everyone", "permissions": strconv.Itoa(viewChannel)},
			{"id": BotRole, "name": "Omen", "permissions": "0", "managed": true, "tags": Object{"bot_id": BotID}},
		},
	}
}

func (s *Server) dispatch(event string, data Object) {
	p := payload{Type: event, Seq: len(s.log) + 1, Data: encode(data)}
	if s.log = append(s.log, p); s.conn != nil {
		s.conn.WriteJSON(p)
	}
}

// Dispatch sends any event.
func (s *Server) Dispatch(event string, data Object) {
	defer s.lock()()
	s.dispatch(event, data)
}

// Drop cuts the gateway's sockets without a word. The session may resume.
func (s *Server) Drop() {
	defer s.lock()()
	for _, conn := range s.sockets {
		conn.Close()
	}
	s.conn, s.sockets = nil, nil
}

// Identifies counts the sessions that the bot has started.
func (s *Server) Identifies() int {
	defer s.lock()()
	return s.identifies
}
