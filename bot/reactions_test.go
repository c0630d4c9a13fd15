package bot

import (
	"slices"
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// lastPost has a message echoed, and returns the id of the reply.
func (r *rig) lastPost(channel, text string) string {
	r.Helper()
	r.exchange(aki, channel, text)
	return r.await(channel, "re: "+text).ID
}

func (r *rig) promptFor(channel, text string) string {
	r.Helper()
	r.exchange(aki, channel, text)
	return r.model.Latest().Text()
}

func TestTheNextPromptTellsOfReactions(t *testing.T) {
	for name, faults := range map[string]discord.Faults{"as the bot": {}, "through a webhook": {Webhooks: true}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, faults)
			cleared := r.lastPost(general, "zero")
			post := r.lastPost(general, "one")
			r.React(haru, post, "😂")
			r.React(haru, post, "blob:77")
			r.React(aki, post, "👎")
			r.Unreact(aki, post, "👎")
			r.React(aki, cleared, "🔥")
			r.ClearReactions(cleared)
			r.React(haru, r.Say(aki, general, "among ourselves"), "🍣")
			wantAll(t, r.promptFor(general, "two"), "春 reacted with 😂 to your message “re: one”", "with :blob:", "!👎", "!🔥", "!🍣")
			testkit.Equal(t, len(r.model.Requests()), 3)
			wantAll(t, r.promptFor(general, "three"), "!😂")
		})
	}
}

func TestAReactionInADMIsToldUnderItsMembersName(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.React(aki, r.lastPost(discord.DM, "one"), "❤️")
	wantAll(t, r.promptFor(discord.DM, "two"), "aki reacted with ❤️", "!channel is named")
}

func reactWith(emoji string) model.Answer {
	return model.Use("react", `{"emoji":"`+emoji+`"}`)
}

func (r *rig) awaitReactions(message string, want ...string) {
	r.Helper()
	testkit.Eventually(r, "the bot's reactions", func() bool { return slices.Equal(r.BotReactions(message), want) })
	r.awaitAnswered()
}

func TestAReactionIsAWholeAnswerThatCanBeTakenBack(t *testing.T) {
	r := newRig(t, discord.Faults{Webhooks: true})
	r.SetEmoji(discord.Emoji{ID: "7", Name: "dog", Animated: true})
	r.Command(aki, general, "mode persona:tsunko")
	r.model.Answer(model.Script(reactWith("#️⃣"), reactWith("dog"), reactWith(":dog:")))
	thanks := r.Say(aki, general, at+"ありがとう")
	r.awaitReactions(thanks, "#️⃣")
	testkit.Equal(t, len(r.model.Requests()), 1)
	for range 2 {
		r.Command(aki, general, "retry")
		r.awaitReactions(thanks, "dog:7")
	}
	r.Command(aki, general, "undo")
	r.awaitReactions(thanks)
	testkit.Equal(t, len(r.Posts(general)), 0)
}

func TestAReactionThatFailsLeadsToWords(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.Command(aki, general, "mode persona:tsunko")
	for _, emoji := range []string{"thumbs up", ":nope:", "☖", "👍"} {
		if emoji == "👍" {
			r.SetOverwrites(general, discord.Overwrite{ID: discord.Guild, Deny: discord.AddReactions})
		}
		r.model.Answer(model.Script(reactWith(emoji), model.Say("in place of "+emoji)))
		id := r.Say(aki, general, at+"thanks")
		r.await(general, "in place of "+emoji)
		r.awaitReactions(id)
		wantAll(t, r.model.Latest().Last().Content, "; answer in words")
	}
}
