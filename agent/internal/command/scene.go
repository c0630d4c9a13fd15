package command

import (
	"errors"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/manage"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/markdown"
)

var sceneCommand = Command{
	Name:  "scene",
	About: i18n.Text{EN: "Give a story a cast, and steer it", JA: "物語の登場人物を決めて、話を進めます"},
	Subcommands: []Command{
		{
			Name:    "add",
			About:   i18n.Text{EN: "Bring a character into the scene", JA: "キャラクターをシーンに登場させます"},
			Options: []Option{{Name: "persona", About: i18n.Text{EN: "Who joins", JA: "登場するキャラクター"}, Required: true, Suggested: true}},
			run:     addToScene,
		},
		{
			Name:    "remove",
			About:   i18n.Text{EN: "Take a character out of the scene", JA: "キャラクターをシーンから退場させます"},
			Options: []Option{{Name: "persona", About: i18n.Text{EN: "Who leaves", JA: "退場するキャラクター"}, Required: true, Suggested: true}},
			run:     removeFromScene,
		},
		{
			Name:  "show",
			About: i18n.Text{EN: "Show the cast and the author's note", JA: "登場人物と作者メモを表示します"},
			run:   showScene,
		},
		{
			Name:    "next",
			About:   i18n.Text{EN: "Move the story on without a message", JA: "発言せずに物語を先へ進めます"},
			Options: []Option{{Name: "persona", About: i18n.Text{EN: "Who speaks next", JA: "次に話すキャラクター"}, Suggested: true}},
			run:     moveSceneOn,
		},
		{
			Name:    "note",
			About:   i18n.Text{EN: "Set the author's note, which steers every reply", JA: "返事の方向を決める作者メモ（Author's Note）を設定します"},
			Options: []Option{{Name: "text", About: i18n.Text{EN: "The note. Leave it out to see or remove the note", JA: "メモの内容。省くと、いまのメモの確認と削除ができます"}}},
			Inner:   []string{"clear"},
			run:     setAuthorsNote,
		},
		sceneImport,
		sceneExport,
	},
}

var (
	sceneNeedsStory = i18n.Text{
		EN: "Scenes are for story channels. `/channel style:story` makes this one, and needs the Manage Channels permission.",
		JA: "シーンは物語用のチャンネルで使えます。`/channel style:story` で切り替えてください（「チャンネルの管理」の権限が必要です）。",
	}
	sceneHasCast = i18n.Text{
		EN: "🎬 This channel has a scene, with %s. Change its cast with `/scene add` and `/scene remove`.",
		JA: "🎬 このチャンネルのシーンには %s が登場しています。入れ替えるには `/scene add` と `/scene remove` を使ってください。",
	}
	sharesName = i18n.Text{
		EN: "A player is called **%s** too, so the character will answer to that name. The player can take another with `/player`.",
		JA: "プレイヤーにも **%s** がいるため、その名前で呼ぶとキャラクターが返事をします。プレイヤーの名前は `/player` で変えられます。",
	}
	joinedScene  = i18n.Text{EN: "🎬 **%s** joins the scene. The cast: %s", JA: "🎬 **%s** が登場しました。登場人物：%s"}
	leftScene    = i18n.Text{EN: "🎬 **%s** leaves the scene. The cast: %s", JA: "🎬 **%s** が退場しました。登場人物：%s"}
	lastHasLeft  = i18n.Text{EN: "🎬 **%s** leaves, and the scene is empty. **%s** speaks here now.", JA: "🎬 **%s** が退場して、シーンには誰もいなくなりました。これからは **%s** が話します。"}
	inSceneNow   = i18n.Text{EN: "**%s** is in the scene already.", JA: "**%s** はもう登場しています。"}
	castIsFull   = i18n.Text{EN: "A scene holds at most %d characters. Take one out with `/scene remove`.", JA: "シーンに登場できるのは%d人までです。`/scene remove` で誰かを退場させてください。"}
	notInScene   = i18n.Text{EN: "That character is not in the scene. The cast: %s", JA: "そのキャラクターは登場していません。登場人物：%s"}
	noCast       = i18n.Text{EN: "This channel has no cast, so **%s** speaks alone. `/scene add` brings characters in.", JA: "登場人物が決まっていないため、**%s** がひとりで話します。`/scene add` で登場させられます。"}
	castHeading  = i18n.Text{EN: "🎬 **The cast** (%d of %d)", JA: "🎬 **登場人物**（%d／%d人）"}
	castIsGone   = i18n.Text{EN: "`%s` is not available, and does not speak.", JA: "`%s` はいまは使えないため、話しません。"}
	castIsAsleep = i18n.Text{EN: "The cast speaks again once this channel is a story: `/channel style:story`.", JA: "このチャンネルを物語用に戻すと、また話し始めます：`/channel style:story`"}
	movingOn     = i18n.Text{EN: "🎬 The story goes on.", JA: "🎬 物語を進めます。"}

	authorsNoteIs      = i18n.Text{EN: "📝 **Author's note**\n%s", JA: "📝 **作者メモ**\n%s"}
	authorsNoteSet     = i18n.Text{EN: "📝 The author's note is set. `/scene show` shows it.", JA: "📝 作者メモを設定しました。`/scene show` で確認できます。"}
	authorsNoteRemoved = i18n.Text{EN: "📝 The author's note is removed.", JA: "📝 作者メモを削除しました。"}
	removeAuthorsNote  = i18n.Text{EN: "Remove the note", JA: "メモを削除"}
	noAuthorsNote      = i18n.Text{EN: "There is no author's note. Write one after `/scene note`.", JA: "作者メモはありません。`/scene note` のあとに内容を書くと設定できます。"}
	authorsNoteTooLong = i18n.Text{EN: "An author's note may have at most %d characters.", JA: "作者メモは%d文字までにしてください。"}
)

// castNames lists the personas who speak in a state's scene.
func (r *request) castNames(s chat.State) string {
	var names []string
	for _, p := range s.SceneCast() {
		names = append(names, p.Name.In(r.Lang))
	}
	return strings.Join(names, i18n.Text{EN: ", ", JA: "、"}.In(r.Lang))
}

func addToScene(r *request) (Answer, error) {
	if !r.state.IsStory() {
		return r.say(sceneNeedsStory)
	}
	if r.isLockedOut() {
		return r.say(channelLocked)
	}
	p, nearest := r.findPersona(r.args["persona"])
	if p == nil {
		return r.noSuchPersona(nearest...)
	}
	if slices.Contains(r.state.SceneCast(), p) {
		return r.say(inSceneNow, p.Name.In(r.Lang))
	}
	after, err := r.do.Scenes.Add(r.ctx, r.state, p)
	if errors.Is(err, manage.ErrCastFull) {
		return r.say(castIsFull, chat.MaxSceneCast)
	}
	if err != nil {
		return Answer{}, err
	}
	text := joinedScene.In(r.Lang, p.Name.In(r.Lang), r.castNames(after))
	// This is no refusal, or a player who has left could keep a character out for good.
	for _, player := range after.Players {
		if chat.GoesBy(p, after.SceneCast(), player.Name) {
			text += "\n" + sharesName.In(r.Lang, markdown.Escape(player.Name))
		}
	}
	return Answer{Text: text, Public: true}, nil
}

func removeFromScene(r *request) (Answer, error) {
	if !r.state.IsStory() {
		return r.say(sceneNeedsStory)
	}
	if r.isLockedOut() {
		return r.say(channelLocked)
	}
	// A persona who has been deleted is known only by its id.
	id := r.args["persona"]
	name := id
	isGone := slices.Contains(r.state.Session.SceneCast, id) && r.state.Cast.ByID(id) == nil
	if !isGone {
		p, _ := r.findPersona(id)
		if !slices.Contains(r.state.SceneCast(), p) {
			return r.sayNotInScene()
		}
		id = p.ID
		name = p.Name.In(r.Lang)
	}
	after, err := r.do.Scenes.Remove(r.ctx, r.state, id)
	if err != nil {
		return Answer{}, err
	}
	if !after.HasScene() {
		return r.announce(lastHasLeft, name, chat.PersonaOf(after.Cast.Set, after.Session, after.Server).Name.In(r.Lang))
	}
	return r.announce(leftScene, name, r.castNames(after))
}

func (r *request) sayNotInScene() (Answer, error) {
	if !r.state.HasScene() {
		return r.say(noCast, r.state.Persona.Name.In(r.Lang))
	}
	return r.say(notInScene, r.castNames(r.state))
}

func showScene(r *request) (Answer, error) {
	const descriptionLength = 60 // Eight of these and the longest note fit in one post.
	ids := r.state.Session.SceneCast
	note, err := r.do.Scenes.Note(r.ctx, r.Channel)
	if err != nil {
		return Answer{}, err
	}
	if len(ids) == 0 && note == "" && !r.state.IsStory() {
		return r.say(sceneNeedsStory)
	}
	var lines []string
	if len(ids) > 0 {
		lines = append(lines, castHeading.In(r.Lang, len(ids), chat.MaxSceneCast))
	}
	for _, id := range ids {
		if p := r.state.Cast.ByID(id); p != nil {
			description := strings.Join(strings.Fields(p.Description.In(r.Lang)), " ")
			lines = append(lines, "- **"+p.Name.In(r.Lang)+"** "+clip.To(description, descriptionLength))
		} else {
			lines = append(lines, "- "+castIsGone.In(r.Lang, id))
		}
	}
	if note != "" {
		lines = append(lines, authorsNoteIs.In(r.Lang, note))
	}
	if !r.state.IsStory() {
		lines = append(lines, castIsAsleep.In(r.Lang))
	} else if !r.state.HasScene() {
		lines = append(lines, noCast.In(r.Lang, r.state.Persona.Name.In(r.Lang)))
	}
	return Answer{Text: strings.Join(lines, "\n")}, nil
}

var repliesAreOff = i18n.Text{EN: "Replies are turned off here. `/channel reply` turns them on.", JA: "このチャンネルでは返事がオフになっています。`/channel reply` でオンにできます。"}

func moveSceneOn(r *request) (Answer, error) {
	switch {
	case !r.state.IsStory():
		return r.say(sceneNeedsStory)
	case r.Silenced:
		return r.say(mayNotSend)
	case r.state.ReplyMode() == chat.ReplyOff:
		return r.say(repliesAreOff)
	}
	cue := manage.Cue{ID: r.ID, Name: r.Name}
	if name, given := r.args["persona"]; given {
		p, _ := r.findPersona(name)
		if p != r.state.Persona && !slices.Contains(r.state.SceneCast(), p) {
			return r.sayNotInScene()
		}
		cue.Speaker = p.ID
	}
	if err := r.do.Scenes.Next(r.ctx, r.member(), cue); err != nil {
		return r.explain(err)
	}
	return r.say(movingOn)
}

func setAuthorsNote(r *request) (Answer, error) {
	text := strings.TrimSpace(r.args["text"])
	if text == "" && r.args["clear"] == "" {
		return r.showAuthorsNote()
	}
	if r.isLockedOut() {
		return r.say(channelLocked)
	}
	if text != "" && !r.state.IsStory() {
		return r.say(sceneNeedsStory)
	}
	err := r.do.Scenes.SetNote(r.ctx, r.Place.Place, r.User, text)
	switch {
	case errors.Is(err, manage.ErrNoteTooLong):
		return r.say(authorsNoteTooLong, manage.MaxAuthorsNote)
	case err != nil:
		return Answer{}, err
	case text == "":
		return r.announce(authorsNoteRemoved)
	}
	// The text is not posted, as /forget could not take the post back.
	return r.announce(authorsNoteSet)
}

func (r *request) showAuthorsNote() (Answer, error) {
	note, err := r.do.Scenes.Note(r.ctx, r.Channel)
	if note == "" {
		return Answer{Text: noAuthorsNote.In(r.Lang)}, err
	}
	answer := Answer{Text: authorsNoteIs.In(r.Lang, note)}
	if !r.isLockedOut() {
		answer.Buttons = []Button{{Label: removeAuthorsNote.In(r.Lang), Args: Args{"clear": "yes"}}}
	}
	return answer, nil
}
