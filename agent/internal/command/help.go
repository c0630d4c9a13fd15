package command

import (
	"omen/internal/i18n"
)

var (
	helpInServer = i18n.Text{
		EN: "Mention me or reply to me, and I'll answer. Ask for another character at any time. I remember what you say to me here.",
		JA: "メンションか返信で話しかけてください。頼めば、ほかのキャラクターにも交代します。ここで私に話したことは覚えています。",
	}
	helpInPrivate = i18n.Text{
		EN: "Just write, and I'll answer. Ask for another character at any time. I remember what you say to me here.",
		JA: "そのまま話しかけてください。頼めば、ほかのキャラクターにも交代します。ここで私に話したことは覚えています。",
	}
	inPostMenu = i18n.Text{EN: "`%s` (under Apps in a post's menu)", JA: "`%s`（投稿のメニューの「アプリ」から）"}
)

// helpCommand is a function, as a variable could not refer to the list that holds it.
func helpCommand() Command {
	return Command{Name: "help", About: i18n.Text{EN: "Show a short guide", JA: "使い方を表示します"}, run: help}
}

func help(r *request) (Answer, error) {
	text := helpInServer.In(r.Lang)
	if r.Server == "" {
		text = helpInPrivate.In(r.Lang)
	}
	text += "\n"
	for _, command := range All() {
		if r.may(command.needs) && (r.Server != "" || !command.ServerOnly) {
			text += "\n" + r.howToUse(command) + " " + command.About.In(r.Lang)
		}
	}
	return Answer{Text: text}, nil
}

func (r *request) howToUse(command Command) string {
	if command.IsOnMessage() && r.HasMenus {
		return inPostMenu.In(r.Lang, command.Menu.In(r.Lang))
	}
	return "`/" + command.Name + "`"
}
