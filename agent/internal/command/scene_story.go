package command

import (
	"errors"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
	"omen/agent/internal/mark"
	"omen/agent/persona"
	"omen/internal/chatlog"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/textfile"
)

// This file has the subcommands of /scene by which a story moves in and out.

const (
	maxLogFile = 32 << 20
	// maxStoryFile leaves room for the rest of a request under Discord's 10 MiB.
	maxStoryFile = 10<<20 - 16<<10
)

var (
	sceneImport = Command{
		Name:    "import",
		About:   i18n.Text{EN: "Go on with a story from SillyTavern", JA: "SillyTavern のチャットログを読み込んで、物語を続けます"},
		Options: []Option{{Name: "file", Kind: File, Required: true, About: i18n.Text{EN: "A chat log as JSONL", JA: "JSONL 形式のチャットログ"}}},
		needs:   ManageChannels,
		run:     importStory,
	}
	sceneExport = Command{
		Name:  "export",
		About: i18n.Text{EN: "Download the story as Markdown", JA: "物語を Markdown で書き出します"},
		needs: ManageMessages,
		run:   exportStory,
	}
)

var (
	notTextFile    = i18n.Text{EN: "the file is not UTF-8, UTF-16 or Shift_JIS text", JA: "ファイルが UTF-8、UTF-16、Shift_JIS のテキストではありません"}
	tooManyImports = i18n.Text{EN: "You may import %d logs in an hour. Please try again later.", JA: "ログの読み込みは1時間に%d回までです。しばらくしてからもう一度どうぞ。"}
	logIsKnown     = i18n.Text{EN: "That log is in the story already, so nothing was added.", JA: "そのログはもう物語に入っているため、何も追加していません。"}
	logImported    = i18n.Text{EN: "📥 The story goes on from the log's last line. Messages added: %d.", JA: "📥 ログから%d件のメッセージを読み込みました。物語は、その最後の行から続きます。"}
	logKnownPart   = i18n.Text{EN: "\n- Here already: %d", JA: "\n- 読み込み済み：%d件"}
	logHidden      = i18n.Text{EN: "\n- Hidden, and so kept from the characters: %d", JA: "\n- 非表示のため、キャラクターには見せないもの：%d件"}
	logLeftOut     = i18n.Text{EN: "\n- Comments, notices and empty messages, left out: %d", JA: "\n- 取り込まなかったコメント、通知、空のメッセージ：%d件"}
	logCast        = i18n.Text{EN: "\nThe cast: %s", JA: "\n登場人物：%s"}
	logStrangers   = i18n.Text{
		EN: "\nI know no character named %s. Their lines are in the story. To have them speak, import their cards and use `/scene add`.",
		JA: "\n%s というキャラクターはいません。せりふは物語に入っています。話してもらうには、カードを読み込んでから `/scene add` を使ってください。",
	}

	noStory       = i18n.Text{EN: "No story has been told here yet.", JA: "このチャンネルには、まだ物語がありません。"}
	storyExported = i18n.Text{EN: "📤 Here is the story. Messages: %d.", JA: "📤 物語を書き出しました（%d件）。"}
	storyCut      = i18n.Text{
		EN: "\nThe first %d messages did not fit in Discord's 10 MiB. The bot's owner can get all with `omen memory export --format markdown`.",
		JA: "\n最初の%d件は、Discord の上限（10 MiB）に収まりませんでした。ボットの管理者は `omen memory export --format markdown` で全体を書き出せます。",
	}
)

func importStory(r *request) (Answer, error) {
	if !r.state.IsStory() {
		return r.say(sceneNeedsStory)
	}
	log, err := r.readLog()
	if failed, ok := errors.AsType[*chatlog.Fault](err); ok {
		return r.say(notSaved, failed.In(r.Lang))
	}
	if err != nil {
		return r.sayFault(err)
	}
	imported, err := r.do.Stories.Import(r.ctx, r.state, r.User, log)
	switch {
	case errors.Is(err, manage.ErrBarred):
		return r.say(notSaved, logIsNSFW.In(r.Lang))
	case errors.Is(err, manage.ErrTooFast):
		return r.say(tooManyImports, manage.ImportRate.Turns)
	case errors.Is(err, manage.ErrStillAnswering):
		return r.say(stillAnswering)
	case err != nil:
		return Answer{}, err
	case imported.Added == 0:
		return r.say(logIsKnown)
	}
	// No line of the log is posted, as /forget could not take the post back.
	return Answer{Text: r.describeImport(imported), Public: true}, nil
}

func (r *request) readLog() (chatlog.Log, error) {
	file, err := r.download("file", maxLogFile)
	if err != nil {
		return chatlog.Log{}, err
	}
	text, err := textfile.Decode("", file)
	if err != nil {
		return chatlog.Log{}, persona.Fault{Text: notTextFile}
	}
	return chatlog.Read(text, r.state.Zone)
}

func (r *request) describeImport(imported manage.ImportedStory) string {
	text := logImported.In(r.Lang, imported.Added)
	addCount := func(line i18n.Text, count int) {
		if count > 0 {
			text += line.In(r.Lang, count)
		}
	}
	addCount(logKnownPart, imported.Known)
	addCount(logHidden, imported.Hidden)
	addCount(logLeftOut, imported.LeftOut)
	if imported.After.HasScene() {
		text += logCast.In(r.Lang, r.castNames(imported.After))
	}
	if imported.IsCastFull {
		text += "\n" + castIsFull.In(r.Lang, chat.MaxSceneCast)
	}
	if imported.Strangers != nil {
		text += logStrangers.In(r.Lang, listNames(imported.Strangers))
	}
	return text
}

// listNames sets the first few names from a file as code, in which no markup works.
func listNames(names []string) string {
	const most, longest = 12, 40
	listed := slices.Clone(names[:min(len(names), most)])
	for i, name := range listed {
		listed[i] = "`" + clip.To(strings.ReplaceAll(mark.Name(name), "`", "'"), longest) + "`"
	}
	if len(names) > most {
		listed = append(listed, "…")
	}
	return strings.Join(listed, ", ")
}

func exportStory(r *request) (Answer, error) {
	story, err := r.do.Stories.Export(r.ctx, r.Channel, r.Lang, maxStoryFile)
	if err != nil {
		return Answer{}, err
	}
	if story.Written == 0 {
		return r.say(noStory)
	}
	text := storyExported.In(r.Lang, story.Written)
	if story.LeftOut > 0 {
		text += storyCut.In(r.Lang, story.LeftOut)
	}
	name := "story-" + r.now.In(r.state.Zone).Format("2006-01-02") + ".md"
	return Answer{Text: text, File: &Download{Name: name, Data: []byte(story.Markdown)}}, nil
}
