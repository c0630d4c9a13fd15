package setup

import (
	"cmp"
	"context"
	"strings"

	"omen/agent"
	"omen/agent/llm"
	"omen/internal/i18n"
	"omen/internal/setup/envfile"
	"omen/internal/setup/secrets"
	"omen/internal/setup/settings"
	"omen/internal/setup/typed"
)

// This file is the step of `omen setup` for hearing, speaking and drawing. It contacts no service.

const (
	speechPrefix    = "OMEN_SPEECH"
	voicevoxSetting = "OMEN_VOICEVOX_URL"
	usualVoicevox   = "http://127.0.0.1:50021"
)

var (
	textMediaLater = i18n.Text{
		EN: "Characters can also hear voice messages, speak and draw. `omen setup` turns those on.",
		JA: "ボイスメッセージの聞き取り、読み上げ、お絵かきは、あとから `omen setup` でオンにできます。",
	}
	textWhichMedia = i18n.Text{
		EN: "Characters can hear voice messages, speak and draw, each through a service of your choice. Change one?",
		JA: "ボイスメッセージの聞き取り、読み上げ、お絵かきに使うサービスを設定できます。変更しますか？",
	}
	textMediaStays = i18n.Text{
		EN: "%[1]s_MODEL stays on the former server, whose address and key go in %[1]s_URL and %[1]s_KEY.",
		JA: "%[1]s_MODEL は、引き続き前のサーバーを使います。そのアドレスとキーは %[1]s_URL と %[1]s_KEY に保存します。",
	}
	textMediaState   = i18n.Text{EN: "%s: %s", JA: "%s：%s"}
	textMediaOff     = i18n.Text{EN: "off", JA: "オフ"}
	textMediaModel   = i18n.Text{EN: "Model, or off [%s]: ", JA: "モデル名（off でオフ）[%s]: "}
	textMediaAddress = i18n.Text{EN: "The server's address [%s]: ", JA: "サーバーのアドレス [%s]: "}
	textWhichSpeaker = i18n.Text{EN: "What should speak?", JA: "読み上げには何を使いますか？"}
	textSpeechServer = i18n.Text{EN: "An OpenAI-compatible speech server", JA: "OpenAI 互換の音声合成サーバー"}
	textVoicevox     = i18n.Text{EN: "VOICEVOX or AivisSpeech", JA: "VOICEVOX または AivisSpeech"}
	textSpeakNothing = i18n.Text{EN: "Nothing: turn speech off", JA: "読み上げをオフにする"}
)

// mediaChoice is one of the three services, as the answers so far have left it.
type mediaChoice struct {
	agent.MediaService
	// prefix starts the names of its settings.
	prefix      string
	title, hint i18n.Text
	// voicevox is the address of an engine that speaks in place of a model.
	voicevox string
}

// mediaChoices are the three services.
type mediaChoices struct{ hearing, speech, drawing *mediaChoice }

func (c mediaChoices) inOrder() []*mediaChoice { return []*mediaChoice{c.hearing, c.speech, c.drawing} }

func (c mediaChoices) services() agent.Media {
	return agent.Media{
		Transcription: c.hearing.MediaService, Speech: c.speech.MediaService, Image: c.drawing.MediaService,
		VoicevoxURL: c.speech.voicevox,
	}
}

func newMediaChoices(present agent.Media) mediaChoices {
	return mediaChoices{
		hearing: &mediaChoice{
			MediaService: present.Transcription, prefix: "OMEN_TRANSCRIPTION",
			title: i18n.Text{EN: "Hearing voice messages", JA: "ボイスメッセージの聞き取り"},
			hint: i18n.Text{
				EN: "Members' voice messages will be sent to this server. Name its model, such as whisper-1. For whisper.cpp, any name will do.",
				JA: "メンバーのボイスメッセージが、このサーバーに送られます。モデル名（whisper-1 など）を入力してください。whisper.cpp なら、どんな名前でも構いません。",
			},
		},
		speech: &mediaChoice{
			MediaService: present.Speech, prefix: speechPrefix, voicevox: present.VoicevoxURL,
			title: i18n.Text{EN: "Speaking", JA: "読み上げ"},
			hint: i18n.Text{
				EN: "Replies will be sent to this server, in channels that turn on /channel voice. Name its model, such as tts-1.",
				JA: "/channel voice をオンにしたチャンネルの返事が、このサーバーに送られます。モデル名（tts-1 など）を入力してください。",
			},
		},
		drawing: &mediaChoice{
			MediaService: present.Image, prefix: "OMEN_IMAGE",
			title: i18n.Text{EN: "Drawing", JA: "お絵かき"},
			hint: i18n.Text{
				EN: "Descriptions of pictures will be sent to this server, and a hosted one charges for each. Name its model, such as gpt-image-2.",
				JA: "描く絵の説明が、このサーバーに送られます。クラウドのサービスでは1枚ごとに料金がかかります。モデル名（gpt-image-2 など）を入力してください。",
			},
		},
	}
}

func (w *Wizard) reviewMedia(context.Context) error {
	choices := newMediaChoices(w.current.Media)
	if w.hasChangedServer() {
		w.followChatServer(choices.inOrder())
	}
	if err := w.offerServices(choices.inOrder()); err != nil {
		return err
	}
	return w.reviewDailyLimits(choices)
}

// offerServices goes on until the owner keeps the services as they are.
func (w *Wizard) offerServices(choices []*mediaChoice) error {
	for {
		options := []string{textKeep.In(w.lang)}
		for _, choice := range choices {
			state := cmp.Or(choice.Model, secrets.Hide(choice.voicevox, w.secrets), textMediaOff.In(w.lang))
			options = append(options, textMediaState.In(w.lang, choice.title.In(w.lang), state))
		}
		picked, err := w.choose(textWhichMedia, options...)
		if err != nil || picked == 0 {
			return err
		}
		choice := choices[picked-1]
		if choice.prefix == speechPrefix {
			err = w.askSpeaker(choice)
		} else {
			err = w.askMediaModel(choice)
		}
		if err != nil {
			return err
		}
	}
}

// followChatServer has the new chat server offered for the services that are off and had no address of their own.
func (w *Wizard) followChatServer(choices []*mediaChoice) {
	for _, choice := range choices {
		if !choice.IsOn() && choice.BaseURL == w.current.Model.BaseURL {
			choice.BaseURL = w.server.BaseURL
			choice.APIKey = w.server.APIKey
		}
	}
}

// keepMediaInPlace returns the settings that hold the services at a chat server that is being replaced.
// Their keys, and members' voices, would otherwise go to the new server unasked.
func (w *Wizard) keepMediaInPlace() (changes []envfile.Assignment) {
	if !w.hasChangedServer() {
		return nil
	}
	for _, choice := range newMediaChoices(w.current.Media).inOrder() {
		hasNoServerYet := choice.BaseURL == llm.OpenAI && choice.APIKey == "" // OpenAI is then only the default.
		if choice.IsOn() && choice.BaseURL == w.current.Model.BaseURL && !hasNoServerYet {
			w.say(textMediaStays, choice.prefix)
			changes = append(changes,
				envfile.Assignment{Name: choice.prefix + "_URL", Value: choice.BaseURL},
				envfile.Assignment{Name: choice.prefix + "_KEY", Value: choice.APIKey})
		}
	}
	return changes
}

// askSpeaker lists the present kind of service first, so that Enter keeps it.
func (w *Wizard) askSpeaker(choice *mediaChoice) error {
	kinds := []i18n.Text{textSpeechServer, textVoicevox, textSpeakNothing}
	if choice.voicevox != "" {
		kinds[0], kinds[1] = kinds[1], kinds[0]
	}
	picked, err := w.choose(textWhichSpeaker, kinds[0].In(w.lang), kinds[1].In(w.lang), kinds[2].In(w.lang))
	if err != nil {
		return err
	}
	changed := *choice
	changed.Model = ""
	switch kinds[picked] {
	case textSpeechServer:
		return w.askMediaModel(choice)
	case textVoicevox:
		changed.voicevox, err = w.askAddress(cmp.Or(choice.voicevox, usualVoicevox), settings.ParseWebAddress)
	default:
		changed.voicevox = ""
	}
	if err != nil {
		return err
	}
	return w.saveMedia(choice, changed)
}

func (w *Wizard) askMediaModel(choice *mediaChoice) error {
	w.say(choice.hint)
	answer, err := w.ask(textMediaModel.With(cmp.Or(choice.Model, off)))
	if err != nil {
		return err
	}
	changed := *choice
	changed.Model = cmp.Or(typed.Narrow(answer), choice.Model, off)
	if strings.EqualFold(changed.Model, off) {
		changed.Model = ""
		return w.saveMedia(choice, changed)
	}
	changed.voicevox = ""
	changed.BaseURL, err = w.askAddress(cmp.Or(choice.BaseURL, llm.OpenAI), settings.ParseBaseURL)
	if err != nil {
		return err
	}
	changed.APIKey, err = w.askMediaKey(*choice, changed.BaseURL)
	if err != nil {
		return err
	}
	return w.saveMedia(choice, changed)
}

func (w *Wizard) askAddress(present string, parse func(string) (string, error)) (string, error) {
	prompt := textMediaAddress.With(secrets.Hide(present, w.secrets))
	return w.askUntilValid(prompt, func(answer string) (string, error) {
		if answer == "" {
			return present, nil
		}
		return parse(answer)
	})
}

// askMediaKey offers a key only for the server that it belongs to.
func (w *Wizard) askMediaKey(present mediaChoice, baseURL string) (string, error) {
	known := ""
	switch baseURL {
	case present.BaseURL:
		known = present.APIKey
	case w.server.BaseURL:
		known = w.server.APIKey
	}
	return w.askKeyOrKeep(known)
}

// saveMedia writes nothing if nothing has changed.
func (w *Wizard) saveMedia(choice *mediaChoice, changed mediaChoice) error {
	if changed == *choice {
		return nil
	}
	changes := []envfile.Assignment{{Name: choice.prefix + "_MODEL", Value: changed.Model}}
	if changed.IsOn() {
		key := changed.APIKey
		if changed.BaseURL == w.server.BaseURL && key == w.server.APIKey {
			key = "" // The service then shares the chat server's key, and a later change of that key too.
		}
		changes = append(changes,
			envfile.Assignment{Name: choice.prefix + "_URL", Value: changed.BaseURL},
			envfile.Assignment{Name: choice.prefix + "_KEY", Value: key})
	}
	if changed.voicevox != choice.voicevox {
		changes = append(changes, envfile.Assignment{Name: voicevoxSetting, Value: changed.voicevox})
	}
	*choice = changed
	return w.save(changes...)
}
