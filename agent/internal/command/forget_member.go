package command

import (
	"slices"

	"omen/internal/i18n"
	"omen/store"
)

// memberScope is the scope in which a moderator has somebody else forgotten.
const memberScope = "member"

var (
	whichMember = i18n.Text{
		EN: "Say whom to forget with the `user` option. For someone who has left, paste their user id.",
		JA: "`user` で対象のメンバーを指定してください。退出した人は、ユーザー ID を貼り付けると指定できます。",
	}
	userNeedsScope = i18n.Text{EN: "Nothing was erased: `user` goes only with `scope:member`.", JA: "何も消していません。`user` は `scope:member` と一緒に使ってください。"}
	confirmMember  = i18n.Text{
		EN: "Erase what <@%s> said to me anywhere in this server, my replies, and all that I learnt from it? Their reminders and players go too. This cannot be undone.",
		JA: "このサーバーで <@%s> が話したことと、その返事、そこから覚えたことをすべて消しますか？リマインダーとプレイヤーの設定も消えます。元には戻せません。",
	}
	memberForgotten = i18n.Text{EN: "🧹 I have forgotten what <@%s> said in this server.", JA: "🧹 このサーバーで <@%s> が話したことを忘れました。"}
)

func forgetMember(r *request) (Answer, error) {
	member := r.args["user"]
	switch {
	case r.args["scope"] != memberScope && r.args["scope"] != "":
		// Going by the scope alone would erase the caller, or the whole channel.
		return r.say(userNeedsScope)
	case r.Server == "":
		return r.say(onlyInServer)
	case !r.may(ManageMessages):
		return r.refuse(ManageMessages)
	case member == "":
		return r.say(whichMember)
	case r.isConfirmed():
		return Answer{Text: memberForgotten.In(r.Lang, member)}, r.do.Forgetting.ForgetMember(r.ctx, r.Server, member)
	}
	books, err := r.do.Lore.WrittenBy(r.ctx, member)
	if err != nil {
		return Answer{}, err
	}
	question := confirmMember.In(r.Lang, member)
	books = slices.DeleteFunc(books, func(book store.Lorebook) bool { return book.Server != r.Server })
	if len(books) > 0 {
		question += loreAtStake.In(r.Lang, len(books))
	}
	return r.confirm(question)
}
