package command

import (
	"cmp"
	"errors"
	"strings"

	"omen/agent/internal/manage"
	"omen/internal/i18n"
	"omen/internal/markdown"
	"omen/store"
)

// The button under a player runs /player again with clear:yes.
var playerCommand = Command{
	Name:  "player",
	About: i18n.Text{EN: "Show or set whom you play in this story", JA: "この物語で自分が演じるキャラクターを表示・設定します"},
	Options: []Option{
		{Name: "name", About: i18n.Text{EN: "Your character's name", JA: "自分のキャラクターの名前"}},
		{Name: "description", About: i18n.Text{EN: "What the others see and know of your character", JA: "見た目や立場など、ほかの登場人物が知っていること"}},
	},
	Inner: []string{"clear"},
	run:   player,
}

var (
	youPlay     = i18n.Text{EN: "🎭 You play **%s** here.", JA: "🎭 ここでのあなたは **%s** です。"}
	playsNoOne  = i18n.Text{EN: "You play no one here. To begin, give /player a name and a description.", JA: "ここではまだ誰も演じていません。/player で名前と説明を設定できます。"}
	othersPlay  = i18n.Text{EN: "Other players: %s", JA: "ほかのプレイヤー：%s"}
	stopPlaying = i18n.Text{EN: "Stop playing", JA: "演じるのをやめる"}
	playerGone  = i18n.Text{EN: "🎭 You go by your own name here from now on.", JA: "🎭 ここでは、これからあなた自身の名前で話します。"}

	onlyInStory = i18n.Text{
		EN: "Players are for story channels. `/channel style:story` makes this one a story.",
		JA: "プレイヤーは物語のチャンネルでだけ使えます。`/channel style:story` で切り替えられます。",
	}
	badPlayerName    = i18n.Text{EN: "A name must have from 1 to %d characters.", JA: "名前は1〜%d文字にしてください。"}
	longDescription  = i18n.Text{EN: "A description may have at most %d characters.", JA: "説明は%d文字までにしてください。"}
	nameOfCharacter  = i18n.Text{EN: "One of my characters has that name. Please choose another.", JA: "その名前のキャラクターがすでにいます。別の名前にしてください。"}
	nameOfPlayer     = i18n.Text{EN: "Another member plays a character of that name here. Please choose another.", JA: "その名前は、ここでほかのメンバーが使っています。別の名前にしてください。"}
	noRoomForPlayers = i18n.Text{EN: "This channel has %d players, and can have no more.", JA: "このチャンネルのプレイヤーは、上限の%d人に達しています。"}
)

func player(r *request) (Answer, error) {
	name, hasName := r.args["name"]
	description, hasDescription := r.args["description"]
	switch {
	case r.args["clear"] == "yes":
		return Answer{Text: playerGone.In(r.Lang)}, r.do.Players.Clear(r.ctx, r.state, r.User)
	case !hasName && !hasDescription:
		return r.showPlayers()
	}

	// An option that is left out changes nothing.
	wanted := r.state.PlayerOf(r.User)
	wanted.Member = r.User
	wanted.Name = cmp.Or(wanted.Name, r.Name)
	if hasName {
		wanted.Name = name
	}
	if hasDescription {
		wanted.Description = description
	}
	saved, err := r.do.Players.Set(r.ctx, r.state, wanted)
	switch {
	case errors.Is(err, manage.ErrNotAStory):
		return r.say(onlyInStory)
	case errors.Is(err, manage.ErrPlayerName):
		return r.say(badPlayerName, manage.MaxPlayerName)
	case errors.Is(err, manage.ErrDescriptionTooLong):
		return r.say(longDescription, manage.MaxPlayerDescription)
	case errors.Is(err, manage.ErrCharactersName):
		return r.say(nameOfCharacter)
	case errors.Is(err, store.ErrNameTaken):
		return r.say(nameOfPlayer)
	case errors.Is(err, store.ErrChannelFull):
		return r.say(noRoomForPlayers, manage.MaxPlayers)
	case err != nil:
		return r.explain(err)
	}
	return r.describePlayer(saved), nil
}

func (r *request) describePlayer(p store.Player) Answer {
	return Answer{
		Text:    strings.TrimSpace(youPlay.In(r.Lang, markdown.Escape(p.Name)) + "\n" + p.Description),
		Buttons: []Button{{Label: stopPlaying.In(r.Lang), Args: Args{"clear": "yes"}}},
	}
}

// showPlayers shows the caller's player, and only the names of the others.
func (r *request) showPlayers() (Answer, error) {
	players, err := r.do.Players.List(r.ctx, r.Channel)
	answer := Answer{Text: playsNoOne.In(r.Lang)}
	var others []string
	for _, p := range players {
		if p.Member == r.User {
			answer = r.describePlayer(p)
		} else {
			others = append(others, markdown.Escape(p.Name))
		}
	}
	switch {
	case !r.state.IsStory():
		answer.Text += "\n" + onlyInStory.In(r.Lang)
	case others != nil:
		answer.Text += "\n\n" + othersPlay.In(r.Lang, strings.Join(others, ", "))
	}
	return answer, err
}
