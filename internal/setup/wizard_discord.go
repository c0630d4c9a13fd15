package setup

import (
	"context"
	"errors"

	"omen/bot"
	"omen/internal/i18n"
	"omen/internal/setup/envfile"
)

var (
	textWhereToTalk = i18n.Text{EN: "Where do you want to talk?", JA: "どこで話しますか？"}
	textOnDiscord   = i18n.Text{EN: "On Discord (about two minutes to set up)", JA: "Discord で（設定は2分ほど）"}
	textInTerminal  = i18n.Text{EN: "Here in the terminal, for now (next time: omen chat)", JA: "まずはこのターミナルで（次回からは omen chat）"}
	textPortal      = i18n.Text{
		EN: `1. Open https://discord.com/developers/applications and press New Application.
2. On its Bot page, turn on Message Content Intent and save.
3. On the same page, press Reset Token and copy the token.`,
		JA: `1. https://discord.com/developers/applications を開き、New Application を押します。
2. Bot ページで Message Content Intent をオンにして保存します。
3. 同じページで Reset Token を押し、トークンをコピーします。`,
	}
	textToken    = i18n.Text{EN: "Token (hidden; empty to skip): ", JA: "トークン（表示されません。空欄でスキップ）: "}
	textBadToken = i18n.Text{
		EN: "Discord refused that token. Copy it from the Bot page, not the client secret.",
		JA: "このトークンは Discord に拒否されました。Client Secret ではなく、Bot ページのトークンをコピーしてください。",
	}
	textUnchecked = i18n.Text{EN: "The token is kept unchecked: %v", JA: "トークンは確認できないまま保存します：%v"}
	textSignedIn  = i18n.Text{EN: "That is %s. Invite it to your server with this link:\n%s", JA: "%s として接続できました。次のリンクからサーバーに招待してください：\n%s"}
)

// setUpDiscord leads the owner to a token, unless they leave Discord for later.
func (w *Wizard) setUpDiscord(ctx context.Context) error {
	wantsDiscord, err := w.confirm(textWhereToTalk, textOnDiscord.In(w.lang), textInTerminal.In(w.lang))
	if err != nil || !wantsDiscord {
		return err
	}
	w.say(textPortal)
	return w.askToken(ctx, textToken)
}

// askToken asks for a token until Discord does not refuse it. An empty answer changes nothing.
func (w *Wizard) askToken(ctx context.Context, prompt i18n.Text) (err error) {
	config := w.current.Discord
	config.Log = w.log
	for {
		config.Token, err = w.askSecret(prompt)
		if err != nil || config.Token == "" {
			return err
		}
		application, err := bot.Check(ctx, config)
		switch {
		case errors.Is(err, bot.ErrToken):
			w.say(textBadToken)
			continue
		case err != nil:
			w.sayFailure(textUnchecked, err)
		default:
			w.say(textSignedIn, application.Name, application.Invite)
		}
		return w.save(envfile.Assignment{Name: "DISCORD_TOKEN", Value: config.Token})
	}
}
