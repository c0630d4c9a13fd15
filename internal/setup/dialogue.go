package setup

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"omen/internal/i18n"
	"omen/internal/setup/secrets"
	"omen/internal/setup/settings"
	"omen/internal/setup/typed"
)

var (
	textNumber        = i18n.Text{EN: "Number [1]: ", JA: "番号 [1]: "}
	textNoHiddenInput = i18n.Text{
		EN: "a key cannot be typed unseen here (%w); set TERM=xterm, or put the key in .env",
		JA: "このターミナルでは、キーを隠して入力できません（%w）。TERM=xterm を設定するか、キーを .env に直接書いてください",
	}
	textBadNumber = i18n.Text{EN: "Type a number from 1 to %d.", JA: "1〜%d の番号を入力してください。"}
)

// Prompter is the part of a line editor that set-up uses.
type Prompter interface {
	Prompt(prompt string) (string, error)
	PasswordPrompt(prompt string) (string, error)
}

// dialogue puts questions to the owner, in the owner's language.
type dialogue struct {
	input  Prompter
	output io.Writer
	lang   string
	// secrets are the keys and tokens that are set or have been typed, which are never shown.
	secrets []string
}

func (d *dialogue) say(text i18n.Text, args ...any) {
	fmt.Fprintf(d.output, "\n%s\n", text.With(args...).In(d.lang))
}

// sayFailure says a text that takes an error. A server may have quoted a key in the error.
func (d *dialogue) sayFailure(text i18n.Text, err error) {
	d.say(text, secrets.Hide(i18n.Describe(err).In(d.lang), d.secrets))
}

// sayBadAnswer says why an answer cannot be used, right below that answer.
func (d *dialogue) sayBadAnswer(err error) { fmt.Fprintln(d.output, i18n.Describe(err).In(d.lang)) }

func (d *dialogue) ask(prompt i18n.Text) (string, error) {
	answer, err := d.input.Prompt(prompt.In(d.lang))
	return strings.TrimSpace(answer), err
}

// askUntilValid asks until parse accepts the answer, and returns what parse made of it.
func (d *dialogue) askUntilValid(prompt i18n.Text, parse func(answer string) (string, error)) (string, error) {
	for {
		answer, err := d.ask(prompt)
		if err != nil {
			return "", err
		}
		value, err := parse(answer)
		if err == nil {
			return value, nil
		}
		d.sayBadAnswer(err)
	}
}

// askSecret asks until the answer is empty or could be a key.
func (d *dialogue) askSecret(prompt i18n.Text) (string, error) {
	for {
		answer, err := d.input.PasswordPrompt(prompt.In(d.lang))
		if err != nil {
			return "", i18n.Errorf(textNoHiddenInput, err)
		}
		secret, err := settings.ParseToken(answer)
		if err == nil {
			d.secrets = append(d.secrets, secret)
			return secret, nil
		}
		d.sayBadAnswer(err)
	}
}

func (d *dialogue) list(options []string) {
	for i, option := range options {
		fmt.Fprintf(d.output, "  %d) %s\n", i+1, option)
	}
}

// choose asks until the owner picks an option, and returns the option's index.
func (d *dialogue) choose(question i18n.Text, options ...string) (int, error) {
	d.say(question)
	d.list(options)
	for {
		answer, err := d.ask(textNumber)
		if err != nil {
			return 0, err
		}
		if index, ok := findOption(answer, options); ok {
			return index, nil
		}
		fmt.Fprintln(d.output, textBadNumber.In(d.lang, len(options)))
	}
}

// confirm offers two options, and reports whether the owner picked the first.
func (d *dialogue) confirm(question i18n.Text, yes, no string) (bool, error) {
	choice, err := d.choose(question, yes, no)
	if err != nil {
		return false, err
	}
	return choice == 0, nil
}

// findOption reads an answer as an option's number or its text. An empty answer
// picks the first option.
func findOption(answer string, options []string) (index int, ok bool) {
	if number, err := strconv.Atoi(typed.Narrow(answer)); err == nil {
		return number - 1, number >= 1 && number <= len(options)
	}
	if index := slices.Index(options, answer); index >= 0 {
		return index, true
	}
	return 0, answer == "" && len(options) > 0
}
