package command

import (
	"slices"

	"omen/internal/i18n"
	"omen/store"
)

var forgetCommand = Command{
	Name:  "forget",
	About: i18n.Text{EN: "Erase what I remember", JA: "記憶を消します"},
	Options: []Option{{Name: "scope", About: i18n.Text{EN: "What to erase", JA: "消す範囲"}, Choices: []Choice{
		{Value: "me", Label: i18n.Text{EN: "me: what I said here", JA: "me：ここで自分が話したこと"}},
		{Value: "channel", Label: i18n.Text{EN: "channel: everything here", JA: "channel：このチャンネルのすべて"}},
		{Value: "everywhere", Label: i18n.Text{EN: "everywhere: what I said anywhere", JA: "everywhere：自分が話したことすべて"}},
		{Value: memberScope, Label: i18n.Text{EN: "member: what one member said in this server", JA: "member：あるメンバーがこのサーバーで話したこと"}},
	}}, {Name: "user", Kind: Member, About: i18n.Text{EN: "Whom to forget, with scope:member", JA: "忘れるメンバー（scope:member のとき）"}}},
	isForEveryone: true,
	run:           forget,
}

// scope is how much /forget erases.
type scope struct {
	name                 string
	needs                Right
	label, confirm, done i18n.Text
}

var scopes = []scope{
	{
		name:  "me",
		label: i18n.Text{EN: "Me, here", JA: "ここでの自分"},
		confirm: i18n.Text{
			EN: "Erase what you said to me here, my replies, and all that I learnt from it? This cannot be undone.",
			JA: "ここであなたが話したことと、その返事、そこから覚えたことをすべて消しますか？元には戻せません。",
		},
		done: i18n.Text{EN: "🧹 I have forgotten what you said here.", JA: "🧹 ここであなたが話したことを忘れました。"},
	},
	{
		name: "channel", needs: ManageMessages,
		label: i18n.Text{EN: "This whole channel", JA: "このチャンネル全体"},
		confirm: i18n.Text{
			EN: "Erase this channel's conversation and memory, for everyone? This cannot be undone. The character and settings stay.",
			JA: "このチャンネルの会話と記憶を、全員の分まとめて消しますか？元には戻せません。キャラクターと設定は残ります。",
		},
		done: i18n.Text{EN: "🧹 I have forgotten everything in this channel.", JA: "🧹 このチャンネルの記憶をすべて消しました。"},
	},
	{
		name:  "everywhere",
		label: i18n.Text{EN: "Me, everywhere", JA: "すべての場所の自分"},
		confirm: i18n.Text{
			EN: "Erase what you said to me in every server and DM, my replies, and all that I learnt from it? This cannot be undone.",
			JA: "すべてのサーバーと DM で、あなたが話したことと、その返事、そこから覚えたことを消しますか？元には戻せません。",
		},
		done: i18n.Text{EN: "🧹 I have forgotten you, everywhere.", JA: "🧹 すべての場所で、あなたのことを忘れました。"},
	},
}

var whatToForget = i18n.Text{EN: "What should I forget?", JA: "何を忘れましょうか？"}

func forget(r *request) (Answer, error) {
	if r.args["scope"] == memberScope || r.args["user"] != "" {
		return forgetMember(r)
	}
	i := slices.IndexFunc(scopes, func(s scope) bool { return s.name == r.args["scope"] })
	if i < 0 {
		return r.offerScopes()
	}
	chosen := scopes[i]
	if !r.may(chosen.needs) {
		return r.refuse(chosen.needs)
	}
	if !r.isConfirmed() {
		warning, err := r.warnOfLore(chosen.name)
		if err != nil {
			return Answer{}, err
		}
		return r.confirm(chosen.confirm.In(r.Lang) + warning)
	}
	answer := Answer{Text: chosen.done.In(r.Lang)}
	switch chosen.name {
	case "channel":
		answer.Public = true
		return answer, r.do.Forgetting.Forget(r.ctx, r.Channel, store.Erasure{All: true})
	case "me":
		return answer, r.do.Forgetting.Forget(r.ctx, r.Channel, store.Erasure{Person: r.User})
	}
	return answer, r.do.Forgetting.ForgetEverywhere(r.ctx, r.User)
}

func (r *request) offerScopes() (Answer, error) {
	offer := Answer{Text: whatToForget.In(r.Lang)}
	for _, s := range scopes {
		if r.may(s.needs) {
			offer.Buttons = append(offer.Buttons, Button{Label: s.label.In(r.Lang), Args: Args{"scope": s.name}})
		}
	}
	return offer, nil
}
