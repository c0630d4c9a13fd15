package main

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/peterh/liner"

	"omen/bot"
	"omen/internal/i18n"
)

var (
	setupWelcome = i18n.Text{
		EN: "Welcome to Omen. A few questions, and your characters can talk. Ctrl-C stops.",
		JA: "Omen へようこそ。いくつかの質問に答えると、キャラクターと話せるようになります。Ctrl-C で中断できます。",
	}
	setupSaved   = i18n.Text{EN: "Saved in .env.", JA: ".env に保存しました。"}
	setupMadeKey = i18n.Text{
		EN: "It also has a new OMEN_KEY, which encrypts the characters' memory. Keep a copy: without it, the memory cannot be read.",
		JA: "キャラクターの記憶を暗号化する OMEN_KEY も作成しました。なくすと記憶を読めなくなるので、控えを取っておいてください。",
	}
	setupNumber    = i18n.Text{EN: "Number [1]: ", JA: "番号 [1]: "}
	setupBadNumber = i18n.Text{EN: "Type a number from 1 to %d.", JA: "1〜%d の番号を入力してください。"}
	setupDiscord   = i18n.Text{EN: "Where do you want to talk?", JA: "どこで話しますか？"}
	setupOnline    = i18n.Text{EN: "On Discord (about two minutes to set up)", JA: "Discord で（設定は2分ほど）"}
	setupHere      = i18n.Text{EN: "Here in the terminal, for now (next time: omen chat)", JA: "まずはこのターミナルで（次回からは omen chat）"}
	setupPortal    = i18n.Text{
		EN: `1. Open https://discord.com/developers/applications and press New Application.
2. On its Bot page, turn on Message Content Intent and save.
3. On the same page, press Reset Token and copy the token.`,
		JA: `1. https://discord.com/developers/applications を開き、New Application を押します。
2. Bot ページで Message Content Intent をオンにして保存します。
3. 同じページで Reset Token を押し、トークンをコピーします。`,
	}
	setupToken    = i18n.Text{EN: "Token (hidden; empty to skip): ", JA: "トークン（表示されません。空欄でスキップ）: "}
	setupBadToken = i18n.Text{
		EN: "Discord refused that token. Copy it from the Bot page, not the client secret.",
		JA: "このトークンは Discord に拒否されました。Client Secret ではなく、Bot ページのトークンをコピーしてください。",
	}
	setupUnchecked = i18n.Text{EN: "The token is kept unchecked: %v", JA: "トークンは確認できないまま保存します：%v"}
	setupSignedIn  = i18n.Text{EN: "That is %s. Invite it to your server with this link:\n%s", JA: "%s として接続できました。次のリンクからサーバーに招待してください：\n%s"}
)

// prompter is the part of the line editor that set-up uses.
type prompter interface {
	Prompt(string) (string, error)
	PasswordPrompt(string) (string, error)
}

// wizard asks for the settings that are missing.
type wizard struct {
	*app
	ctx     context.Context
	input   prompter
	output  io.Writer
	envFile string
	// nearby are the addresses at which to look for a local server.
	nearby []string
}

var errStopped = errors.New("set-up was stopped; run omen again to go on")

func setUp(a *app, pickModel, discord bool) error {
	ctx, cancel := interruptible()
	defer cancel()
	editor := newEditor()
	defer editor.Close()
	w := &wizard{app: a, ctx: ctx, input: editor, output: os.Stdout, envFile: envFile, nearby: localServers}
	err := w.run(pickModel, discord)
	if errors.Is(err, liner.ErrPromptAborted) || errors.Is(err, io.EOF) || ctx.Err() != nil {
		return usageError{errStopped}
	}
	return err
}

func (w *wizard) run(pickModel, discord bool) error {
	w.say(setupWelcome)
	if w.needsModel() || pickModel {
		if err := w.setUpModel(pickModel); err != nil {
			return err
		}
	}
	if !discord {
		return nil
	}
	if choice, err := w.choose(setupDiscord, setupOnline.In(w.lang), setupHere.In(w.lang)); err != nil || choice == 1 {
		return err
	}
	return w.setUpDiscord()
}

func (w *wizard) say(text i18n.Text, args ...any) {
	fmt.Fprintf(w.output, "\n%s\n", text.In(w.lang, args...))
}

func (w *wizard) ask(prompt i18n.Text) (string, error) {
	answer, err := w.input.Prompt(prompt.In(w.lang))
	return strings.TrimSpace(answer), err
}

// askSecret asks until the answer is empty or could be a key.
func (w *wizard) askSecret(prompt i18n.Text) (string, error) {
	for {
		answer, err := w.input.PasswordPrompt(prompt.In(w.lang))
		if err != nil {
			return "", err
		}
		if answer, err = secret(bot.CleanToken(answer)); err == nil {
			return answer, nil
		}
		fmt.Fprintln(w.output, err)
	}
}

func (w *wizard) list(options []string) {
	for i, option := range options {
		fmt.Fprintf(w.output, "  %d) %s\n", i+1, option)
	}
}

// numbered reads an answer as an option's number or text. Empty is the first.
func numbered(answer string, options []string) (int, bool) {
	if n, err := strconv.Atoi(narrow(answer)); err == nil {
		return n - 1, n >= 1 && n <= len(options)
	}
	i := slices.Index(options, answer)
	return max(i, 0), i >= 0 || answer == "" && len(options) > 0
}

func (w *wizard) choose(question i18n.Text, options ...string) (int, error) {
	w.say(question)
	w.list(options)
	for {
		answer, err := w.ask(setupNumber)
		if i, ok := numbered(answer, options); ok || err != nil {
			return i, err
		}
		fmt.Fprintln(w.output, setupBadNumber.In(w.lang, len(options)))
	}
}

// save writes each part's answers at once, so that stopping later loses none.
func (w *wizard) save(changes ...assignment) error {
	// A store that exists may be waiting for the key that it was made with.
	makesKey := w.key == nil && !isPostgres(w.store) && !exists(w.store)
	if makesKey {
		w.key = make([]byte, keyLength)
		rand.Read(w.key)
		changes = append(changes, assignment{name: "OMEN_KEY", value: base64.StdEncoding.EncodeToString(w.key)})
	}
	if err := updateEnvFile(w.envFile, changes); err != nil {
		return fmt.Errorf("write %s: %w", w.envFile, err)
	}
	if w.say(setupSaved); makesKey {
		w.say(setupMadeKey)
	}
	return nil
}

func (w *wizard) setUpDiscord() (err error) {
	w.say(setupPortal)
	for config := w.discord; ; {
		if config.Token, err = w.askSecret(setupToken); err != nil || config.Token == "" {
			return err
		}
		switch app, err := bot.Check(w.ctx, config); {
		case errors.Is(err, bot.ErrToken):
			w.say(setupBadToken)
			continue
		case err != nil:
			w.say(setupUnchecked, err)
		default:
			w.say(setupSignedIn, app.Name, app.Invite)
		}
		return w.save(assignment{name: "DISCORD_TOKEN", value: config.Token})
	}
}
