package life_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"omen"
	"omen/agent/life"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/testkit"
	"omen/store"
)

var (
	tokyo   = time.FixedZone("JST", 9*60*60)
	morning = time.Date(2026, 4, 6, 9, 0, 0, 0, tokyo)
)

func masaru(t *testing.T) *life.Rules {
	set, err := persona.Parse("personas.yaml", omen.Personas, persona.Environment{Skills: skill.Names(), Getenv: os.Getenv})
	testkit.Must(t, err)
	return set.ByID("masaru").Life
}

func TestThirtyDaysOnRules(t *testing.T) {
	rules := masaru(t)
	rapid.Check(t, func(t *rapid.T) {
		start := morning.Add(time.Duration(rapid.IntRange(0, 24*60).Draw(t, "minute")) * time.Minute)
		stored := store.Life{Levels: life.Amounts{}}
		for _, need := range rules.Needs { // from any state, destitution too
			stored.Levels[need.ID] = rapid.Float64Range(need.Min, need.Max).Draw(t, need.ID)
		}
		l := life.Resume(rules, stored, start, rapid.Uint64().Draw(t, "seed"))
		lastDone := map[string]time.Time{}
		var asleep, atNight, desperate int
		for ; l.At.Before(start.AddDate(0, 0, 30)); l.Step() {
			_, action, busy := l.Doing(l.At)
			if !busy {
				t.Fatalf("a dead end at %v: %v", l.At, l.Levels)
			}
			lastDone[action.ID] = l.At
			if action.Asleep {
				asleep++
				if life.IsNight(l.At) {
					atNight++
				}
			}
			for _, need := range l.Needs {
				if level := l.Levels[need.ID]; level < need.Min || level > need.Max {
					t.Fatalf("%s is %v", need.ID, level)
				}
			}
			if l.Levels["energy"] == 0 || l.Levels["fullness"] == 0 {
				desperate++
			}
		}
		for _, action := range l.Actions {
			if l.At.Sub(lastDone[action.ID]) > 7*24*time.Hour {
				t.Fatalf("%s was not done in the last week", action.ID)
			}
		}
		if atNight*10 < asleep*8 || asleep < 30*12 || desperate > 30*48/20 {
			t.Fatalf("of %d ticks asleep, %d were at night; %d ticks were desperate", asleep, atNight, desperate)
		}
	})
}

func TestReadersAgreeHoweverOftenALifeIsStored(t *testing.T) {
	rules := masaru(t)
	end := morning.Add(50 * time.Hour)
	begun := life.Resume(rules, store.Life{}, morning, 7).Record()
	stored := begun
	for now := morning; !now.After(end); now = now.Add(100 * time.Minute) {
		data, err := json.Marshal(life.Resume(rules, stored, now, 7).Record())
		testkit.Must(t, err)
		stored = store.Life{}
		testkit.Must(t, json.Unmarshal(data, &stored))
	}
	testkit.Equal(t, life.Resume(rules, stored, end, 7).Record(), life.Resume(rules, begun, end, 7).Record())
}

func TestALongAbsenceAndEditedRules(t *testing.T) {
	stored := store.Life{
		At: morning, Levels: life.Amounts{"energy": 99, "gone": 1},
		Deeds: []store.Deed{{Action: "gone", Began: morning, Ends: morning.Add(time.Hour), Event: 9}},
	}
	testkit.Equal(t, life.Resume(masaru(t), stored, morning, 1).Levels["energy"], 10.0)
	now := morning.AddDate(80, 0, 0)
	l := life.Resume(masaru(t), stored, now, 1)
	_, _, busy := l.Doing(now)
	testkit.Equal(t, busy && l.Next().After(now) && len(l.Deeds) < 30 && len(l.Levels) == 5, true)
}

func TestASleeperIsWokenAndGoesBackToBed(t *testing.T) {
	night := morning.Add(16 * time.Hour)
	l := life.Resume(masaru(t), store.Life{}, night, 1)
	l.Talk(night.Add(time.Minute))
	_, _, busy := l.Doing(night.Add(time.Minute))
	testkit.Equal(t, !busy && l.Groggy(night.Add(5*time.Minute)), true)
	l.Step()
	_, action, _ := l.Doing(l.At)
	testkit.Equal(t, action.Asleep && !l.Groggy(l.At), true)
}

func TestGiftsAreLimitedByTheLocalDay(t *testing.T) {
	l := life.Resume(masaru(t), store.Life{}, morning, 1)
	money, _ := l.Gift("pocket_money")
	testkit.Must(t, l.Give(money, morning.Add(-time.Hour))) // still yesterday in UTC
	testkit.Equal(t, l.Give(money, morning.Add(time.Hour)) == life.ErrEnough, true)
	testkit.Equal(t, l.Levels["money"], 7.0)
	testkit.Contains(t, l.Lately(morning, "ja"), "おこづかいをもらった")
	testkit.Must(t, l.Give(money, morning.Add(15*time.Hour)))
}

func TestWhatIsPressingComesWithAStepThatIsPossible(t *testing.T) {
	pressing := func(hour int, levels life.Amounts, lang string) string {
		l := life.Resume(masaru(t), store.Life{Levels: levels}, time.Date(2026, 4, 6, hour, 0, 0, 0, tokyo), 1)
		return strings.Join(l.Pressing(lang), "\n")
	}
	testkit.Equal(t, pressing(12, life.Amounts{"fullness": 1}, "en"), "This is pressing: Fullness: starving. What helps: eat.")
	testkit.Contains(t, pressing(12, life.Amounts{"fullness": 1, "food": 0, "money": 0}, "ja"), "おなか：ぺこぺこ。効くのは work です。")
	testkit.Equal(t, pressing(16, life.Amounts{"energy": 2.6}, "en"), "")
	testkit.Equal(t, pressing(23, life.Amounts{}, "en"), "It is time for bed: sleep.")
}
