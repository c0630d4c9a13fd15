package bot

import (
	"strings"
	"testing"

	discord "omen/internal/fakediscord"
	"omen/internal/fakemodel"
	"omen/internal/testkit"
)

func TestASlowDraftOfALifeFollowsADeferral(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.Submit(admin, general, r.Command(admin, general, "persona create"), "ナギ", "", "灯台守の猫。", "", "")
	hold := make(chan struct{})
	r.model.Answer(fakemodel.Script(fakemodel.Answer{Text: `{"work": "@everyone の見張り", "hobby": "磯釣り", "food": "焼き魚"}`, Hold: hold}))
	go func() {
		select {
		case <-r.Deferred():
		case <-t.Context().Done():
		}
		close(hold)
	}()
	drafted := r.Command(admin, general, "persona life persona:ナギ")
	testkit.Contains(t, drafted.Content, "磯釣り")
	testkit.Contains(t, r.Press(admin, general, drafted.Controls()[1]).Content, "no longer")
}

func TestAModeratorHasAMemberForgottenWithoutAPing(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.prompt(general, "合言葉は梅")
	question := r.Command(admin, general, "forget scope:member user:"+aki.ID)
	testkit.Contains(t, question.Content, "<@"+aki.ID+">")
	testkit.Equal(t, question.Private(), true)
	testkit.Contains(t, r.Press(aki, general, question.Controls()[0]).Content, "Manage Messages")
	testkit.Contains(t, r.Press(admin, general, question.Controls()[0]).Content, "forgotten")
	testkit.Lacks(t, r.prompt(general, "何の話？"), "梅")
}

func TestOnlyAYesDeletesAPersona(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.createPersona("Nagi")
	question := r.Command(admin, general, "persona delete persona:nagi")
	erase, cancel := question.Controls()[0], question.Controls()[1]
	unclear := erase
	unclear.CustomID = strings.Replace(erase.CustomID, "yes", "maybe", 1)
	testkit.Contains(t, r.Press(admin, general, unclear).Content, "Delete **Nagi**?")
	testkit.Contains(t, r.Press(admin, general, cancel).Content, "Nothing was erased")
	testkit.Contains(t, r.Press(admin, general, erase).Content, "is deleted")
}
