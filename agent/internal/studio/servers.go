package studio

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"omen/agent/internal/chat"
	"omen/agent/internal/limit"
	"omen/agent/internal/manage"
	"omen/agent/persona"
	"omen/store"
)

// servers shows and changes what is kept of each server. A DM is no server here.
type servers struct {
	store      store.Store
	states     *chat.States
	ledger     *limit.Ledger
	gauges     limit.Gauges
	settings   manage.Settings
	forgetting manage.Forgetting
	history    manage.History
	backUp     func(context.Context) (string, error)
	backup     *job[string]
}

func (h servers) routes(s *site) {
	s.handle("GET /servers", h.list)
	s.handle("POST /backup", h.startBackup)
	s.handle("GET /servers/{server}", h.inServer(h.show))
	s.handle("POST /servers/{server}", h.inServer(h.change))
	s.handle("POST /servers/{server}/forget", h.inServer(h.forgetMember))
	s.handle("GET /servers/{server}/export", h.inServer(h.export))
}

type serversPage struct {
	Servers []serverRow
	Pager   pager
	Usage   limit.Report
	Backup  jobState[string]
}

type serverRow struct {
	ID      string
	HasLeft bool
	Tokens  int64
}

func (h servers) list(v *visit) error {
	all, err := h.store.Servers(v.Context())
	if err != nil {
		return err
	}
	shown := serversPage{Backup: h.backup.current()}
	if shown.Usage, err = h.ledger.Report(v.Context(), store.Place{}.ServerKey()); err != nil {
		return err
	}
	var ids []string
	ids, shown.Pager = pageOf(v, slices.DeleteFunc(slices.Sorted(maps.Keys(all)), store.IsDM))
	for _, id := range ids {
		usage, err := h.ledger.Report(v.Context(), id)
		if err != nil {
			return err
		}
		shown.Servers = append(shown.Servers, serverRow{ID: id, HasLeft: !all[id].Left.IsZero(), Tokens: usage.Here.Tokens})
	}
	return v.show(shown)
}

func (h servers) startBackup(v *visit) error {
	h.backup.start(h.backUp)
	return v.goTo("/servers")
}

// inServer hands a handler the state of a channel that has no settings of its own.
func (h servers) inServer(serve func(*visit, chat.State) error) func(*visit) error {
	return func(v *visit) error {
		id := v.PathValue("server")
		all, err := h.store.Servers(v.Context())
		if err != nil {
			return err
		}
		server, isKnown := all[id]
		if !isKnown || store.IsDM(id) {
			return errNotFound
		}
		s, err := h.states.Given(v.Context(), store.Situation{Session: store.Session{Place: store.Place{Server: id}}, Server: server})
		if err != nil {
			return err
		}
		s.Cast = s.Cast.Whole()
		return serve(v, s)
	}
}

type serverPage struct {
	ID       string
	Settings []setting
	Zone     string
	Zones    []string
	Usage    limit.Report
	Gauges   []limit.Gauge
	Blocked  int
	Own      []*persona.Persona
	Channels []channelRow
	Pager    pager
}

type channelRow struct {
	store.Session
	Speaker *persona.Persona
}

func (h servers) show(v *visit, s chat.State) (err error) {
	shown := serverPage{ID: s.Session.Server, Zone: s.Server.Timezone, Zones: chat.CommonZones, Blocked: len(s.Server.Blocked)}
	shown.Settings = []setting{
		personaSetting(s.Cast, v.lang).at(chat.PersonaOf(s.Cast.Set, s.Session, s.Server).ID),
		replySetting.at(s.ReplyMode()),
		memorySetting.at(s.MemoryReach()),
		lockSetting.at(strconv.FormatBool(s.IsLocked())),
		languageSetting.at(s.Server.Lang),
	}
	shown.Own = slices.DeleteFunc(slices.Clone(s.Cast.Personas), func(p *persona.Persona) bool { return !p.Own })
	if shown.Usage, err = h.ledger.Report(v.Context(), shown.ID); err != nil {
		return err
	}
	if shown.Gauges, err = h.gauges.Read(v.Context(), s.Session.Place, ""); err != nil {
		return err
	}
	sessions, err := h.store.Sessions(v.Context(), shown.ID)
	if err != nil {
		return err
	}
	slices.SortStableFunc(sessions, func(a, b store.Session) int { return b.Active.Compare(a.Active) })
	sessions, shown.Pager = pageOf(v, sessions)
	for _, session := range sessions {
		shown.Channels = append(shown.Channels, channelRow{Session: session, Speaker: chat.PersonaOf(s.Cast.Set, session, s.Server)})
	}
	return v.show(shown)
}

func (h servers) change(v *visit, s chat.State) error {
	change := manage.ServerChange{Lock: lockSetting.changedFlag(v)}
	change.Reply, _ = replySetting.changed(v)
	change.Memory, _ = memorySetting.changed(v)
	if id, isChanged := personaSetting(s.Cast, v.lang).changed(v); isChanged {
		change.Persona = s.Cast.ByID(id)
	}
	if lang, isChanged := languageSetting.changed(v); isChanged {
		change.Lang = &lang
	}
	if zone := v.PostFormValue("timezone"); zone != v.PostFormValue("was-timezone") {
		change.Zone = chat.FindZone(zone)
		if change.Zone == nil {
			return refuse("That time zone is not known. Use a name such as Europe/Paris.", "そのタイムゾーンは見つかりません。Asia/Tokyo のような名前で指定してください。")
		}
	}
	if _, err := h.settings.SetServer(v.Context(), s, change); err != nil {
		return err
	}
	return v.report(v.URL.EscapedPath(), "The settings are saved.", "設定を保存しました。")
}

func (h servers) forgetMember(v *visit, s chat.State) error {
	member := strings.Trim(norm.NFKC.String(v.PostFormValue("member")), " <@!>")
	channels, err := h.store.ChannelsOf(v.Context(), member)
	if err != nil {
		return err
	}
	sessions, err := h.store.Sessions(v.Context(), s.Session.Server)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(sessions, func(session store.Session) bool { return slices.Contains(channels, session.Channel) }) {
		return refuse("Nothing is kept here of a member with that id.", "その ID のメンバーについて、このサーバーに保存されているものはありません。")
	}
	// An erasure that has begun is seen through, even if the browser leaves.
	if err := h.forgetting.ForgetMember(context.WithoutCancel(v.Context()), s.Session.Server, member); err != nil {
		return err
	}
	return v.report(pathOf("servers", s.Session.Server), "The member's talk in this server is erased.", "このサーバーでの、そのメンバーの会話を消去しました。")
}

// export writes a ZIP file with what `omen memory export` gives for each channel.
func (h servers) export(v *visit, s chat.State) error {
	sessions, err := h.store.Sessions(v.Context(), s.Session.Server)
	if err != nil {
		return err
	}
	archive := zip.NewWriter(v.download("server-" + s.Session.Server + ".zip"))
	for _, session := range sessions {
		file, err := archive.Create(pathOf(session.Channel + ".json")[1:])
		if err != nil || exportChannel(v.Context(), h.history, session.Channel, file) != nil {
			panic(http.ErrAbortHandler) // The browser must not take half a file for the whole.
		}
	}
	return archive.Close()
}

func exportChannel(ctx context.Context, history manage.History, channel string, file io.Writer) error {
	archive, err := history.Export(ctx, channel)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(file)
	encoder.SetIndent("", "  ")
	return encoder.Encode(archive)
}
