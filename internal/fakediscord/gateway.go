package fakediscord

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

type gateway struct {
	sockets  []*websocket.Conn
	sessions []*session
	// identified has, for each shard, the times at which its sessions began.
	identified map[int][]time.Time
	// intents are those of the newest session.
	intents int
}

// session is one shard's gateway session. It goes on collecting events while it has
// no connection, so that it can be resumed.
type session struct {
	id                string
	shard, shardCount int
	conn              *websocket.Conn
	log               []payload
}

func (s *session) serves(guild string) bool {
	id, _ := strconv.ParseUint(guild, 10, 64)
	return int(id>>22)%s.shardCount == s.shard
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

// serveSocket runs one gateway connection.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	s.onConnect(conn)
	for {
		var p payload
		if err := conn.ReadJSON(&p); err != nil {
			s.onDisconnect(conn, err)
			return
		}
		if refused := s.receive(conn, p, "ws://"+r.Host+r.URL.Path); refused {
			return
		}
	}
}

func (s *Server) onConnect(conn *websocket.Conn) {
	defer s.lock()()
	s.sockets = append(s.sockets, conn)
	s.faults.Silent = false
	interval := cmp.Or(s.faults.Heartbeat.Milliseconds(), 41250)
	conn.WriteJSON(payload{Op: opHello, Data: encode(Object{"heartbeat_interval": interval})})
}

// onDisconnect ends the connection's session after a clean close, and otherwise
// leaves the session to be resumed.
func (s *Server) onDisconnect(conn *websocket.Conn, cause error) {
	defer s.lock()()
	i := slices.IndexFunc(s.sessions, func(session *session) bool { return session.conn == conn })
	if i < 0 {
		return
	}
	s.sessions[i].conn = nil
	if websocket.IsCloseError(cause, websocket.CloseNormalClosure, websocket.CloseGoingAway) {
		s.sessions = slices.Delete(s.sessions, i, i+1)
	}
}

// receive handles a payload, and reports whether the socket must close.
func (s *Server) receive(conn *websocket.Conn, p payload, address string) (refused bool) {
	defer s.lock()()
	switch p.Op {
	case opHeartbeat:
		if !s.faults.Silent {
			conn.WriteJSON(payload{Op: opHeartbeatAck})
		}
	case opIdentify, opResume:
		if code := s.logIn(conn, p, address); code != 0 {
			conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, "refused"))
			return true
		}
	}
	return false
}

// logIn starts or resumes a session. It returns the code with which to close the
// socket, or zero.
func (s *Server) logIn(conn *websocket.Conn, p payload, address string) (closeCode int) {
	var login struct {
		Token   string
		Intents int
		Session string `json:"session_id"`
		Seq     int
		Shard   [2]int
	}
	if err := json.Unmarshal(p.Data, &login); err != nil {
		return closeDecodeError
	}
	switch {
	case login.Token != Token && login.Token != "Bot "+Token:
		return closeBadToken
	case s.faults.NoIntent && login.Intents&messageContentIntent != 0:
		return closeIntentRefused
	case s.faults.ReconnectEarly:
		s.faults.ReconnectEarly = false
		conn.WriteJSON(payload{Op: opReconnect})
	case p.Op == opIdentify:
		s.identify(&session{id: s.newID(), shard: login.Shard[0], shardCount: max(login.Shard[1], 1), conn: conn}, address)
		s.intents = login.Intents
	default:
		s.resume(conn, login.Session, login.Seq)
	}
	return 0
}

// resume replays the events after the last that the bot received.
func (s *Server) resume(conn *websocket.Conn, id string, lastSeq int) {
	i := slices.IndexFunc(s.sessions, func(session *session) bool { return session.id == id })
	if i < 0 {
		conn.WriteJSON(payload{Op: opInvalidSession, Data: encode(false)})
		return
	}
	session := s.sessions[i]
	session.conn = conn
	for _, missed := range session.log[min(lastSeq, len(session.log)):] {
		conn.WriteJSON(missed)
	}
	s.send(session, "RESUMED", Object{})
}

func (s *Server) identify(session *session, address string) {
	if s.identified == nil {
		s.identified = map[int][]time.Time{}
	}
	buckets := max(s.faults.IdentifiesAtOnce, 1)
	for shard, times := range s.identified {
		sharesBucket := shard != session.shard && shard%buckets == session.shard%buckets
		if sharesBucket && time.Since(times[len(times)-1]) < 5*time.Second {
			s.t.Errorf("shard %d identified within five seconds of shard %d", session.shard, shard)
		}
	}
	s.identified[session.shard] = append(s.identified[session.shard], time.Now())
	s.sessions = append(s.sessions, session)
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

// AddServers makes n more servers, spread over the shards. Each has the given
// number of channels, and as many roles. It returns the first channel of each
// server, and must be called before the bot connects.
func (s *Server) AddServers(n, channels int) (first []string) {
	defer s.lock()()
	for range n {
		guild := strconv.Itoa((50_000_000_000 + len(s.guilds)) << 22)
		for range channels {
			id := s.newID()
			channel := guildChannel(id, textChannel, "channel-"+id[12:])
			channel["guild_id"] = guild
			s.channels[id] = channel
			s.guilds[guild] = append(s.guilds[guild], channel)
		}
		first = append(first, s.guilds[guild][0]["id"].(string))
	}
	return first
}

func (s *Server) guild(id string) Object {
	channels := append([]Object{}, s.guilds[id]...)
	roles := []Object{
		{"id": id, "name": "@everyone", "permissions": strconv.Itoa(ViewChannel)},
		{"id": Regulars, "name": "Regulars", "permissions": "0"},
		s.botRole(),
	}
	for _, c := range channels {
		roles = append(roles, Object{"id": c["id"], "name": c["name"], "permissions": "0"})
	}
	threads := []Object{}
	locale := "en-US" // Only a Community can have another.
	features := []string{}
	if id == Guild {
		for _, c := range s.channels {
			switch {
			case c["guild_id"] != Guild || s.threadIs(c["id"].(string), "archived"):
			case c["thread_metadata"] == nil:
				channels = append(channels, c)
			default:
				threads = append(threads, c)
			}
		}
		if s.communityLocale != "" {
			locale = s.communityLocale
			features = append(features, "COMMUNITY")
		}
	}
	return Object{
		"id": id, "name": "Test server", "owner_id": Admin.ID, "preferred_locale": locale, "unavailable": false,
		"joined_at": now(), "member_count": 4, "features": features, "emojis": s.emojiOf(id), "members": []Object{s.botMember()},
		"channels": channels, "threads": threads, "roles": roles,
	}
}

// MakeCommunity turns the default server into a Community with a language.
func (s *Server) MakeCommunity(locale string) {
	defer s.lock()()
	s.communityLocale = locale
	guild := s.guild(Guild)
	delete(guild, "channels")
	delete(guild, "threads")
	delete(guild, "members")
	s.dispatch("GUILD_UPDATE", guild)
}

func (s *Server) dispatch(event string, data Object) {
	channel, _ := data["channel_id"].(string)
	if strings.HasPrefix(event, "MESSAGE_") && !s.may(channel, ViewChannel) {
		return
	}
	guild, _ := data["guild_id"].(string)
	for _, session := range s.sessions {
		if session.serves(guild) && s.isSubscribed(event, guild) {
			s.send(session, event, data)
		}
	}
}

func (s *Server) send(session *session, event string, data Object) {
	p := payload{Type: event, Seq: len(session.log) + 1, Data: encode(data)}
	session.log = append(session.log, p)
	if session.conn != nil && !s.faults.Silent {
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

// Drop cuts the gateway's sockets without a close frame, so the sessions may resume.
func (s *Server) Drop() {
	defer s.lock()()
	s.drop()
}

// EndSessions cuts the sockets and forgets the sessions. The bot must start new ones, and
// never gets the events of the time between.
func (s *Server) EndSessions() {
	defer s.lock()()
	s.drop()
	s.sessions = nil
}

func (s *Server) drop() {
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
