package agent

import (
	"regexp"
	"strings"
	"testing"
	"time"

	fake "omen/internal/fakemodel"
	"omen/internal/testkit"
)

var shownTotal = regexp.MustCompile(`\] (?:\+ \d+ )?= (\d+)`)

// totalIn returns the total of the roll that a post shows.
func totalIn(t testing.TB, post string) string {
	t.Helper()
	match := shownTotal.FindStringSubmatch(post)
	if match == nil {
		t.Fatalf("%q shows no roll", post)
	}
	return match[1]
}

// roll rolls dice that seldom give the same total twice, and returns what a prompt should say of them.
func (r *rig) roll(who string) string {
	return who + " rolled 9d1000 and got " + totalIn(r, r.run(hall, who, 0, "roll dice:9d1000").Text) + ","
}

// urged returns the last line of the last request, if that tells the character to obey the dice.
func (r *rig) urged() string {
	content := r.model.Latest().Last().Content
	if last := content[strings.LastIndex(content, "\n")+1:]; strings.Contains(last, "real and final") {
		return last
	}
	return ""
}

func TestTheNextReplyMustObeyARoll(t *testing.T) {
	inBothStories(t, func(t *testing.T, r *rig) {
		r.play("Aki", "Elara", "")
		answer := r.do(hall, "Aki", "roll", Args{"dice": "２Ｄ６＋３", "reason": "pick the\n*lock*"})
		testkit.Equal(t, answer.Public, true)
		testkit.Contains(t, answer.Text, "**Elara**: 🎲 2d6+3: ", ` — pick the \*lock\*`)
		told := "Elara rolled 2d6+3 for “pick the *lock*” and got " + totalIn(t, answer.Text) + ", which is "
		r.Wait(t.Context())
		testkit.Equal(t, len(r.model.Requests()), 0)

		r.restart()
		r.say(hall, "Haru", "🎲 1d20: [20] = 20")
		testkit.Contains(t, r.urged(), told, "on a scale of 5 to 15")
		testkit.Lacks(t, r.urged(), "1d20")
		r.run(hall, "Haru", 0, "retry")
		r.Wait(t.Context())
		testkit.Contains(t, r.urged(), told)

		testkit.Contains(t, r.prompt(hall, "Haru", "And then?"), "("+told)
		testkit.Equal(t, r.urged(), "")
		r.endAndSummarise(hall)
		testkit.Contains(t, r.model.Latest().Text(), "Elara: 🎲 2d6+3: ")
		r.run(hall, "Aki", 0, "forget scope:me confirm:yes")
		testkit.Lacks(t, r.archive(hall), "lock", "2d6")
	})
}

func TestARollAgainstATargetIsToldInJapanese(t *testing.T) {
	inBothStories(t, func(t *testing.T, r *rig) {
		shown := r.run(hall, "秋", 0, "roll dice:1D100<=100 reason:目星をつける").Text
		testkit.Contains(t, r.prompt(hall, "秋", "部屋を調べます"), "秋が「目星をつける」の判定で1d100<=100を振って、結果は"+totalIn(t, shown)+"（成功）。このダイスの結果は本物")
	})
}

func TestARollDuringATurnOutlastsAKillAndIsForTheNextTurn(t *testing.T) {
	r := newStoryRig(t)
	r.script(fake.Answer{Hold: make(chan struct{})})
	r.Hear(hall, message("Aki", "I knock."), r)
	r.awaitRequests(1)
	told := r.roll("Haru")
	r.restart()
	r.recoverAll()
	testkit.Equal(t, r.heard(), []string{"ok"})
	testkit.Lacks(t, r.model.Latest().Text(), "9d1000")
	r.say(hall, "Haru", "I kick the door.")
	testkit.Contains(t, r.urged(), told)
}

func TestRetryAndUndoLeaveTheDiceAsTheyFell(t *testing.T) {
	r := newStoryRig(t)
	before := r.roll("Aki")
	r.say(hall, "Aki", "I jump.")
	after := r.roll("Haru")
	testkit.Contains(t, r.run(hall, "Haru", 0, "undo").Text, "Only the person who asked")
	r.run(hall, "Aki", 0, "retry")
	r.Wait(t.Context())
	testkit.Equal(t, r.heard(), []string{"ok", "ok"})
	last := r.roll("Mio")
	r.run(hall, "Aki", 0, "undo")
	testkit.Lacks(t, r.prompt(hall, "Aki", "I climb."), "I jump.")
	testkit.Contains(t, r.urged(), before, after, last)
}

func TestRollsThatAreRefusedOrOutsideAStoryAreNotStored(t *testing.T) {
	r := newRig(t, rigOptions{change: func(c *Config) { c.Access.Rate = Rate{Turns: 1, Per: time.Hour} }})
	testkit.Contains(t, r.run(hall, "Aki", 0, "roll dice:d20").Text, "**Aki**: 🎲 1d20: ")
	r.admin(hall, "channel style:story")
	for line, cause := range map[string]string{
		"roll": "not dice notation", "roll dice:1000d6": "from 1 to 100 dice", "roll dice:d6": "too fast",
		"roll dice:d6 reason:" + strings.Repeat("あ", 101): "at most 100 characters",
	} {
		answer := r.run(hall, "Aki", 0, line)
		testkit.Contains(t, answer.Text, cause)
		testkit.Equal(t, answer.Public, false)
	}
	testkit.Equal(t, len(r.stored(hall)), 0)
}

func TestACharacterInAStoryRollsOnceThroughAKillAndARetry(t *testing.T) {
	inBothStories(t, func(t *testing.T, r *rig) {
		// A model with tools would roll again at every request, if it were let.
		rolling := func(afterwards fake.Answer) func(fake.Request) fake.Answer {
			return func(req fake.Request) fake.Answer {
				if req.Offers("roll_dice") && strings.Count(req.Text(), "The roll of") < 2 && !req.Has("tool_choice") {
					return fake.Use("roll_dice", `{"dice":"9d1000"}`)
				}
				return afterwards
			}
		}
		r.model.Answer(rolling(fake.Answer{Hold: make(chan struct{})}))
		r.Hear(hall, message("Aki", "Roll 9d1000 for me."), r)
		var note string
		testkit.Eventually(t, "the roll to be stored", func() bool {
			if stored := r.stored(hall); len(stored) == 2 {
				note = stored[1].Shown()
			}
			return note != ""
		})
		r.restart()
		r.model.Answer(rolling(fake.Say("ok")))
		r.recoverAll()
		r.run(hall, "Aki", 0, "retry")
		r.Wait(t.Context())
		testkit.Equal(t, r.heard(), []string{"ok / " + note, "ok / " + note})
		testkit.Contains(t, r.model.Latest().Text(), "The roll of 9d1000 gave "+totalIn(t, note))
	})
}

func TestWhoHasTheBuiltInDice(t *testing.T) {
	r := newRig(t, rigOptions{personas: innkeeper})
	r.say(hall, "Aki", "Roll a d20.")
	testkit.Equal(t, r.model.Latest().Offers("roll_dice"), false)

	// An owner's skill of that name is only for the personas who list it.
	r = newRig(t, rigOptions{personas: innkeeper + `skills: {roll_dice: {description: Roll., http: {url: "` + r.model.URL + `"}, allow: [everyone]}}`})
	r.admin(hall, "channel style:story")
	r.say(hall, "Aki", "Roll a d20.")
	testkit.Equal(t, r.model.Latest().Offers("roll_dice"), false)
}

func TestDiceCostARoutedStoryNoRequest(t *testing.T) {
	r := newRoutedRig(t, rigOptions{personas: innkeeper})
	r.admin(hall, "channel style:story")
	testkit.Equal(t, r.say(hall, "秋", "明日の天気を調べて"), "ok")
	total := totalIn(t, r.say(hall, "秋", "サイコロを2つ振って"))
	testkit.Contains(t, r.model.Latest().Last().Content, "本物のダイスを振った。2d6の結果は"+total)
	testkit.Contains(t, r.say(hall, "秋", "もう一回！"), "🎲 2d6: ")
	testkit.Equal(t, len(r.model.Requests()), 3)
}
