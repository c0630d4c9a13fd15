package command

import (
	"errors"

	"omen/agent/internal/manage"
	"omen/internal/i18n"
)

var whoOption = Option{Name: "user", Kind: Member, Required: true, About: i18n.Text{EN: "Who", JA: "対象のメンバー"}}

var blockCommand = Command{
	Name:       "block",
	About:      i18n.Text{EN: "Have me ignore a member in this server", JA: "このサーバーで、あるメンバーを無視します"},
	Options:    []Option{whoOption},
	ServerOnly: true,
	needs:      ManageMessages,
	run:        block,
}

var unblockCommand = Command{
	Name:          "unblock",
	About:         i18n.Text{EN: "Have me listen to a member again", JA: "メンバーの無視をやめます"},
	Options:       []Option{whoOption},
	ServerOnly:    true,
	needs:         ManageMessages,
	isForEveryone: true, // A blocked moderator can unblock themselves.
	run:           unblock,
}

var (
	blocked        = i18n.Text{EN: "I now ignore <@%s> in this server. They can still use /forget and /memory.", JA: "このサーバーでは <@%s> を無視します。/forget と /memory は引き続き使えます。"}
	unblocked      = i18n.Text{EN: "I listen to <@%s> again.", JA: "<@%s> の無視をやめました。"}
	tooManyBlocked = i18n.Text{EN: "I can ignore at most %d members. /unblock one first.", JA: "無視できるのは%d人までです。先に /unblock してください。"}
)

func block(r *request) (Answer, error) {
	err := r.do.Settings.SetBlocked(r.ctx, r.state, r.args["user"], true)
	if errors.Is(err, manage.ErrTooManyBlocked) {
		return r.say(tooManyBlocked, manage.MaxBlocked)
	}
	return Answer{Text: blocked.In(r.Lang, r.args["user"])}, err
}

func unblock(r *request) (Answer, error) {
	err := r.do.Settings.SetBlocked(r.ctx, r.state, r.args["user"], false)
	return Answer{Text: unblocked.In(r.Lang, r.args["user"])}, err
}
