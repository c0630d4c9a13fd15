package agent

import (
	"context"
	"fmt"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

func placeIn(server, channel string) Place {
	return Place{Place: store.Place{Server: server, Channel: channel}, Lang: "en"}
}

func TestAModeratorErasesOneMemberInOneServer(t *testing.T) {
	r := newReminderRig(t, rigOptions{})
	abroad, dm, quiet, quietAbroad := placeIn("other", "abroad"), placeIn("", "dm"), placeIn("home", "quiet"), placeIn("other", "far")
	r.askForReminder(garden, "秋", "secret1x")
	r.model.Answer(parrot)
	r.say(hall, "秋", "合言葉は secret2x")
	r.endAndSummarise(hall)
	r.say(hallThread, "Haru", "secret3x")
	r.say(abroad, "秋", "secret4x")
	r.say(dm, "秋", "secret5x")
	r.lore(hall, "秋", "add", Args{"text": "secret6x", "scope": "server"})
	r.lore(abroad, "秋", "add", Args{"text": "secret7x", "scope": "server"})
	r.OverhearIn(quiet.Place, message("秋", "secret8x"))
	r.OverhearIn(quietAbroad.Place, message("秋", "secret9x"))
	r.admin(garden, "channel style:story")
	r.do(garden, "秋", "player", Args{"name": "旅人", "description": "secret10x"})
	testkit.Contains(t, r.archive(garden)+r.archive(hall), "secret1x", "secret2x", "secret10x")

	moderator := Caller{Place: hall, User: "id:Mod", Rights: ManageMessages}
	moderator.Lang = "ja"
	question := r.Do(t.Context(), moderator, "forget", Args{"scope": "member", "user": "id:秋"})
	testkit.Contains(t, question.Text, "<@id:秋>", "元には戻せません", "1件")
	demoted := moderator
	demoted.Rights = 0
	testkit.Contains(t, r.Do(t.Context(), demoted, "forget", question.Buttons[0].Args).Text, "メッセージの管理")
	testkit.Contains(t, r.Do(t.Context(), moderator, "forget", question.Buttons[1].Args).Text, "何も消していません")
	testkit.Equal(t, len(r.stored(hall)), 2)

	done := r.Do(t.Context(), moderator, "forget", question.Buttons[0].Args)
	testkit.Equal(t, done, Answer{Text: "🧹 このサーバーで <@id:秋> が話したことを忘れました。"})
	testkit.Lacks(t, r.archive(hall)+r.archive(garden)+r.prompt(quiet, "Haru", "何の話？"), "secret")
	testkit.Contains(t, r.archive(hallThread)+r.archive(abroad)+r.archive(dm), "secret3x", "secret4x", "secret5x")
	testkit.Contains(t, r.prompt(quietAbroad, "Haru", "何の話？"), "secret7x", "secret9x")
}

func TestAMistakenForgetMemberErasesNothing(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.say(hall, "Admin", "hello")
	testkit.Contains(t, r.admin(hall, "forget scope:member confirm:yes"), "`user` option")
	testkit.Contains(t, r.admin(hall, "forget scope:everywhere user:id:Aki confirm:yes"), "only with `scope:member`")
	testkit.Contains(t, r.admin(placeIn("", "dm"), "forget scope:member user:id:Admin confirm:yes"), "only in a server")
	testkit.Contains(t, r.admin(hall, "forget user:id:Admin"), "Erase what <@id:Admin> said")
	testkit.Equal(t, r.commands.Operations.Forgetting.ForgetMember(t.Context(), "", "id:Admin") != nil, true)
	testkit.Equal(t, len(r.stored(hall)), 2)
}

// announcements is a cluster whose other process has made these announcements.
type announcements struct {
	store.Cluster
	made []store.Erased
}

func (a announcements) Listen(_ context.Context, hear func(store.Erased)) {
	for _, erased := range a.made {
		hear(erased)
	}
}

func TestAnotherProcessForgetsAMemberOnlyInThatServer(t *testing.T) {
	r := newRig(t, rigOptions{})
	abroad := placeIn("other", "abroad")
	hold := make(chan struct{})
	r.script(fake.Answer{Text: "ok", Hold: hold})
	r.Hear(abroad, message("Aki", "secret1x"), r)
	r.awaitRequests(1)
	r.OverhearIn(hall.Place, message("Aki", "secret2x"))

	eraser := *r.eraser
	eraser.Cluster = announcements{made: []store.Erased{{Person: "id:Aki", Server: "home"}}}
	eraser.FollowOthers(t.Context(), t.Context())
	close(hold)
	r.Wait(t.Context())
	testkit.Contains(t, fmt.Sprint(r.stored(abroad)), "secret1x")
	testkit.Lacks(t, r.prompt(hall, "Haru", "hi"), "secret")
}
