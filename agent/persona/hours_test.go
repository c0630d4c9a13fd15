package persona

import (
	"encoding/json"
	"testing"

	"omen/internal/testkit"
)

func lifeAt(hours string) string { return "needs: {fun: {}}\nactions:\n  stream:\n    at: " + hours }

func TestHoursAreReadAsPeopleWriteThem(t *testing.T) {
	for want, forms := range map[string][]string{
		"21:00-23:00": {`"21:00-23:00"`, "21:00-23:00", "21:00 – 23:00", "２１：００〜２３：００", "21:00～23:00", "21時ー23時", "21時から23時まで", "9-11pm", "午後9時〜11時", "from 9 p.m. to 11", "2100-2300", "21.00−23.00"},
		"09:00-17:00": {"9-17", "09-17", "9-5pm", "9AM-5", "9:00-17:00"},
		"22:30-02:00": {"22:30-2", "22時半〜翌2時", "午後10時半〜翌午前2時", "22:30-26:00", "10:30pm-2am"},
		"09:00-05:00": {"09:00-05:00", "9-05", "9:00〜翌5:00", "9時〜翌朝5時"},
		"23:00-24:00": {"23:00-24:00", "23-0", "11pm-12am"},
		"00:00-01:00": {"24:00-25:00", "0-1", "12am-1"},
		"12:00-13:00": {"12-13", "12-1pm"},
		"00:00-00:00": {"0:00-24:00", "10時〜翌10時"},
	} {
		for _, form := range forms {
			rules, err := ParseLife(lifeAt(form))
			if err != nil || rules.Actions[0].At.String() != want {
				t.Errorf("%s gave %+v, %v", form, rules, err)
			}
		}
	}
}

func TestBadHoursNameTheirCause(t *testing.T) {
	for form, cause := range map[string]string{
		"21:00": "a start and an end", "夜": "a start and an end", "9-12-17": "a start and an end", `""`: "a start and an end",
		"21:60-23:00": "not on the clock", "21-30": "not on the clock", "13pm-14pm": "not on the clock",
		"9-5": "24-hour clock", "９時〜５時": "24-hour clock", "21-21": "ends when it starts",
		"21:00-21:10": "shorter than a tick", "[21, 23]": "expected text",
		"0:00-25:00": "longer than a day", "10時〜翌11時": "longer than a day",
	} {
		_, err := ParseLife(lifeAt(form))
		if err == nil {
			t.Fatalf("%s was accepted", form)
		}
		testkit.Contains(t, err.Error(), "line 4", cause)
	}
}

func TestOnlyAnActionWithHoursHasThemInJSON(t *testing.T) {
	rules, err := ParseLife("needs: {fun: {}}\nactions: {idle: {}, stream: {at: 21:00-23:00, duration: 1h}}")
	testkit.Must(t, err)
	idle, _ := json.Marshal(rules.Actions[0])
	stream, _ := json.Marshal(rules.Actions[1])
	testkit.Lacks(t, string(idle), `"at"`)
	testkit.Contains(t, string(stream), `"at":"21:00-23:00"`)
}
