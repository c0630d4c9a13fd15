package setup

import (
	"cmp"

	"omen/internal/i18n"
	"omen/internal/setup/envfile"
	"omen/internal/setup/settings"
	"omen/internal/setup/typed"
)

// This file is the part of `omen setup` for the daily limits on audio and pictures.

var (
	textDailyLimits = i18n.Text{
		EN: "Each server has a daily limit, of which one member may use a fifth. Write an amount, or off for no limit.",
		JA: "サーバーごとに1日の上限があり、1人が使えるのはその5分の1です。上限か、off（上限なし）を入力してください。",
	}
	textsOfLimits = map[string]i18n.Text{
		"OMEN_DAILY_AUDIO":    {EN: "Audio a day, heard and spoken [%s]: ", JA: "1日の音声の長さ（聞き取りと読み上げの合計）[%s]: "},
		"OMEN_DAILY_PICTURES": {EN: "Pictures a day [%s]: ", JA: "1日の絵の枚数 [%s]: "},
	}
)

// reviewDailyLimits asks only about the services that the choices leave on.
func (w *Wizard) reviewDailyLimits(choices mediaChoices) error {
	services := choices.services()
	services.Daily = w.current.Media.Daily
	limits := settings.DailyLimits(services)
	if limits != nil {
		w.say(textDailyLimits)
	}
	for _, limit := range limits {
		value, err := w.askDailyLimit(limit)
		if err == nil && value != limit.Value {
			err = w.save(envfile.Assignment{Name: limit.Name, Value: value})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Wizard) askDailyLimit(limit settings.DailyLimit) (string, error) {
	return w.askUntilValid(textsOfLimits[limit.Name].With(limit.Value), func(answer string) (string, error) {
		value := cmp.Or(typed.Narrow(answer), limit.Value)
		return value, limit.Check(value)
	})
}
