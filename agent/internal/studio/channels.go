package studio

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
	"omen/agent/memory"
	"omen/internal/spelling"
	"omen/store"
)

// ownerAuthor is the author of a fact that the owner has corrected, and no member had a part in.
const ownerAuthor = "studio"

// channels shows and changes what is kept of each channel of a server.
type channels struct {
	store      store.Store
	states     *chat.States
	settings   manage.Settings
	memories   manage.Memories
	forgetting manage.Forgetting
	history    manage.History
}

func (h channels) routes(s *site) {
	const root = "/servers/{server}/channels/{channel}"
	s.handle("GET "+root, h.inChannel(h.show))
	s.handle("POST "+root, h.inChannel(h.change))
	s.handle("POST "+root+"/memories/{ref}", h.inChannel(h.correct))
	s.handle("POST "+root+"/forget", h.inChannel(h.forget))
	s.handle("GET "+root+"/export.json", h.inChannel(h.exportJSON))
	s.handle("GET "+root+"/export.md", h.inChannel(h.exportMarkdown))
}

// inChannel finds a channel only under its own server, which a DM does not have.
func (h channels) inChannel(serve func(*visit, chat.State) error) func(*visit) error {
	return func(v *visit) error {
		session, err := h.store.Session(v.Context(), store.Place{Channel: v.PathValue("channel")})
		if err != nil {
			return err
		}
		if session.Server != v.PathValue("server") {
			return errNotFound
		}
		s, err := h.states.Of(v.Context(), session.Place)
		if err != nil {
			return err
		}
		return serve(v, s)
	}
}

func channelPath(s chat.State) string {
	return pathOf("servers", s.Session.Server, "channels", s.Session.Channel)
}

type channelPage struct {
	store.Session
	Root     string
	Settings []setting
	Query    string
	Memories []manage.Entry
	Pager    pager
}

func (h channels) show(v *visit, s chat.State) error {
	shown := channelPage{Session: s.Session, Root: channelPath(s), Query: v.FormValue("q")}
	if !s.HasScene() {
		shown.Settings = append(shown.Settings, personaSetting(s.Cast, v.lang).at(s.Persona.ID))
	}
	shown.Settings = append(shown.Settings,
		replySetting.at(s.ReplyMode()),
		memorySetting.at(s.MemoryReach()),
		lockSetting.at(strconv.FormatBool(s.IsLocked())),
		speakFirstSetting.at(strconv.FormatBool(s.Session.SpeakFirst)),
	)
	if h.settings.CanSpeak {
		shown.Settings = append(shown.Settings, voiceSetting.at(chat.VoiceMode(s.Session)))
	}
	entries, err := h.memories.ListAll(v.Context(), s.Session.Channel)
	if err != nil {
		return err
	}
	if wanted := spelling.Fold(shown.Query); wanted != "" {
		entries = slices.DeleteFunc(entries, func(e manage.Entry) bool { return !strings.Contains(spelling.Fold(e.Fact.Name+" "+e.Text), wanted) })
	}
	shown.Memories, shown.Pager = pageOf(v, entries)
	return v.show(shown)
}

func (h channels) change(v *visit, s chat.State) error {
	if id, isChanged := personaSetting(s.Cast, v.lang).changed(v); isChanged {
		s.Persona = s.Cast.ByID(id)
		if err := h.settings.SwitchPersona(v.Context(), chat.Place{Place: s.Session.Place}, s.Persona, nil, ""); err != nil {
			return err
		}
	}
	change := manage.ChannelChange{Lock: lockSetting.changedFlag(v), SpeakFirst: speakFirstSetting.changedFlag(v)}
	change.Reply, _ = replySetting.changed(v)
	change.Memory, _ = memorySetting.changed(v)
	if h.settings.CanSpeak {
		change.Voice, _ = voiceSetting.changed(v)
	}
	if _, err := h.settings.SetChannel(v.Context(), s, change); err != nil {
		return err
	}
	return v.report(channelPath(s), "The settings are saved.", "設定を保存しました。")
}

// correct rewrites or erases a fact or a summary.
func (h channels) correct(v *visit, s chat.State) error {
	entries, err := h.memories.ListAll(v.Context(), s.Session.Channel)
	if err != nil {
		return err
	}
	// A page from before an erasure must not bring the erased words back.
	at := slices.IndexFunc(entries, func(e manage.Entry) bool { return e.Ref == v.PathValue("ref") })
	if at < 0 || strings.Join(strings.Fields(entries[at].Text), " ") != strings.Join(strings.Fields(v.PostFormValue("was")), " ") {
		return errStale
	}
	entry := entries[at]
	back := channelPath(s) + "?" + v.URL.RawQuery
	if v.PostFormValue("do") == "erase" {
		if err := h.memories.Delete(v.Context(), s, entry); err != nil {
			return err
		}
		return v.report(back, "It is erased.", "消去しました。")
	}
	// A corrected fact may keep a member's words, so their /forget must still reach it.
	author := append(slices.Clone(entry.Fact.People), ownerAuthor)[0]
	switch err := h.memories.Write(v.Context(), s, entry, v.PostFormValue("text"), author); {
	case errors.Is(err, manage.ErrBadLength):
		return refuse("Write from 1 to %d characters.", "1文字以上、%d文字以内で書いてください。", entry.MaxLength())
	case errors.Is(err, manage.ErrTooManyPinned):
		return refuse("At most %d facts about one subject can be written by hand. Erase one first.",
			"手で書ける事実は、1つの対象につき%d件までです。先にどれかを消去してください。", memory.MaxPinned)
	case err != nil:
		return err
	}
	return v.report(back, "It is corrected.", "修正しました。")
}

func (h channels) forget(v *visit, s chat.State) error {
	// An erasure that has begun is seen through, even if the browser leaves.
	if err := h.forgetting.Forget(context.WithoutCancel(v.Context()), s.Session.Channel, store.Erasure{All: true}); err != nil {
		return err
	}
	return v.report(channelPath(s), "The channel's memory is erased.", "このチャンネルの記憶を消去しました。")
}

func (h channels) exportJSON(v *visit, s chat.State) error {
	return exportChannel(v.Context(), h.history, s.Session.Channel, v.download("channel-"+s.Session.Channel+".json"))
}

func (h channels) exportMarkdown(v *visit, s chat.State) error {
	text, err := h.history.Markdown(v.Context(), s.Session.Channel, v.lang)
	if err == nil {
		io.WriteString(v.download("channel-"+s.Session.Channel+".md"), text)
	}
	return err
}
