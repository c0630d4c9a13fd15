package skill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/dates"
	"omen/internal/i18n"
)

// skies names the WMO's weather codes. A name applies from its code up to the next name's code.
var skies = []struct {
	code int
	name i18n.Text
}{
	{0, i18n.Text{EN: "clear", JA: "快晴"}},
	{1, i18n.Text{EN: "mostly sunny", JA: "晴れ"}},
	{2, i18n.Text{EN: "partly cloudy", JA: "晴れ時々くもり"}},
	{3, i18n.Text{EN: "overcast", JA: "くもり"}},
	{45, i18n.Text{EN: "fog", JA: "霧"}},
	{51, i18n.Text{EN: "drizzle", JA: "霧雨"}},
	{56, i18n.Text{EN: "freezing drizzle", JA: "凍る霧雨"}},
	{61, i18n.Text{EN: "light rain", JA: "小雨"}},
	{63, i18n.Text{EN: "rain", JA: "雨"}},
	{65, i18n.Text{EN: "heavy rain", JA: "大雨"}},
	{66, i18n.Text{EN: "freezing rain", JA: "凍る雨"}},
	{71, i18n.Text{EN: "snow", JA: "雪"}},
	{75, i18n.Text{EN: "heavy snow", JA: "大雪"}},
	{77, i18n.Text{EN: "snow grains", JA: "細かい雪"}},
	{80, i18n.Text{EN: "rain showers", JA: "にわか雨"}},
	{85, i18n.Text{EN: "snow showers", JA: "にわか雪"}},
	{95, i18n.Text{EN: "thunderstorms", JA: "雷雨"}},
}

func sky(code float64, lang string) (name string) {
	for _, s := range skies {
		if s.code <= int(code) {
			name = s.name.In(lang)
		}
	}
	return name
}

var (
	weatherDoing   = i18n.Text{EN: "🌤 Checking the weather…", JA: "🌤 天気を調べています…"}
	weatherHeading = i18n.Text{EN: "Forecast for %s", JA: "%sの天気予報"}
	weatherNow     = i18n.Text{EN: "Now: %s, %.0f°C", JA: "現在：%s、%.0f℃"}
	weatherHigh    = i18n.Text{EN: "high %.0f°C", JA: "最高%.0f℃"}
	weatherLow     = i18n.Text{EN: "low %.0f°C", JA: "最低%.0f℃"}
	weatherRain    = i18n.Text{EN: "chance of rain %.0f%%", JA: "降水確率%.0f%%"}
	weatherBeyond  = i18n.Text{EN: "%s is out of range: the forecast for %s runs from %s to %s.", JA: "%sは予報の範囲外です。%sの予報は%sから%sまでです。"}
)

// The data's licence asks for this credit.
const weatherCredit = "[Open-Meteo.com](<https://open-meteo.com/>)"

// forecast has null where a model has no value.
type forecast struct {
	Timezone string
	Offset   int `json:"utc_offset_seconds"`
	Current  struct {
		Code        *float64 `json:"weather_code"`
		Temperature *float64 `json:"temperature_2m"`
	}
	Daily struct {
		Time []string
		Code []*float64 `json:"weather_code"`
		High []*float64 `json:"temperature_2m_max"`
		Low  []*float64 `json:"temperature_2m_min"`
		Rain []*float64 `json:"precipitation_probability_max"`
	}
}

func (f forecast) describe(day int, lang string) string {
	var parts []string
	add := func(values []*float64, write func(float64) string) {
		if day < len(values) && values[day] != nil {
			parts = append(parts, write(*values[day]))
		}
	}
	add(f.Daily.Code, func(code float64) string { return sky(code, lang) })
	add(f.Daily.High, func(v float64) string { return weatherHigh.In(lang, v) })
	add(f.Daily.Low, func(v float64) string { return weatherLow.In(lang, v) })
	add(f.Daily.Rain, func(v float64) string { return weatherRain.In(lang, v) })
	return strings.Join(parts, i18n.Text{EN: ", ", JA: "、"}.In(lang))
}

func weather(scene Scene) Skill {
	type args struct {
		City string `json:"city,omitempty" jsonschema:"Leave out for here."`
		When string `json:"when,omitempty" jsonschema:"The day, in the user's words. Leave out for today."`
	}
	skill := define("Get the weather forecast.", func(ctx context.Context, a args) (Result, error) {
		p, err := scene.findPlace(ctx, a.City)
		if err != nil {
			return Result{}, err
		}
		f, err := scene.library.forecastFor(ctx, p)
		if err != nil {
			return Result{}, err
		}
		now := scene.Now.In(time.FixedZone(f.Timezone, f.Offset))
		return f.report(daysAskedFor(a.When, scene.Asked, now), dates.DayOf(now), p.label(scene.Lang), scene.Lang), nil
	})
	skill.Doing = weatherDoing.In(scene.Lang)
	return skill
}

// forecastFor returns a forecast that has at least one day.
func (l *Library) forecastFor(ctx context.Context, p place) (forecast, error) {
	address := cmp.Or(l.services.WeatherURL, "https://api.open-meteo.com") + "/v1/forecast"
	query := url.Values{
		"latitude":      {fmt.Sprint(p.Latitude)},
		"longitude":     {fmt.Sprint(p.Longitude)},
		"timezone":      {"auto"},
		"forecast_days": {"16"},
		"current":       {"temperature_2m,weather_code"},
		"daily":         {"weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max"},
	}
	var f forecast
	if err := l.ask(ctx, "the weather service", address, query, nil, &f); err != nil {
		return forecast{}, err
	}
	if len(f.Daily.Time) == 0 {
		return forecast{}, errors.New("the weather service sent no forecast")
	}
	return f, nil
}

// report words the forecast for a period. If the period starts today, it adds the weather now.
func (f forecast) report(period dates.Period, today dates.Day, where, lang string) Result {
	var lines []string
	for day := period.First; day <= period.Last; day++ {
		i := slices.Index(f.Daily.Time, day.Time().Format(time.DateOnly))
		if i >= 0 && f.describe(i, lang) != "" {
			lines = append(lines, i18n.Date(day.Time(), lang)+": "+f.describe(i, lang))
		}
	}
	if lines == nil {
		asked := period.First.Time().Format(time.DateOnly)
		return Result{Text: weatherBeyond.In(lang, asked, where, f.Daily.Time[0], f.Daily.Time[len(f.Daily.Time)-1])}
	}
	note := "🌤 " + withoutMarkdown(where)
	if period.First == period.Last {
		note += " " + lines[0]
	}
	hasCurrent := f.Current.Code != nil && f.Current.Temperature != nil
	if period.First == today && hasCurrent {
		lines = append(lines, weatherNow.In(lang, sky(*f.Current.Code, lang), *f.Current.Temperature))
	}
	return Result{Text: weatherHeading.In(lang, where) + "\n" + strings.Join(lines, "\n"), Note: note + " · " + weatherCredit}
}

// daysAskedFor returns the days that the model's argument names, or the coming week if
// the argument cannot be read.
func daysAskedFor(when, message string, now time.Time) dates.Period {
	reader := dates.LookingAhead(now)
	// Small models leave out the day that they were asked about.
	if period, named := reader.Read(message); named && when == "" {
		return period
	}
	if period, named := reader.Read(when); named {
		return period
	}
	today := dates.DayOf(now)
	return dates.Period{First: today, Last: today + 6}
}

// DayIn returns the words of a message that name its day or days,
// or "" if it names none.
func DayIn(message string) string { return dates.LookingAhead(time.Now()).Words(message) }
