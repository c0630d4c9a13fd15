package agent

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

// /memory has no options of its own. Its buttons run it again with these:
//
//	page:N              a page of the list
//	show:REF            one entry
//	edit:REF [text:…]   correct it, or with edit:new add a fact
//	delete:REF          remove it
func memoryCommand() Command {
	return Command{
		Name:   "memory",
		About:  i18n.Text{EN: "See and correct what I remember here", JA: "ここで覚えていることを確認・修正します"},
		Inner:  []string{"page", "show", "edit", "text", "delete"},
		always: true,
		run:    showMemory,
	}
}

const (
	pageLength  = 1600
	pageEntries = 20
)

var (
	aboutYou       = i18n.Text{EN: "**About you**", JA: "**あなたについて**"}
	aboutPersona   = i18n.Text{EN: "**About %s**", JA: "**%sについて**"}
	pastTalks      = i18n.Text{EN: "**Conversations**", JA: "**これまでの会話**"}
	nothingKept    = i18n.Text{EN: "I have no facts or summaries here yet. They are written when a conversation ends.", JA: "ここにはまだ、覚えている事実も要約もありません。会話が終わると記録されます。"}
	memoryIsOff    = i18n.Text{EN: "Memory is off here: nothing is kept past a conversation, and older memories are not used.", JA: "ここでは記憶がオフです。会話が終わると何も残らず、以前の記憶も使いません。"}
	memoryIsShared = i18n.Text{EN: "Public channels here may share memory. /memory in each shows its own part.", JA: "公開チャンネルどうしで記憶を共有する設定です。それぞれの分は、各チャンネルの /memory で見られます。"}
	pickEntry      = i18n.Text{EN: "Open one to correct or delete it…", JA: "選ぶと修正・削除できます"}
	addLabel       = i18n.Text{EN: "Add a fact about me", JA: "自分のことを追加"}
	nextLabel      = i18n.Text{EN: "More", JA: "次へ"}
	backLabel      = i18n.Text{EN: "Back", JA: "戻る"}
	correctLabel   = i18n.Text{EN: "Correct", JA: "修正する"}
	deleteLabel    = i18n.Text{EN: "Delete", JA: "削除する"}
	formLabel      = i18n.Text{EN: "What should I remember?", JA: "覚えておく内容"}
	entryGone      = i18n.Text{EN: "That entry is no longer there.", JA: "その項目は、もうありません。"}
	entrySaved     = i18n.Text{EN: "✅ Saved.", JA: "✅ 保存しました。"}
	entryDeleted   = i18n.Text{EN: "🧹 Deleted.", JA: "🧹 削除しました。"}
	badLength      = i18n.Text{EN: "Please write from 1 to %d characters.", JA: "1〜%d文字で入力してください。"}
	tooManyPinned  = i18n.Text{EN: "I can keep %d facts that you wrote. Delete one first.", JA: "自分で書ける項目は%d件までです。先にどれかを削除してください。"}
)

// entry is a fact or a summary, as /memory shows it.
type entry struct {
	ref, heading, text string
	time               time.Time
	fact               store.Fact // zero for a summary
	summary            store.Summary
}

func (e entry) isFact() bool { return e.fact.About != "" }

func (e entry) limit() int {
	if e.isFact() {
		return memory.MaxFactLength
	}
	return memory.MaxSummaryLength
}

// entries lists what the caller may see: never the facts about someone else.
func (r *request) entries() (all []entry, _ error) {
	facts, err := r.store.Facts(r.ctx, r.Channel)
	if err != nil {
		return nil, err
	}
	summaries, err := r.store.Summaries(r.ctx, r.Channel, 0)
	for _, subject := range [][2]string{{r.User, aboutYou.In(r.Lang)}, {store.PersonaEntity(r.persona.ID), aboutPersona.In(r.Lang, r.persona.Name.In(r.Lang))}} {
		for _, f := range memory.Current(facts, time.Now()) {
			if f.About == subject[0] {
				all = append(all, entry{ref: fmt.Sprint("f", f.ID), heading: subject[1], text: f.Text, time: f.Time, fact: f})
			}
		}
	}
	for _, s := range slices.Backward(summaries) {
		all = append(all, entry{ref: fmt.Sprint("s", s.Last), heading: pastTalks.In(r.Lang), text: s.Text, time: s.Time, summary: s})
	}
	return all, err
}

func showMemory(r *request) (Answer, error) {
	entries, err := r.entries()
	ref := cmp.Or(r.args["show"], r.args["edit"], r.args["delete"])
	if err != nil || ref == "" {
		return r.memoryPage(entries, ""), err
	}
	e := entry{fact: store.Fact{About: r.User, Name: r.Name}}
	if i := slices.IndexFunc(entries, func(e entry) bool { return e.ref == ref }); i >= 0 {
		e = entries[i]
	} else if r.args["edit"] != "new" {
		return r.memoryPage(entries, entryGone.In(r.Lang)), nil
	}

	mayChange := e.fact.About == r.User || r.may(ManageMessages)
	text, written := r.args["text"]
	switch text = strings.Join(strings.Fields(text), " "); {
	case r.args["show"] != "":
		return r.entryPage(e, mayChange), nil
	case !mayChange:
		return r.refuse(ManageMessages)
	case r.args["delete"] != "":
		return r.change(e, "", entryDeleted)
	case e.ref == "" && reach(r.session, r.server) == memoryOff:
		return r.say(memoryIsOff)
	case e.isFact() && !e.fact.Pinned && pinnedAbout(entries, e.fact.About) >= memory.MaxPinned:
		return r.say(tooManyPinned, memory.MaxPinned)
	case !written:
		return Answer{Form: &Form{Args: Args{"edit": ref}, Inputs: []Input{{Option: "text", Label: formLabel.In(r.Lang), Text: e.text, Limit: e.limit()}}}}, nil
	case text == "" || len([]rune(text)) > e.limit():
		return r.say(badLength, e.limit())
	}
	return r.change(e, text, entrySaved)
}

func pinnedAbout(entries []entry, about string) (n int) {
	for _, e := range entries {
		if e.fact.Pinned && e.fact.About == about {
			n++
		}
	}
	return n
}

func (r *request) describe(e entry) string {
	line := e.time.In(r.zone).Format("2006-01-02") + " " + strings.Join(strings.Fields(e.text), " ")
	if e.fact.Pinned {
		line += " 📌"
	}
	return line
}

func (r *request) memoryPage(entries []entry, news string) Answer {
	answer := Answer{Buttons: []Button{{Label: addLabel.In(r.Lang), Args: Args{"edit": "new"}}}}
	lines := []string{news, map[string]i18n.Text{memoryOff: memoryIsOff, memoryServer: memoryIsShared}[reach(r.session, r.server)].In(r.Lang)}
	if len(entries) == 0 {
		lines = append(lines, nothingKept.In(r.Lang))
	}
	// A page is known by the entry that it starts at.
	start, _ := strconv.Atoi(r.args["page"])
	if start < 0 || start >= len(entries) {
		start = 0
	}
	picker, length, heading := Picker{Prompt: pickEntry.In(r.Lang), Option: "show"}, 0, ""
	for i, e := range entries[start:] {
		line := r.describe(e)
		if length += len(utf16.Encode([]rune(line + e.heading))); i > 0 && length > pageLength || i == pageEntries {
			answer.Buttons = append(answer.Buttons, Button{Label: nextLabel.In(r.Lang), Args: Args{"page": strconv.Itoa(start + i)}})
			break
		}
		if e.heading != heading {
			heading, lines = e.heading, append(lines, e.heading)
		}
		lines = append(lines, "- "+line)
		picker.Choices = append(picker.Choices, Choice{Value: e.ref, Label: i18n.Text{EN: clip.To(line, 60)}})
		answer.Picker = &picker
	}
	if start > 0 {
		answer.Buttons = append(answer.Buttons, Button{Label: backLabel.In(r.Lang), Args: Args{"page": "0"}})
	}
	answer.Text = strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
	return answer
}

func (r *request) entryPage(e entry, mayChange bool) Answer {
	answer := Answer{Text: e.heading + "\n" + r.describe(e)}
	if mayChange {
		answer.Buttons = []Button{
			{Label: correctLabel.In(r.Lang), Args: Args{"edit": e.ref}},
			{Label: deleteLabel.In(r.Lang), Args: Args{"delete": e.ref}, Danger: true},
		}
	} else {
		answer.Text += "\n" + needsRight.In(r.Lang, rightNames[ManageMessages].In(r.Lang))
	}
	answer.Buttons = append(answer.Buttons, Button{Label: backLabel.In(r.Lang), Args: Args{"page": "0"}})
	return answer
}

// change gives an entry a new text, or with none removes it.
func (r *request) change(e entry, text string, done i18n.Text) (Answer, error) {
	correction, err := r.correctionOf(e, text)
	if err == nil {
		err = r.store.Correct(r.ctx, r.session.Place, r.session.Revision, correction)
	}
	if errors.Is(err, store.ErrStale) { // something else changed meanwhile, so look again
		return r.do(r, "memory")
	} else if err != nil {
		return Answer{}, err
	}
	r.memory.Drop(r.Channel)
	entries, err := r.entries()
	return r.memoryPage(entries, done.In(r.Lang)), err
}

func (r *request) correctionOf(e entry, text string) (c store.Correction, _ error) {
	if !e.isFact() {
		e.summary.Text = text
		return store.Correction{Summaries: []store.Summary{e.summary}}, nil
	}
	if e.fact.ID != 0 {
		messages, err := r.store.Messages(r.ctx, r.Channel, 0, store.End)
		if err != nil {
			return c, err
		}
		summaries, err := r.store.Summaries(r.ctx, r.Channel, 0)
		if err != nil {
			return c, err
		}
		c = memory.Retract(e.fact, messages, summaries)
	}
	if text != "" {
		c.Facts.Add = []store.Fact{{About: e.fact.About, Name: e.fact.Name, Text: text, Time: time.Now().In(r.zone), People: []string{r.User}, Pinned: true}}
	}
	return c, nil
}
