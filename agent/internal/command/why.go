package command

import (
	"errors"
	"strconv"
	"strings"

	"omen/agent/internal/manage"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

// "Why this reply" has no options. Its buttons run it again with the reply's Seq and a page.
var whyCommand = Command{
	Name:  "why",
	Menu:  i18n.Text{EN: "Why this reply", JA: "この返事の理由"},
	About: i18n.Text{EN: "See what went into a reply", JA: "返事のもとになった情報を表示します"},
	Inner: []string{"reply", "page"},
	run:   why,
}

// whyPageLength is in UTF-16 units, of which a Discord message has 2,000.
const whyPageLength = 1900

var noReport = i18n.Text{
	EN: "That reply has no report. Only the last %d replies here have one, and greetings and reminders have none.",
	JA: "この返事にはレポートがありません。レポートが残るのはここでの直近%d件の返事だけで、あいさつとリマインダーにはありません。",
}

func why(r *request) (Answer, error) {
	seq, err := strconv.ParseInt(r.args["reply"], 10, 64)
	if err != nil { // No button has named the reply.
		if seq, err = r.do.Replies.SeqOf(r.ctx, r.state, r.args[PostArg]); err != nil {
			return r.explain(err)
		}
	}
	viewer := manage.Viewer{Member: r.User, ManagesMessages: r.may(ManageMessages), ManagesChannel: r.may(ManageChannels)}
	explanation, err := r.do.Reports.Explain(r.ctx, r.Channel, seq, viewer)
	if errors.Is(err, manage.ErrNoReport) {
		return r.say(noReport, store.MaxReports)
	}
	if err != nil {
		return Answer{}, err
	}

	pages := paginate(whyLines(explanation, r.Lang), whyPageLength)
	page, _ := strconv.Atoi(r.args["page"])
	page = min(max(page, 1), len(pages))
	answer := Answer{Text: pages[page-1]}
	turnTo := func(label i18n.Text, page int) Button {
		return Button{Label: label.In(r.Lang), Args: Args{"reply": strconv.FormatInt(seq, 10), "page": strconv.Itoa(page)}}
	}
	if page > 1 {
		answer.Buttons = append(answer.Buttons, turnTo(backLabel, page-1))
	}
	if page < len(pages) {
		answer.Buttons = append(answer.Buttons, turnTo(nextLabel, page+1))
	}
	return answer, nil
}

// paginate joins lines into pages of at most so many UTF-16 units. No line may be longer than that.
func paginate(lines []string, most int) (pages []string) {
	start, length := 0, 0
	for i, line := range lines {
		units := clip.UTF16Length(line) + 1
		if length+units > most {
			pages = append(pages, strings.Join(lines[start:i], "\n"))
			start = i
			length = 0
		}
		length += units
	}
	return append(pages, strings.Join(lines[start:], "\n"))
}
