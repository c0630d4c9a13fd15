package command

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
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
var memoryCommand = Command{
	Name:          "memory",
	About:         i18n.Text{EN: "See and correct what I remember here", JA: "ここで覚えていることを確認・修正します"},
	Inner:         []string{"page", "show", "edit", "text", "delete"},
	isForEveryone: true,
	run:           showMemory,
}

const (
	// pageLength is in UTF-16 units, as Discord counts a message.
	pageLength  = 1600
	pageEntries = 20
)

var (
	aboutYou       = i18n.Text{EN: "**About you**", JA: "**あなたについて**"}
	aboutPersona   = i18n.Text{EN: "**About %s**", JA: "**%sについて**"}
	aboutRoom      = i18n.Text{EN: "**About this group**", JA: "**このグループについて**"}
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

// entries lists what the caller may see, which is never the facts about someone else.
func (r *request) entries() ([]manage.Entry, error) {
	return r.do.Memories.List(r.ctx, r.Channel, r.User, store.RoomEntity, store.PersonaEntity(r.state.Persona.ID))
}

func showMemory(r *request) (Answer, error) {
	entries, err := r.entries()
	if err != nil {
		return Answer{}, err
	}
	ref := cmp.Or(r.args["show"], r.args["edit"], r.args["delete"])
	if ref == "" {
		return r.memoryPage(entries, ""), nil
	}
	entry := manage.NewFact(r.User, r.Name)
	if i := slices.IndexFunc(entries, func(e manage.Entry) bool { return e.Ref == ref }); i >= 0 {
		entry = entries[i]
	} else if r.args["edit"] != "new" {
		return r.memoryPage(entries, entryGone.In(r.Lang)), nil
	}

	mayChange := entry.BelongsTo(r.User) || r.may(ManageMessages)
	switch {
	case r.args["show"] != "":
		return r.entryPage(entry, mayChange), nil
	case !mayChange:
		return r.refuse(ManageMessages)
	case r.args["delete"] != "":
		if err := r.do.Memories.Delete(r.ctx, r.state, entry); err != nil {
			return Answer{}, err
		}
		return r.pageAfterChange(entryDeleted)
	}
	return r.editEntry(entry, ref)
}

// editEntry opens a form, or saves the text that the form has brought.
func (r *request) editEntry(entry manage.Entry, ref string) (Answer, error) {
	text, isSubmitted := r.args["text"]
	if entry.IsOfRoom() { // The new words are those of whoever corrects it.
		entry.Fact.Name = r.Name
	}
	var err error
	if isSubmitted {
		err = r.do.Memories.Write(r.ctx, r.state, entry, text, r.User)
	} else {
		err = r.do.Memories.CheckWritable(r.ctx, r.state, entry)
	}
	switch {
	case errors.Is(err, manage.ErrMemoryOff):
		return r.say(memoryIsOff)
	case errors.Is(err, manage.ErrTooManyPinned):
		return r.say(tooManyPinned, memory.MaxPinned)
	case errors.Is(err, manage.ErrBadLength):
		return r.say(badLength, entry.MaxLength())
	case err != nil:
		return Answer{}, err
	case isSubmitted:
		return r.pageAfterChange(entrySaved)
	}
	input := Input{Option: "text", Label: formLabel.In(r.Lang), Text: entry.Text, Limit: entry.MaxLength()}
	return Answer{Form: &Form{Args: Args{"edit": ref}, Inputs: []Input{input}}}, nil
}

func (r *request) pageAfterChange(news i18n.Text) (Answer, error) {
	entries, err := r.entries()
	return r.memoryPage(entries, news.In(r.Lang)), err
}

func (r *request) headingOf(e manage.Entry) string {
	switch {
	case !e.IsFact():
		return pastTalks.In(r.Lang)
	case e.IsOfRoom():
		return aboutRoom.In(r.Lang)
	case e.Fact.About == r.User:
		return aboutYou.In(r.Lang)
	}
	return aboutPersona.In(r.Lang, r.state.Persona.Name.In(r.Lang))
}

func (r *request) describe(e manage.Entry) string {
	line := e.Time.In(r.state.Zone).Format(time.DateOnly) + " " + strings.Join(strings.Fields(e.Text), " ")
	if e.IsOfRoom() {
		line += " — " + e.Fact.Name
	}
	if e.Fact.Pinned {
		line += " 📌"
	}
	return line
}

// pageTop returns the lines that stand above the entries.
func (r *request) pageTop(news string, isEmpty bool) (lines []string) {
	if news != "" {
		lines = append(lines, news)
	}
	switch r.state.MemoryReach() {
	case chat.MemoryOff:
		lines = append(lines, memoryIsOff.In(r.Lang))
	case chat.MemoryServer:
		lines = append(lines, memoryIsShared.In(r.Lang))
	}
	if isEmpty {
		lines = append(lines, nothingKept.In(r.Lang))
	}
	return lines
}

func (r *request) memoryPage(entries []manage.Entry, news string) Answer {
	answer := Answer{Buttons: []Button{{Label: addLabel.In(r.Lang), Args: Args{"edit": "new"}}}}
	lines := r.pageTop(news, len(entries) == 0)
	// A page is known by the entry that it starts at.
	start, _ := strconv.Atoi(r.args["page"])
	if start < 0 || start >= len(entries) {
		start = 0
	}
	var choices []Choice
	var lastHeading string
	length := 0
	for i, e := range entries[start:] {
		line := r.describe(e)
		heading := r.headingOf(e)
		length += clip.UTF16Length(line + heading)
		if i > 0 && length > pageLength || i == pageEntries {
			answer.Buttons = append(answer.Buttons, Button{Label: nextLabel.In(r.Lang), Args: Args{"page": strconv.Itoa(start + i)}})
			break
		}
		if heading != lastHeading {
			lines = append(lines, heading)
			lastHeading = heading
		}
		lines = append(lines, "- "+line)
		choices = append(choices, Choice{Value: e.Ref, Label: i18n.Text{EN: clip.To(line, 60)}})
	}
	if choices != nil {
		answer.Picker = &Picker{Prompt: pickEntry.In(r.Lang), Option: "show", Choices: choices}
	}
	if start > 0 {
		answer.Buttons = append(answer.Buttons, Button{Label: backLabel.In(r.Lang), Args: Args{"page": "0"}})
	}
	answer.Text = strings.Join(lines, "\n")
	return answer
}

func (r *request) entryPage(e manage.Entry, mayChange bool) Answer {
	answer := Answer{Text: r.headingOf(e) + "\n" + r.describe(e)}
	if mayChange {
		answer.Buttons = []Button{
			{Label: correctLabel.In(r.Lang), Args: Args{"edit": e.Ref}},
			{Label: deleteLabel.In(r.Lang), Args: Args{"delete": e.Ref}, Danger: true},
		}
	} else {
		answer.Text += "\n" + needsRight.In(r.Lang, rightNames[ManageMessages].In(r.Lang))
	}
	answer.Buttons = append(answer.Buttons, Button{Label: backLabel.In(r.Lang), Args: Args{"page": "0"}})
	return answer
}
