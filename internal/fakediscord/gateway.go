package fakediscord

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/gorilla/websocket"
)

const messageContentIntent = 1 << 15

type gateway struct {
	sockets  []*websocket.Conn
	sessions []*session
	// identified has the time of each shard's sessions.
	identified map[int][]time.Time
	intents    int
}

// session is one shard's. It goes on collecting events while it has no connection.
type session struct {
	id        string
	shard, of int
	conn      *websocket.Conn
	log       []payload
}

func (s *session) serves(guild string) bool {
	id, _ := strconv.ParseUint(guild, 10, 64)
	return int(id>>22)%s.of == s.shard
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
	s.sockets, s.faults.Silent = append(s.sockets, conn), false
	conn.WriteJSON(payload{Op: 10, Data: encode(Object{"heartbeat_interval": cmp.Or(s.faults.Heartbeat.Milliseconds(), 41250)})})
	s.mu.Unlock()
	for {
		var p payload
		err := conn.ReadJSON(&p)
		s.mu.Lock()
		code := 0
		if err == nil {
			code = s.onPayload(conn, p, "ws://"+r.Host+r.URL.Path)
		} else if i := slices.IndexFunc(s.sessions, func(session *session) bool { return session.conn == conn }); i >= 0 {
			if s.sessions[i].conn = nil; websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway) {
				s.sessions = slices.Delete(s.sessions, i, i+1)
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
	if p.Op == 1 && !s.faults.Silent {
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
		Shard   [2]int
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
		s.identify(&session{id: s.newID(), shard: hello.Shard[0], of: max(hello.Shard[1], 1), conn: conn}, address)
		s.intents = hello.Intents
	default:
		i := slices.IndexFunc(s.sessions, func(session *session) bool { return session.id == hello.Session })
		if i < 0 {
			conn.WriteJSON(payload{Op: 9, Data: encode(false)})
			break
		}
		session := s.sessions[i]
		session.conn = conn
		for _, missed := range session.log[min(hello.Seq, len(session.log)):] {
			conn.WriteJSON(missed)
		}
		s.send(session, "RESUMED", Object{})
	}
	return 0
}

func (s *Server) identify(session *session, address string) {
	if s.identified == nil {
		s.identified = map[int][]time.Time{}
	}
	buckets := max(s.faults.IdentifiesAtOnce, 1)
	for shard, times := range s.identified {
		if shard != session.shard && shard%buckets == session.shard%buckets && time.Since(times[len(times)-1]) < 5*time.Second {
			s.t.Errorf("shard %d identified within five seconds of shard %d", session.shard, shard)
		}
	}
	s.identified[session.shard], s.sessions = append(s.identified[session.shard], time.Now()), append(s.sessions, session)
	guilds := []Object{}
	for id := range s.guilds {
		if session.serves(id) {
			guilds = append(guilds, Object{"id": id, "unavailable": true})
		}
	}
	s.send(session, "READY", Object{
		"v": 10, "user": botUser(), "session_id": session.id, "resume_gateway_url": address,
		"application": Object{"id": BotID, "flags": 0}, "guilds": guilds,
	})
	for _, guild := range guilds {
		s.send(session, "GUILD_CREATE", s.guild(guild["id"].(string)))
	}
}

// AddServers makes more servers, spread over the shards, each with so many
// channels and roles. It returns the first channel of each, and must come before
// the bot connects.
func (s *Server) AddServers(n, channels int) (first []string) {
	defer s.lock()()
	for range n {
		guild := strconv.Itoa((50_000_000_000 + len(s.guilds)) << 22)
		for range channels {
			id := s.newID()
			s.channels[id] = guildChannel(id, 0, "channel-"+id[12:])
			s.channels[id]["guild_id"], s.guilds[guild] = guild, append(s.guilds[guild], s.channels[id])
		}
		first = append(first, s.guilds[guild][0]["id"].(string))
	}
	return first
}

func (s *Server) guild(id string) Object {
	channels := append([]Object{}, s.guilds[id]...)
	roles := []Object{
		{"id": id, "name": "@everyone", "permissions": strconv.Itoa(viewChannel)},
		{"id": BotRole, "name": "Omen", "permissions": "0", "managed": true, "tags": Object{"bot_id": BotID}},
	}
	for _, c := range channels {
		roles = append(roles, Object{"id": c["id"], "name": c["name"], "permissions": "0"})
	}
	if id == Guild {
		for _, c := range s.channels {
			if c["guild_id"] == Guild && c["thread_metadata"] == nil {
				channels = append(channels, c)
			}
		}
	}
	return Object{
		"id": id, "name": "Test server", "owner_id": Admin.ID, "preferred_locale": "en-US", "unavailable": false,
		"joined_at": now(), "member_count": 4, "features": []string{}, "emojis": []Object{}, "members": []Object{},
		"channels": channels, "threads": []Object{}, "roles": roles,
	}
}

func (s *Server) dispatch(event string, data Object) {
	guild, _ := data["guild_id"].(string)
	for _, session := range s.sessions {
		if session.serves(guild) {
			s.send(session, event, data)
		}
	}
}

func (s *Server) send(session *session, event string, data Object) {
	p := payload{Type: event, Seq: len(session.log) + 1, Data: encode(data)}
	if session.log = append(session.log, p); session.conn != nil && !s.faults.Silent {
		session.conn.WriteJSON(p)
	}
}

// Connected counts the sessions that have a connection.
func (s *Server) Connected() (n int) {
	defer s.lock()()
	for _, session := range s.sessions {
		if session.conn != nil {
			n++
		}
	}
	return n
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
	for _, session := range s.sessions {
		session.conn = nil
	}
	s.sockets = nil
}

// Identifies counts the sessions that the bot has started.
func (s *Server) Identifies() (n int) {
	defer s.lock()()
	for _, times := range s.identified {
		n += len(times)
	}
	return n
}
