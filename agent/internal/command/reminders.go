package command

import (
	"errors"
	"strings"

	"omen/agent/internal/manage"
	"omen/agent/internal/when"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

// /reminders has no options of its own. Its menu runs it again with cancel:ID.
var remindersCommand = Command{
	Name:          "reminders",
	About:         i18n.Text{EN: "See and cancel your reminders and look-ups", JA: "自分のリマインダーと調べものを確認・取り消しします"},
	Inner:         []string{"cancel"},
	isForEveryone: true,
	run:           showReminders,
}

// listedLength is how many characters of a line let all of a member's reminders fit in one message.
const listedLength = 90

var (
	noReminders = i18n.Text{
		EN: "You have no reminders. To set one, ask a character: \"Remind me in 20 minutes to stretch.\"",
		JA: "リマインダーはありません。「20分後にストレッチって知らせて」のように、キャラクターに頼むと設定できます。",
	}
	yourReminders     = i18n.Text{EN: "**Your reminders**", JA: "**あなたのリマインダー**"}
	inOtherChannel    = i18n.Text{EN: " (elsewhere)", JA: "（別の場所）"}
	pickReminder      = i18n.Text{EN: "Choose one to cancel it…", JA: "選ぶと取り消します"}
	reminderCancelled = i18n.Text{EN: "🧹 Cancelled.", JA: "🧹 取り消しました。"}
	reminderGone      = i18n.Text{EN: "That reminder is no longer there.", JA: "そのリマインダーは、もうありません。"}
)

func showReminders(r *request) (Answer, error) {
	var lines []string
	if id, isGiven := r.args["cancel"]; isGiven {
		switch err := r.do.Reminders.Cancel(r.ctx, r.User, id); {
		case errors.Is(err, manage.ErrNoReminder):
			lines = append(lines, reminderGone.In(r.Lang))
		case err != nil:
			return Answer{}, err
		default:
			lines = append(lines, reminderCancelled.In(r.Lang))
		}
	}
	reminders, err := r.do.Reminders.List(r.ctx, r.User)
	if len(reminders) == 0 {
		return Answer{Text: strings.Join(append(lines, noReminders.In(r.Lang)), "\n")}, err
	}

	lines = append(lines, yourReminders.In(r.Lang))
	picker := &Picker{Prompt: pickReminder.In(r.Lang), Option: "cancel"}
	for _, reminder := range reminders {
		line := r.describeReminder(reminder)
		lines = append(lines, "- "+line)
		picker.Choices = append(picker.Choices, Choice{Value: reminder.ID, Label: i18n.Same(line)})
	}
	return Answer{Text: strings.Join(lines, "\n"), Picker: picker}, nil
}

// describeReminder gives the time on the clock by which it was set, which may be another server's.
func (r *request) describeReminder(reminder store.Reminder) string {
	line := "⏰ "
	if reminder.LookUp != nil {
		line = "🔎 "
	}
	line += when.Say(reminder.Due, r.now.In(reminder.Due.Location()), r.Lang)
	if reminder.Channel != r.Channel {
		line += inOtherChannel.In(r.Lang)
	}
	return clip.To(line+" — "+reminder.Text, listedLength)
}
