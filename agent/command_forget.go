package agent

import "omen/internal/i18n"

var forgetCommand = Command{
	Name:  "forget",
	About: i18n.Text{EN: "Erase what I remember", JA: "記憶を消します"},
	Options: []Option{{Name: "scope", About: i18n.Text{EN: "What to erase", JA: "消す範囲"}, Choices: []Choice{
		{Value: "channel", Label: i18n.Text{EN: "channel: everything here", JA: "channel：このチャンネルのすべて"}},
	}}},
	run: forget,
}

var (
	confirmChannel = i18n.Text{
		EN: "Erase this channel's conversation and memory, for everyone? This cannot be undone. The character and settings stay.",
		JA: "このチャンネルの会話と記憶を、全員の分まとめて消しますか？元には戻せません。キャラクターと設定は残ります。",
	}
	forgotChannel = i18n.Text{EN: "🧹 I have forgotten everything in this channel.", JA: "🧹 このチャンネルの記憶をすべて消しました。"}
	eraseLabel    = i18n.Text{EN: "Erase", JA: "消す"}
	cancelLabel   = i18n.Text{EN: "Cancel", JA: "やめる"}
	cancelled     = i18n.Text{EN: "Nothing was erased.", JA: "何も消していません。"}
)

func forget(r *request) (Answer, error) {
	switch {
	case r.args["confirm"] == "no":
		return r.say(cancelled)
	case !r.may(ManageMessages):
		return r.refuse(ManageMessages)
	case r.args["confirm"] != "yes":
		return Answer{Text: confirmChannel.In(r.Lang), Buttons: []Button{
			{Label: eraseLabel.In(r.Lang), Args: Args{"scope": "channel", "confirm": "yes"}, Danger: true},
			{Label: cancelLabel.In(r.Lang), Args: Args{"confirm": "no"}},
		}}, nil
	}
	r.Interrupt(r.Channel)
	r.overheard.drop(func(channel string, _ overheardLine) bool { return channel == r.Channel })
	if err := r.store.Erase(r.ctx, r.Channel); err != nil {
		return Answer{}, err
	}
	r.Interrupt(r.Channel)
	return r.announce(forgotChannel)
}
