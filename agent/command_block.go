package agent

import (
	"slices"

	"omen/internal/i18n"
	"omen/store"
)

const maxBlocked = 1000

var (
	blockCommand   = blocking("block", i18n.Text{EN: "Have me ignore a member in this server", JA: "このサーバーで、あるメンバーを無視します"})
	unblockCommand = blocking("unblock", i18n.Text{EN: "Have me listen to a member again", JA: "メンバーの無視をやめます"})

	onlyInServer   = i18n.Text{EN: "That works only in a server.", JA: "この操作はサーバーの中でだけ使えます。"}
	blocked        = i18n.Text{EN: "I now ignore <@%s> in this server. They can still use /forget and /memory.", JA: "このサーバーでは <@%s> を無視します。/forget と /memory は引き続き使えます。"}
	unblocked      = i18n.Text{EN: "I listen to <@%s> again.", JA: "<@%s> の無視をやめました。"}
	tooManyBlocked = i18n.Text{EN: "I can ignore at most %d members. /unblock one first.", JA: "無視できるのは%d人までです。先に /unblock してください。"}
	notLetIn       = i18n.Text{EN: "I am not available to you here. /forget and /memory still work.", JA: "ここでは、このボットを利用できません。/forget と /memory は使えます。"}
)

func blocking(name string, about i18n.Text) Command {
	who := Option{Name: "user", Kind: Member, Required: true, About: i18n.Text{EN: "Who", JA: "対象のメンバー"}}
	return Command{Name: name, About: about, Options: []Option{who}, ServerOnly: true, needs: ManageMessages, always: name == "unblock", run: func(r *request) (Answer, error) {
		user, done := r.args["user"], unblocked
		if name == "block" {
			if done = blocked; len(r.server.Blocked) >= maxBlocked {
				return r.say(tooManyBlocked, maxBlocked)
			}
		}
		_, err := r.store.UpdateServer(r.ctx, r.Server, func(s *store.Server) {
			if s.Blocked = slices.DeleteFunc(s.Blocked, func(id string) bool { return id == user }); name == "block" {
				s.Blocked = append(s.Blocked, user)
			}
		})
		return Answer{Text: done.In(r.Lang, user)}, err
	}}
}
