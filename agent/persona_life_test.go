package agent

import (
	"fmt"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
	"omen/store"
)

const keepersDay = `{"work": "灯台の見張り", "work_time": "18:00", "hobby": "磯釣り", "food": "焼き魚", "present": "毛糸玉"}`

func (r *rig) manageNagi(place Place, subcommand string, args Args) Answer {
	args["persona"] = "ナギ"
	return r.Do(r.Context(), Caller{Place: place, User: "id:Admin", Rights: ManageServer}, "persona "+subcommand, args)
}

func newNagiRig(t *testing.T, change func(*Config)) *rig {
	r := newRig(t, rigOptions{personas: islanders, change: change})
	r.create(hall, "ナギ", "灯台守の猫。")
	r.admin(hall, "mode persona:ナギ")
	return r
}

func TestADraftedLifeRunsUntilItIsRemoved(t *testing.T) {
	r := newNagiRig(t, nil)
	japanese := hall
	japanese.Lang = "ja"
	r.admin(hall, "server timezone:Tokyo")
	r.runJobsAt(time.Now().UTC().Truncate(24 * time.Hour).Add(33 * time.Hour)) // 18:00 in Tokyo
	testkit.Contains(t, r.do(hall, "Aki", "persona life", Args{"persona": "ナギ"}).Text, "Manage Server")
	testkit.Contains(t, r.Do(t.Context(), Caller{Place: hall, Rights: allRights}, "persona life", Args{"persona": "mio"}).Text, "no such character")

	r.script(fake.Say(keepersDay))
	testkit.Contains(t, r.manageNagi(japanese, "life", Args{}).Text, "暮らしができました", "灯台の見張り `18:00-21:00`", "焼き魚を食べる", "毛糸玉", "Asia/Tokyo")
	testkit.Contains(t, r.model.Latest().Last().Content, "灯台守の猫。")

	r.manageNagi(hall, "edit", Args{"prompt": "年寄りの猫。"})
	r.importCard(`{"name": "ナギ", "description": "三版"}`)
	r.restart()
	r.clockAhead.Add(int64(time.Minute))
	testkit.Contains(t, r.run(japanese, "Aki", 0, "status").Card.Text, "灯台の見張り")
	r.script(fake.Use("receive_gift", `{"gift":"毛糸玉"}`), fake.Say("ふん"))
	testkit.Equal(t, r.say(japanese, "春", "毛糸玉をどうぞ"), "ふん / 🎁 毛糸玉")
	testkit.Contains(t, r.model.Latest().Text(), "三版", "灯台の見張り")

	// Only the button replaces a life, and a draft that fails leaves it.
	shown := r.manageNagi(hall, "life", Args{})
	testkit.Contains(t, shown.Text, "already", "磯釣り")
	r.script(fake.Say("No."))
	testkit.Contains(t, r.manageNagi(hall, "life", shown.Buttons[0].Args).Text, "Nothing was changed", "incomplete")
	testkit.Contains(t, fmt.Sprint(r.run(hall, "Aki", 0, "status").Card), "毛糸玉")
	r.script(fake.Say(`{"work": "Sweeping", "hobby": "Chess", "food": "soup"}`))
	testkit.Contains(t, r.manageNagi(hall, "life", shown.Buttons[0].Args).Text, "Eating soup")
	testkit.Lacks(t, fmt.Sprint(r.run(hall, "Aki", 0, "status").Card), "given", "灯台")

	r.manageNagi(hall, "life", shown.Buttons[1].Args)
	testkit.Contains(t, r.admin(hall, "status"), "no day of their own")
}

func TestDraftingALifeCountsAgainstTheBudget(t *testing.T) {
	r := newNagiRig(t, func(c *Config) { c.Budget.EachServer = 10 })
	r.script(fake.Say(keepersDay))
	again := r.manageNagi(hall, "life", Args{}).Buttons[0]
	testkit.Contains(t, r.manageNagi(hall, "life", again.Args).Text, "token budget")
	testkit.Equal(t, len(r.model.Requests()), 1)
}

func TestASlowDraftUndoesNothingThatWasDoneMeanwhile(t *testing.T) {
	r := newNagiRig(t, nil)
	whileDrafting := func(act func()) string {
		hold, answered := make(chan struct{}), make(chan string)
		r.script(fake.Answer{Text: keepersDay, Hold: hold})
		before := len(r.model.Requests())
		go func() { answered <- r.manageNagi(hall, "life", Args{"do": "draft"}).Text }()
		r.awaitRequests(before + 1)
		act()
		close(hold)
		return <-answered
	}
	testkit.Contains(t, whileDrafting(func() {
		testkit.Contains(t, r.manageNagi(garden, "life", Args{}).Text, "already being drafted")
		r.manageNagi(hall, "edit", Args{"prompt": "年寄りの猫。"})
	}), "now has a life")
	testkit.Contains(t, r.prompt(hall, "Aki", "hi"), "年寄りの猫。", "Hunger")

	testkit.Contains(t, whileDrafting(func() { r.manageNagi(hall, "delete", Args{"confirm": "yes"}) }), "no such character")
	left, err := r.store.Personas(t.Context(), hall.Server)
	testkit.Must(t, err)
	testkit.Equal(t, left, []store.Persona{})
}
