package setup

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"log/slog"
	"os"

	"github.com/peterh/liner"

	"omen/agent/llm"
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
	textNotSaved   = i18n.Text{EN: "write %s: %w", JA: "%s に書き込めません：%w"}
	textOverridden = i18n.Text{
		EN: "%s is also set in the environment, which overrides .env. Unset it there before you start Omen.",
		JA: "%s は環境変数にも設定されていて、.env よりそちらが優先されます。Omen を起動する前に、環境変数のほうを消してください。",
	}
	textChooseAnother = i18n.Text{EN: "Choose something else", JA: "ほかの方法を選ぶ"}
	textDidNotWork    = i18n.Text{EN: "That did not work: %v", JA: "接続できませんでした：%v"}
)

// ErrStopped means that the owner left set-up before its end.
var ErrStopped = i18n.Errorf(i18n.Text{
	EN: "set-up was stopped; run omen again to go on",
	JA: "セットアップを中断しました。もう一度 omen を実行すると、続きから再開できます",
})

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
	// isRerun is set in `omen setup`, which also asks for what is set.
	isRerun bool
	// server is the default provider, as the answers so far have left it. It is zero for the built-in model.
	server llm.Config
}

// NewWizard returns a wizard that talks to the owner through input and output.
func NewWizard(current *settings.Settings, input Prompter, output io.Writer, log *slog.Logger) *Wizard {
	return &Wizard{
		dialogue:     dialogue{input: input, output: output, lang: current.Lang, secrets: current.Secrets()},
		current:      current,
		server:       serverOf(current),
		log:          log,
		envPath:      envfile.Path,
		localServers: usualLocalServers,
	}
}

// serverOf returns the default provider, or the zero value if Omen runs the model itself.
func serverOf(s *settings.Settings) llm.Config {
	if s.Local.Model != "" {
		return llm.Config{}
	}
	return s.Model
}

// usesBuiltin reports whether the answers so far have Omen run the model itself.
func (w *Wizard) usesBuiltin() bool { return w.server.BaseURL == "" }

// Run asks its questions. The caller must load the settings again afterwards. The
// token may still be missing then, as the owner can leave Discord for later.
func (w *Wizard) Run(ctx context.Context, missing Missing) error {
	err := w.askFor(ctx, missing)
	if wasStopped(ctx, err) {
		return ErrStopped
	}
	if err == nil {
		w.say(textMediaLater)
	}
	return err
}

func wasStopped(ctx context.Context, err error) bool {
	return errors.Is(err, liner.ErrPromptAborted) || errors.Is(err, io.EOF) || ctx.Err() != nil
}

func (w *Wizard) askFor(ctx context.Context, missing Missing) error {
	w.say(textWelcome)
	var err error
	switch {
	case missing.provider:
		err = w.setUpProvider(ctx)
		if err == nil && w.usesBuiltin() {
			err = w.offerEmbedder(ctx)
		}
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
		return i18n.Errorf(textNotSaved, w.envPath, err)
	}
	w.say(textSaved)
	w.warnOfOverrides(changes)
	if needsKey {
		w.madeKey = true
		w.say(textMadeKey)
	}
	return nil
}

// warnOfOverrides names each saved value that will have no effect.
func (w *Wizard) warnOfOverrides(changes []envfile.Assignment) {
	for _, change := range changes {
		if value := os.Getenv(change.Name); value != "" && value != change.Value {
			w.say(textOverridden, change.Name)
		}
	}
}

func newKey() string {
	key := make([]byte, settings.KeyLength)
	rand.Read(key)
	return base64.StdEncoding.EncodeToString(key)
}
