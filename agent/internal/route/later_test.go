package route

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"omen"
	"omen/agent/internal/toolcall"
	"omen/agent/internal/when"
	"omen/agent/llm"
	"omen/agent/skill"
	"omen/internal/testkit"
)

// tuesday is 29 December 2026, at 14:10.
var tuesday = time.Date(2026, 12, 29, 14, 10, 0, 0, time.UTC)

// promised writes the time and the text of what is asked for later, or "" if nothing is.
func (r *rig) promised(message Message) string {
	r.Helper()
	name, encoded, _ := strings.Cut(r.decide("tsunko", message, "story", "{}"), "{")
	if name != skill.SetReminder && name != skill.ResearchLater {
		return ""
	}
	var args arguments
	testkit.Must(r, json.Unmarshal([]byte("{"+encoded), &args))
	if args.When == "" || args.Text+args.Topic == "" {
		r.Errorf("%s lacks an argument that the skill requires: {%s", name, encoded)
	}
	written := "?"
	if due, err := when.Parse(args.When, tuesday); err == nil {
		written = due.Format("Mon 15:04")
	}
	if name == skill.ResearchLater {
		return written + " research: " + args.Topic
	}
	return written + " " + args.Text
}

func TestARequestForLaterGivesItsTimeAndText(t *testing.T) {
	r := newRig(t, omen.Personas)
	for message, want := range map[string]string{
		"Remind me in 20 minutes to drain the beans":                  "Tue 14:30 drain the beans",
		"hey Tsunko, could you remind me to ring Priya at 6, please?": "Tue 18:00 ring Priya",
		"the match is at 8pm, ping me then":                           "Tue 20:00 the match is",
		"I must pay the rent at 5, remind me then please":             "Tue 17:00 I must pay the rent",
		"18時に配信があるから、その時間に教えて":                                        "Tue 18:00 配信があるから",
		"会議は16時。時間になったら声かけて":                                          "Tue 16:00 会議",
		"明日の9時に記帳を思い出させてくださいませんか":                                     "Wed 09:00 記帳",
		"tomorrow at 9 remind me about the MOT thx":                   "Wed 09:00 the MOT",
		"remind me that the gate code changes on friday at 8am":       "Fri 08:00 the gate code changes",
		"soup's on the hob, ping me in 25":                            "Tue 14:35 soup's on the hob",
		"Set a reminder for Thursday 4pm: send the slides":            "Thu 16:00 send the slides",
		"can u give me a nudge at half past 3 to leave for school":    "Tue 15:30 leave for school",
		"don't let me forget to descale the kettle tonight":           "Tue 20:00 descale the kettle",
		"Could you set a 4 minute timer?":                             "Tue 14:14 Time is up",
		"remind me to check if it will rain tomorrow morning":         "Wed 08:00 check if it will rain",
		"@Tsunko remind me in 5m to check the oven":                   "Tue 14:15 check the oven",
		"remind me in 20 minutes, Tsunko, to stretch":                 "Tue 14:30 stretch",
		"remind me at 5 that Tsunko owes me lunch":                    "Tue 17:00 Tsunko owes me lunch",
		"つん子、20分後にストレッチって教えて":                                         "Tue 14:30 ストレッチ",
		"set an alarm for 6:45 tomorrow":                              "Wed 06:45 Time is up",
		"明日の6時にアラームかけて":                                               "Wed 06:00 約束の時間",
		"set an alarm for 6 to take the chicken out":                  "Tue 18:00 take the chicken out",
		"wake me at 6": "Wed 06:00 Time to wake up",
		"I have an interview so please wake me up at 7:30":       "Wed 07:30 Time to wake up: I have an interview",
		"remind me to sort the attic":                            "? sort the attic",
		"remind me to floss later":                               "? floss",
		"remind me at 10 every night to lock up":                 "? lock up",
		"20分後に洗濯物を取り込むようにリマインドして":                                "Tue 14:30 洗濯物を取り込む",
		"ツン子ちゃん、明日の朝8時に起こして！":                                    "Wed 08:00 起きる時間",
		"明後日の夜九時半に「推しの配信」って知らせてくれる？":                             "Thu 21:30 推しの配信",
		"金曜10時に面接があるから9時に声かけて":                                   "Fri 09:00 金曜10時に面接がある",
		"目薬さすの、あと三十分で教えてください":                                    "Tue 14:40 目薬さす",
		"皿を洗って、って25時に言ってほしい":                                     "Wed 01:00 皿を洗って",
		"町内会費の支払いをリマインドお願いします":                                   "? 町内会費の支払い",
		"Look into solar water heaters overnight":                "Wed 08:00 research: solar water heaters",
		"find out who built the Forth Bridge and tell me at 5pm": "Tue 17:00 research: who built the Forth Bridge",
		"research kayaks and let me know what you find tomorrow": "Wed 09:00 research: kayaks",
		"明日の朝までに青森のりんごの品種について調べといて":                              "Wed 08:00 research: 青森のりんごの品種",
		"オーロラの仕組みを調べて、今夜9時に教えて":                                  "Tue 21:00 research: オーロラの仕組み",
	} {
		if got := r.promised(Message{Text: message}); got != want {
			t.Errorf("%s\n got %s\nwant %s", message, got, want)
		}
	}
	testkit.Equal(t, len(r.model.Requests()), 0)
}

func TestTalkOfRemindersAndTimesPromisesNothing(t *testing.T) {
	r := newRig(t, omen.Personas)
	for _, text := range []string{
		"oh that reminds me, the shop shuts at 5", "You remind me of my gran", "remind me what your job is?", "I already set an alarm for 5:30",
		"my dog will wake me at 6 regardless", "no, don't remind me tomorrow", "my sister is going to call me at 7", "tell me the weather for tomorrow evening",
		"look up the last bus tonight", "I'll look into mortgages later", "what time should I set my alarm for?", "thank you for reminding me this morning",
		"急に宿題を思い出した", "今朝は姉に起こしてもらった", "明日の夕方の天気を教えて", "アラームを5時にかけたよ", "あとで調べてみようかな", "6時に帰るって言ってたよね",
		"if it shuts at 5, tell me then why you went", "7時に着くけど、その時間に開いてる店を教えて",
		"今夜のサッカーの放送時間を調べて", "さっきリマインドしてくれたよね",
		"> remind me in 5 minutes to buy coins\nhe really said that", "見てこれ\n[forwarded] 明日の朝8時に起こして",
	} {
		if got := r.promised(Message{Text: text}); got != "" {
			t.Errorf("%s promised %s", text, got)
		}
	}
}

func TestTheNextMessageMayGiveTheTime(t *testing.T) {
	r := newRig(t, omen.Personas)
	after := func(words, result string) Exchange {
		made := call(skill.SetReminder, arguments{When: words, Text: "tea"})
		made.Result = result
		return Exchange{Calls: []llm.Call{made}}
	}
	asked, set := after("", "Error: when?"), after("tomorrow at 8", "Done.")
	for _, c := range []struct {
		before        Exchange
		message, want string
	}{
		{asked, "at 6", "Tue 18:00 tea"},
		{asked, "6", "Tue 18:00 tea"},
		{asked, "um, let's say 7:30 tonight?", "Tue 19:30 tea"},
		{asked, "make it 5", "Tue 17:00 tea"},
		{asked, "20 minutes", "Tue 14:30 tea"},
		{asked, "じゃあ7時で", "Tue 19:00 tea"},
		{asked, "明日の朝でお願いします", "Wed 08:00 tea"},
		{asked, "sometime soon", "? tea"},
		{after("tomorrow after work", "Error: when?"), "6 pls", "Wed 18:00 tea"},
		{asked, "never mind, I'll do it at 6", ""},
		{asked, "what's the weather tomorrow", ""},
		{asked, "明日の天気は", ""},
		{asked, "good night", ""},
		{asked, "see you tomorrow", ""},
		{asked, "また明日", ""},
		{set, "actually make it 9", "Wed 09:00 tea"},
		{set, "やっぱり10時にして", "Wed 10:00 tea"},
		{set, "8am, great", ""},
		{set, "again!", ""},
		{Exchange{}, "at 6", ""},
		{Exchange{Author: "another", Calls: asked.Calls}, "at 6", ""},
		{Exchange{Message: "my visa runs out soon"}, "remind me about that tomorrow", "Wed 09:00 my visa runs out soon"},
		{Exchange{Message: "my visa runs out soon"}, "remind me about this at 5", "Tue 17:00 my visa runs out soon"},
		{Exchange{Message: "Why is ice slippery?"}, "look into it overnight", "Wed 08:00 research: Why is ice slippery?"},
		{Exchange{Author: "another", Message: "a secret"}, "remind me about that tomorrow", "Wed 09:00 that"},
	} {
		if got := r.promised(Message{Text: c.message, Before: c.before}); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.message, got, c.want)
		}
	}
}

func TestAReminderIsSetByWhoeverHasTheSkill(t *testing.T) {
	const message = "remind me at 5 to leave"
	r := newRig(t, "personas: {a: {name: Ana, prompt: x}, b: {name: Bo, prompt: x, skills: [set_reminder]}}")
	testkit.Equal(t, r.decide("a", Message{Text: message}, "story"), `change_chat_mode{"mode":"b"} set_reminder{"when":"at 5","text":"leave"}`)

	r = newRig(t, "personas: {a: {name: Ana, prompt: x}}")
	plan, err := Decide(t.Context(), r.Stage, Message{Text: message})
	testkit.Must(t, err)
	testkit.Equal(t, plan.Impossible, true)

	// The owner's own skill may be the one that is meant.
	r = newRig(t, walker)
	testkit.Equal(t, r.decide("walker", Message{Text: "set a timer for 5 minutes"}, "walk", `{"metres":5}`), `walk{"metres":5}`)
}

func TestACharacterCannotCancelAReminder(t *testing.T) {
	r := newRig(t, omen.Personas)
	for _, text := range []string{"please cancel my 5pm reminder", "さっきのリマインダー、キャンセルして"} {
		plan, err := Decide(t.Context(), r.Stage, Message{Text: text})
		testkit.Must(t, err)
		testkit.Equal(t, plan.Impossible, true)
	}
}

func TestACharacterWithNoDiceDeclinesOnlyARequestToRoll(t *testing.T) {
	r := newRig(t, omen.Personas)
	for text, isRequest := range map[string]bool{
		"I want you to roll 2d6":               true,
		"roll 2d6 and tell me the total":       true,
		"Can I roll a d20?":                    true,
		"Roll the dice and tell me the result": true,
		"I roll a d20 every morning":           false,
		"d20":                                  true,
		"サイコロ振って、結果教えて":                        true,
		"d4":                                 false,
		"New job offer. I'll roll the dice.": false,
		"Let's roll the dice and order some food": false,
	} {
		plan, err := Decide(t.Context(), r.Stage, Message{Text: text})
		testkit.Must(t, err)
		if plan.Impossible != isRequest {
			t.Errorf("%q is declined: %t", text, plan.Impossible)
		}
	}
}

func TestAReactionIsNoCustomSkill(t *testing.T) {
	r := newRig(t, omen.Personas)
	testkit.Equal(t, len(customSkills([]skill.Skill{{Tool: llm.Tool{Name: toolcall.React}}}, r.Cast)), 0)
}

// A lesson whose words the router passes over would teach nothing.
func TestEveryLessonForLaterIsReadAsARequest(t *testing.T) {
	for _, l := range readLessons("later.en.tsv", "later.ja.tsv") {
		if !slices.Contains([]string{plainLabel, string(remind), string(searchLater)}, l.label) {
			t.Errorf("this lesson is malformed: %+v", l)
		}
		if l.label != plainLabel && !readRequest(l.text, kind(l.label)).isPossible() {
			t.Errorf("%q lacks the words of a request", l.text)
		}
	}
}
