package bot

import (
	"encoding/base64"
	"strings"
	"testing"

	"omen/internal/clip"
	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/testkit"
)

var (
	eventCard = discord.Object{
		"author": discord.Object{"name": "実行委員会"}, "title": "夏祭り", "description": "Come in yukata",
		"fields": []discord.Object{{"name": "When", "value": "8月3日\n18時"}}, "footer": discord.Object{"text": "rain or shine"},
	}
	eventCardTexts = []string{"実行委員会", "夏祭り", "Come in yukata", "When: 8月3日", "18時", "rain or shine"}
	withEventCard  = discord.Object{"embeds": []discord.Object{eventCard}}
	byAnotherBot   = discord.Object{"author": discord.Object{"id": "7", "username": "events", "bot": true}}
)

func TestTheCharacterReadsWhatAMemberSees(t *testing.T) {
	for name, ask := range map[string]func(*rig) (channel string, extra discord.Object){
		"a reply to a bot's embed": func(r *rig) (string, discord.Object) {
			return general, r.ReplyTo(r.Say(haru, general, "", byAnotherBot, withEventCard))
		},
		"a reply to a link's preview": func(r *rig) (string, discord.Object) {
			link := r.Say(haru, general, "https://example.com/matsuri")
			r.Update(link, withEventCard)
			return general, r.ReplyTo(link)
		},
		"the message's own preview": func(*rig) (string, discord.Object) { return general, withEventCard },
		"a forwarded embed": func(*rig) (string, discord.Object) {
			return general, discord.Object{"message_snapshots": []discord.Object{{"message": withEventCard}}}
		},
		"a reply to a bot's layout": func(r *rig) (string, discord.Object) {
			text := discord.Object{"type": 10, "content": strings.Join(eventCardTexts, "\n")}
			layout := discord.Object{"components": []discord.Object{{"type": 17, "components": []discord.Object{text}}}}
			return general, r.ReplyTo(r.Say(haru, general, "", byAnotherBot, layout))
		},
		"a thread on a message": func(r *rig) (string, discord.Object) {
			return r.NewThreadOn(r.Say(haru, general, strings.Join(eventCardTexts, "\n"))), nil
		},
		"a thread on an embed": func(r *rig) (string, discord.Object) {
			return r.NewThreadOn(r.Say(haru, general, "", byAnotherBot, withEventCard)), nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, discord.Faults{})
			r.model.Answer(model.Script(model.Say("ok")))
			channel, extra := ask(r)
			r.Say(aki, channel, at+"when is it?", extra)
			r.await(channel, "ok")
			testkit.Contains(t, r.model.Latest().Text(), eventCardTexts...)
		})
	}
}

func TestAThreadOnAForgottenMessageDoesNotBringItBack(t *testing.T) {
	r := newRig(t, discord.Faults{})
	asked := r.exchange(aki, general, "the word is plum")
	onPost := r.NewThreadOn(r.Posts(general)[0].ID)
	r.exchange(haru, onPost, "what word?")
	testkit.Contains(t, r.model.Latest().Text(), "plum")

	r.forget(aki, general, "me")
	r.exchange(haru, r.NewThreadOn(asked), "what word?")
	testkit.Lacks(t, r.model.Latest().Text(), "plum")
}

func TestAMentionAddedByAnEditIsAnsweredOnce(t *testing.T) {
	r := newRig(t, discord.Faults{})
	id := r.Say(aki, general, "今日の運勢は")
	r.Edit(id, at+"今日の運勢は")
	r.await(general, "re: 今日の運勢は")
	testkit.Equal(t, strings.Count(r.model.Latest().Text(), "今日の運勢は"), 1)
	r.awaitAnswered()
	r.Edit(id, "今日の運勢は？")
	r.Edit(id, at+"今日の運勢は？")

	inTheGap := r.Say(aki, general, "明日は")
	r.exchange(aki, general, "next")
	r.stop()
	r.Edit(inTheGap, at+"明日は")
	r.start()
	r.await(general, "re: 明日は")
	testkit.Equal(t, r.contents(general), []string{"re: 今日の運勢は", "re: next", "re: 明日は"})
}

func TestRemovingAnAttachmentIsAnEditAndAddingAPreviewIsNot(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.model.Answer(model.Script(model.Say("ok")))
	kept := r.Upload("kept.txt", []byte("残す"))
	id := r.Say(aki, general, at+"read these", discord.Object{"attachments": []discord.Object{kept, r.Upload("removed.txt", []byte("消す"))}})
	r.await(general, "ok")
	r.Update(id, withEventCard)
	testkit.Lacks(t, r.prompt(general, "and?"), "夏祭り")

	r.Update(id, discord.Object{"attachments": []discord.Object{kept}})
	r.prompt(general, "and now?")
	stored, err := r.store.Message(t.Context(), general, id)
	testkit.Must(t, err)
	testkit.Contains(t, stored.Text, "kept.txt")
	testkit.Lacks(t, stored.Text, "removed.txt")
}

func TestThePictureAskedAboutIsTheAskersOwn(t *testing.T) {
	r := newRig(t, discord.Faults{})
	attached := func(name string, data []byte) discord.Object {
		return discord.Object{"attachments": []discord.Object{r.Upload(name, data)}}
	}
	r.model.Answer(model.Script(model.Say("ok")))
	r.Say(aki, general, at+"look", attached("old.png", noisePNG(t, 2)))
	r.await(general, "ok")
	harus := noisePNG(t, 3)
	r.Say(haru, general, "", attached("harus.png", harus))
	r.Say(aki, general, "", attached("unrelated.png", noisePNG(t, 4)))
	r.model.Answer(model.Script(model.Use("image_analysis", "{}"), model.Say("三毛猫"), model.Say("猫ですね")))
	r.Say(haru, general, at+"これ何？")
	r.AwaitPost(general, func(p discord.Post) bool { return strings.Contains(p.Content(), "猫ですね") })
	var shown []string
	for _, request := range r.model.Requests()[1:] {
		shown = append(shown, request.Last().Images...)
	}
	testkit.Equal(t, shown, []string{"data:image/png;base64," + base64.StdEncoding.EncodeToString(harus)})
}

func TestAPictureThatAServerWouldRefuseIsStillSeen(t *testing.T) {
	webP, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	testkit.Must(t, err)
	for name, data := range map[string][]byte{"写真.png": noisePNG(t, 1250), "sticker.webp": webP, "misnamed.png": webP} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, discord.Faults{})
			r.model.Answer(model.Script(model.Say("ok")))
			r.Say(aki, general, at+"これ何？", discord.Object{"attachments": []discord.Object{r.Upload(name, data)}})
			r.await(general, "ok")
			testkit.Equal(t, len(r.model.Requests()), 1)
			testkit.Equal(t, len(r.model.Latest().Last().Images), 1)
		})
	}
}

func TestOnlyTheStartOfAMessagesEmbedsIsRead(t *testing.T) {
	var m message
	for range 10 {
		m.Embeds = append(m.Embeds, embed{Title: "夏祭り", Description: strings.Repeat("長", maxRichText)})
	}
	text := strings.Join(m.richLines(), "\n")
	testkit.Contains(t, text, "夏祭り")
	testkit.Equal(t, clip.UTF16Length(text) <= maxRichText+len("[embed: ]"), true)
}
