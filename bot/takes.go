package bot

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
)

// This file has the buttons beneath a reply with several takes. Unlike other buttons, they sit on
// a post that everyone sees, so the answer to a press must not take the post's place.

// rows are the components of a message. In an edit, nil keeps the components and an empty slice removes them.
type rows = []discordgo.MessageComponent

// takeButtons returns the row ◀ 2/3 ▶ 🔁. Each arrow names the take that it leads to, so that
// pressing it twice, or after a restart, does what it shows.
func takeButtons(take agent.TakeNumber) rows {
	toTake := func(label string, number int) discordgo.Button {
		button := postButton(label, "swipe", agent.Args{"take": strconv.Itoa(number)})
		button.Disabled = number < 1 || number > take.Of || number == take.Number
		return button
	}
	buttons := rows{
		toTake("◀", take.Number-1),
		toTake(fmt.Sprint(take.Number, "/", take.Of), take.Number),
		toTake("▶", take.Number+1),
	}
	if take.MayRetry {
		buttons = append(buttons, postButton("🔁", "retry", agent.Args{}))
	}
	return rows{discordgo.ActionsRow{Components: buttons}}
}

// postButton leaves the post's id empty, as the post may have none yet. A press supplies it.
func postButton(label, command string, args agent.Args) discordgo.Button {
	args[agent.PostArg] = ""
	return discordgo.Button{Label: label, Style: discordgo.SecondaryButton, CustomID: customID(command, args)}
}

// buttonsFor returns the components of a post. Only the last post of a finished reply has any.
func (p *posts) buttonsFor(index, count int) rows {
	switch {
	case p.post.Take.Of == 0:
		return nil
	case p.isFinished && index == count-1:
		return takeButtons(p.post.Take)
	}
	return rows{}
}

// RemoveButtons leaves the posts' words as they are.
func (a audience) RemoveButtons(ctx context.Context, posted agent.Posted) error {
	var hook webhook
	if posted.Via != "" {
		hook = a.bot.webhookByID(ctx, a.webhookChannel(), posted.Via)
		if hook.ID == "" {
			return nil // Nothing but its webhook could change the post.
		}
	}
	for _, id := range posted.IDs {
		edit := a.messageCall(hook, http.MethodPatch, id)
		edit.body = struct {
			Components rows    `json:"components"`
			Mentions   noPings `json:"allowed_mentions"`
		}{Components: rows{}}
		if err := a.bot.rest.do(ctx, edit); err != nil && !isRefusal(err) { // A refusal would only come again.
			return err
		}
	}
	return nil
}

// pressOnPost runs the command of a button on a post. Any answer is for the member alone.
func (b *bot) pressOnPost(ctx context.Context, i interaction, caller agent.Caller, command string, args agent.Args) error {
	if err := b.deferAnswer(ctx, i, false); err != nil {
		return err
	}
	args[agent.PostArg] = i.Message.ID
	answer := b.agent.Do(ctx, caller, command, args)
	if answer.Text == "" {
		return nil
	}
	body := renderAnswer(command, answer, caller.Lang)
	body.Flags = flagsFor(false)
	return b.rest.do(ctx, call{method: http.MethodPost, path: i.webhookPath(), body: body, unpaced: true})
}
