package skill

import (
	"context"
	"fmt"
	"time"
	_ "time/tzdata" // Some machines have no zone files.

	"omen/internal/i18n"
)

var (
	timeHere  = i18n.Text{EN: "It is %s, %s (%s).", JA: "いまは %s %s（%s）です。"}
	homeIs    = i18n.Text{EN: "You are in %s.", JA: "現在地は%sです。"}
	homeUnset = i18n.Text{EN: "Your location is not known. Ask if it matters.", JA: "現在地はわかりません。必要なら相手に聞いてください。"}
)

func currentTime(scene Scene) Skill {
	type args struct {
		City string `json:"city,omitempty" jsonschema:"Leave out for here."`
	}
	return define("Get the date and time in a city.", func(ctx context.Context, a args) (Result, error) {
		now, where, err := scene.timeIn(ctx, a.City)
		if err != nil {
			return Result{}, err
		}
		return Result{Text: timeHere.In(scene.Lang, i18n.Date(now, scene.Lang), now.Format("15:04"), where)}, nil
	})
}

// timeIn returns the time in a city or a named time zone, and what to call that place.
// No city means the characters' own clock.
func (s Scene) timeIn(ctx context.Context, city string) (now time.Time, where string, _ error) {
	if city == "" {
		return s.Now, s.Now.Format("UTC-07:00"), nil
	}
	if zone, err := time.LoadLocation(city); err == nil {
		return s.Now.In(zone), city, nil
	}
	p, err := s.findPlace(ctx, city)
	if err != nil {
		return time.Time{}, "", err
	}
	zone, err := time.LoadLocation(p.Timezone)
	if err != nil || p.Timezone == "" {
		return time.Time{}, "", fmt.Errorf("the time zone of %s is not known", p.label(s.Lang))
	}
	return s.Now.In(zone), p.label(s.Lang), nil
}

func location(scene Scene) Skill {
	return define("Get the place where you are.", func(context.Context, struct{}) (Result, error) {
		if scene.Location == "" {
			return Result{Text: homeUnset.In(scene.Lang)}, nil
		}
		return Result{Text: homeIs.In(scene.Lang, scene.Location)}, nil
	})
}
