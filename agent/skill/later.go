package skill

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"omen/agent/internal/when"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

// These name the skills that promise something for later.
const (
	SetReminder   = "set_reminder"
	ResearchLater = "research_later"
)

const (
	// MaxReminderLength is in characters.
	MaxReminderLength = 300
	// maxYearsAhead is how far ahead a reminder may be.
	maxYearsAhead = 1
)

// Request is what a member wants later.
type Request struct {
	// When is in the member's words, or RFC 3339.
	When string
	Text string
	// IsLookUp is set if Text is to be researched.
	IsLookUp bool
	// Latest is the furthest time that When may name.
	Latest time.Time
}

// These are among the errors of Scene.Promise.
var (
	ErrTooFar  = errors.New("the time is too far ahead")
	ErrNoAsker = errors.New("it is not clear who asked")
	ErrTooLong = errors.New("the text is too long")
	errNoText  = errors.New("the text is empty")
)

var (
	reminderSet = i18n.Text{
		EN: "You will remind them %s: %s. Confirm that time to them.",
		JA: "%sに知らせる約束をした：%s。その時刻を相手に伝える。",
	}
	lookUpSet = i18n.Text{
		EN: "You will look into it, and report %s: %s. Confirm that time to them, and give no findings yet.",
		JA: "調べておいて、%sに報告する約束をした：%s。その時刻を相手に伝える。結果はまだ言わない。",
	}
	reminderNote = i18n.Text{EN: "⏰ Reminder for %s %s: %s", JA: "⏰ %sさんへ、%sにお知らせ：%s"}
	lookUpNote   = i18n.Text{EN: "⏰ Findings for %s %s: %s", JA: "⏰ %sさんへ、%sに調べた結果を報告：%s"}
	notSetNote   = i18n.Text{EN: "⏰ Nothing was set: %s", JA: "⏰ 設定していません：%s"}
	notSet       = i18n.Text{EN: "nothing was set, as %s. %s", JA: "何も設定していない。%s。%s"}

	askWhen   = i18n.Text{EN: "Ask them when exactly they want it", JA: "いつがいいか、相手に聞き返す"}
	askWhat   = i18n.Text{EN: "Ask them what it is about, in a few words", JA: "内容を短く教えてほしいと、相手に頼む"}
	askAgain  = i18n.Text{EN: "Ask them to say it again", JA: "もう一度言ってほしいと、相手に頼む"}
	sayCancel = i18n.Text{EN: "Tell them that /reminders cancels one", JA: "/reminders で取り消せると、相手に伝える"}
)

// refusals has the reason that members read for each error, and what the character is to do.
var refusals = []struct {
	err          error
	reason, next i18n.Text
}{
	{when.ErrUnclear, i18n.Text{EN: "the time is unclear", JA: "日時がはっきりしません"}, askWhen},
	{when.ErrPast, i18n.Text{EN: "that time has passed", JA: "その日時はもう過ぎています"}, askWhen},
	{ErrTooFar, i18n.Text{EN: "that is more than a year ahead", JA: "1年より先には設定できません"}, askWhen},
	{ErrNoAsker, i18n.Text{EN: "it is not clear who asked", JA: "誰からの依頼かわかりません"}, askAgain},
	{errNoText, i18n.Text{EN: "the subject is missing", JA: "内容がありません"}, askWhat},
	{ErrTooLong, i18n.Text{
		EN: fmt.Sprintf("the text is over %d characters", MaxReminderLength),
		JA: fmt.Sprintf("内容が%d文字を超えています", MaxReminderLength),
	}, askWhat},
	{store.ErrMemberFull, i18n.Text{EN: "the limit for one member has been reached", JA: "ひとりが設定できる数の上限に達しています"}, sayCancel},
	{store.ErrServerFull, i18n.Text{EN: "the limit for this server has been reached", JA: "このサーバーで設定できる数の上限に達しています"}, sayCancel},
}

func setReminder(scene Scene) Skill {
	type args struct {
		When string `json:"when" jsonschema:"The time in the person's own words, such as in 20 minutes or 明日の朝8時."`
		Text string `json:"text" jsonschema:"What to remind them of, in their own words."`
	}
	return define("Remind or wake the person at a later time, only when they ask for it.", func(ctx context.Context, a args) (Result, error) {
		return scene.promise(ctx, Request{When: a.When, Text: a.Text})
	})
}

func researchLater(scene Scene) Skill {
	type args struct {
		Topic string `json:"topic" jsonschema:"The whole question, with any place, date or address."`
		When  string `json:"when" jsonschema:"When to report, in the person's own words."`
	}
	return define("Look into something and report at a later time, only when the person asks for it later.", func(ctx context.Context, a args) (Result, error) {
		return scene.promise(ctx, Request{When: a.When, Text: a.Topic, IsLookUp: true})
	})
}

func (s Scene) promise(ctx context.Context, request Request) (Result, error) {
	request.Text = strings.Join(strings.Fields(request.Text), " ")
	request.Latest = s.Now.AddDate(maxYearsAhead, 0, 1)
	switch {
	case s.Promise == nil:
		return Result{}, errors.New("you cannot do anything later here; say so")
	case request.Text == "":
		return s.refuse(errNoText)
	}
	reminder, err := s.Promise(ctx, request)
	if err != nil {
		return s.refuse(err)
	}
	return Promised(reminder, s.Now, s.Lang), nil
}

// Promised returns the result of a call that has set a reminder. now is on the characters' clock.
func Promised(reminder store.Reminder, now time.Time, lang string) Result {
	text, note := reminderSet, reminderNote
	if reminder.LookUp != nil {
		text, note = lookUpSet, lookUpNote
	}
	due := when.Say(reminder.Due, now, lang)
	return Result{Text: text.In(lang, due, reminder.Text), Note: note.In(lang, withoutMarkdown(reminder.Name), due, clip.To(reminder.Text, 100))}
}

// refuse adds a note, so that a model cannot pretend to have set the reminder.
func (s Scene) refuse(err error) (Result, error) {
	for _, refusal := range refusals {
		if errors.Is(err, refusal.err) {
			reason := refusal.reason.In(s.Lang)
			result := Failure(errors.New(notSet.In(s.Lang, reason, refusal.next.In(s.Lang))))
			result.Note = notSetNote.In(s.Lang, reason)
			return result, nil
		}
	}
	return Result{}, err
}
