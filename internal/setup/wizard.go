package setup

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/peterh/liner"

	"omen/internal/i18n"
	"omen/internal/setup/envfile"
	"omen/internal/setup/settings"
	"omen/internal/setup/storage"
)

var (
	textWelcome = i18n.Text{
		EN: "Welcome to Omen. A few questions, and your characters can talk. Ctrl-C stops.",
		JA: "Omen へようこそ。いくつかの質問に答えると、キャラクターと話せるようになります。Ctrl-C で中断できます。",
	}
	textSaved   = i18n.Text{EN: "Saved in .env.", JA: ".env に保存しました。"}
	textMadeKey = i18n.Text{
		EN: "It also has a new OMEN_KEY, which encrypts the characters' memory. Keep a copy: without it, the memory cannot be read.",
		JA: "キャラクターの記憶を暗号化する OMEN_KEY も作成しました。なくすと記憶を読めなくなるので、控えを取っておいてください。",
	}
	textChooseAnother = i18n.Text{EN: "Choose something else", JA: "ほかの方法を選ぶ"}
	textDidNotWork    = i18n.Text{EN: "That did not work: %v", JA: "接続できませんでした：%v"}
)

// ErrStopped means that the owner left set-up before its end.
var ErrStopped = errors.New("set-up was stopped; run omen again to go on")

// Wizard asks for the settings that are missing, and saves the answers in .env.
type Wizard struct {
	dialogue
	// current holds the settings from before set-up. The wizard does not change them.
	current *settings.Settings
	log     *slog.Logger
	envPath string
	// localServers are the addresses at which to look for a running model server.
	localServers []string
	madeKey      bool
}

// NewWizard returns a wizard that talks to the owner through input and output.
func NewWizard(current *settings.Settings, input Prompter, output io.Writer, log *slog.Logger) *Wizard {
	return &Wizard{
		dialogue:     dialogue{input: input, output: output, lang: current.Lang},
		current:      current,
		log:          log,
		envPath:      envfile.Path,
		localServers: usualLocalServers,
	}
}

// Run asks its questions. The caller must load the settings again afterwards. The
// token may still be missing then, as the owner can leave Discord for later.
func (w *Wizard) Run(ctx context.Context, missing Missing) error {
	err := w.askFor(ctx, missing)
	if errors.Is(err, liner.ErrPromptAborted) || errors.Is(err, io.EOF) || ctx.Err() != nil {
		return ErrStopped
	}
	return err
}

func (w *Wizard) askFor(ctx context.Context, missing Missing) error {
	w.say(textWelcome)
	var err error
	switch {
	case missing.provider:
		err = w.setUpProvider(ctx)
	case missing.modelName != nil:
		err = w.setUpModelName(ctx)
	}
	if err != nil || !missing.token {
		return err
	}
	return w.setUpDiscord(ctx)
}

// save writes one step's answers at once, so that stopping later loses none of them.
// The first save for a new store also makes the store's key.
func (w *Wizard) save(changes ...envfile.Assignment) error {
	hasKey := w.current.Key != nil || w.madeKey
	// A store that exists may have been made with a key that is not set just now.
	needsKey := !hasKey && storage.IsAbsentFile(w.current.Store)
	if needsKey {
		changes = append(changes, envfile.Assignment{Name: "OMEN_KEY", Value: newKey()})
	}
	if err := envfile.Update(w.envPath, changes); err != nil {
		return fmt.Errorf("write %s: %w", w.envPath, err)
	}
	w.say(textSaved)
	if needsKey {
		w.madeKey = true
		w.say(textMadeKey)
	}
	return nil
}

func newKey() string {
	key := make([]byte, settings.KeyLength)
	rand.Read(key)
	return base64.StdEncoding.EncodeToString(key)
}
