package agent

import (
	"strings"
	"testing"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

// filter refuses any prompt that has a certain word, and does not say why.
func filter(req fake.Request) fake.Answer {
	if strings.Contains(req.Text(), "禁句") {
		return fake.Refuse(400, "Bad request")
	}
	return plainAnswers(req)
}

// staysOpen checks that a channel is answered, and that no request has the word any more.
func (r *rig) staysOpen() {
	r.Helper()
	asked := len(r.model.Requests())
	testkit.Equal(r, r.say(hall, "Haru", "何の話？"), "ok")
	r.endAndSummarise(hall)
	r.restart()
	testkit.Equal(r, r.say(hall, "Haru", "猫の話は？"), "ok")
	for _, req := range r.model.Requests()[asked:] {
		testkit.Lacks(r, req.Text(), "禁句")
	}
}

func TestAFilteredMessageFailsAlone(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.model.Answer(filter)
	r.say(hall, "Haru", "猫の話をしよう")
	testkit.Contains(t, r.say(hall, "Aki", "猫の禁句"), "! ")
	r.staysOpen()
	testkit.Contains(t, r.model.Latest().Text(), "猫の話をしよう")
}

func TestAFilteredMessageSparesThoseThatWaitedWithIt(t *testing.T) {
	r := newRig(t, rigOptions{})
	hold := make(chan struct{})
	r.script(fake.Answer{Text: "first", Hold: hold})
	r.Hear(hall, message("Haru", "first"), r)
	r.awaitRequests(1)
	r.model.Answer(filter)
	r.Hear(hall, message("Aki", "猫の禁句"), r)
	r.Hear(hall, message("Mio", "a harmless line"), r)
	close(hold)
	r.Wait(t.Context())
	testkit.Equal(t, []any{len(r.heard()), r.heard()[2]}, []any{3, "ok"})
	testkit.Contains(t, r.model.Latest().Text(), "a harmless line")
}

func TestAFilteredWordIsFoundWhereverItIsKept(t *testing.T) {
	for name, plant := range map[string]func(*rig){
		"overheard":  func(r *rig) { r.Overhear(hall.Channel, message("Aki", "猫の禁句")) },
		"the window": func(r *rig) { r.say(hall, "Aki", "猫の禁句") },
		"memory": func(r *rig) {
			r.talk(hall, "Haru", "猫の禁句が好き", "ok", digest("禁句の話", fact{About: "Haru", Text: "猫の禁句が好き"}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, rigOptions{})
			plant(r)
			r.model.Answer(filter)
			testkit.Equal(t, r.say(hall, "Haru", "猫はどう？"), "ok")
			r.staysOpen()
		})
	}
}

func TestARefusalOfEverythingBlamesNoLine(t *testing.T) {
	r := newRig(t, rigOptions{})
	r.model.Answer(fake.Script(fake.Refuse(400, "Bad request")))
	testkit.Contains(t, r.say(hall, "Aki", "猫の話"), "! ")
	r.model.Answer(plainAnswers)
	testkit.Contains(t, r.prompt(hall, "Aki", "again"), "猫の話")
}
