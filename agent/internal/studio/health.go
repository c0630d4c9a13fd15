package studio

import (
	"context"
	"errors"
	"fmt"
	"time"

	"omen/agent/internal/eval"
	"omen/agent/internal/studio/plot"
	"omen/internal/finding"
	"omen/internal/i18n"
)

// barsInChart is how many periods a chart has.
const barsInChart = 48

// health shows how the installation and the model are doing.
type health struct {
	pulse     *pulse
	check     func(context.Context, string) []finding.Finding
	findings  *job[[]finding.Finding]
	evaluator eval.Evaluator
	scores    *job[eval.Report]
}

func (h health) routes(s *site) {
	s.handle("GET /health", h.show)
	s.handle("POST /health/check", h.startCheck)
	s.handle("POST /health/eval", h.startEvaluation)
	s.handle("POST /health/eval/stop", func(v *visit) error {
		h.scores.stop()
		return v.goTo("/health#eval")
	})
}

type healthPage struct {
	IsDay             bool
	From, To          time.Time
	Answered, Refused int64
	Wait              float64
	Tokens, Failed    int64
	WaitChart         chart
	TokenChart        chart
	FailureChart      chart
	Check             jobState[[]finding.Finding]
	Eval              jobState[eval.Report]
}

type chart struct {
	Bars []plot.Box
	Top  int64
}

func (h health) show(v *visit) error {
	shown := healthPage{IsDay: v.FormValue("span") == "day", Check: h.findings.current(), Eval: h.scores.current()}
	span := 4 * time.Hour
	if shown.IsDay {
		span = day
	}
	periods, whole := h.pulse.periods(span, barsInChart)
	shown.From = whole.time.Add(-span)
	shown.To = whole.time
	shown.Answered = whole.answered
	shown.Refused = whole.refused
	shown.Wait = whole.meanWait()
	shown.Tokens = whole.tokens
	shown.Failed = whole.failed
	shown.WaitChart = chartOf(periods, reading.meanWait)
	shown.TokenChart = chartOf(periods, func(r reading) float64 { return float64(r.tokens) })
	shown.FailureChart = chartOf(periods, func(r reading) float64 { return float64(r.failed) })
	return v.show(shown)
}

func chartOf(periods []reading, measure func(reading) float64) chart {
	values := make([]float64, len(periods))
	for i, period := range periods {
		values[i] = measure(period)
	}
	bars, top := plot.Bars(values)
	for i := range bars {
		bars[i].Title = fmt.Sprintf("%.6g", values[i])
	}
	return chart{Bars: bars, Top: int64(top)}
}

func (h health) startCheck(v *visit) error {
	lang := v.lang
	h.findings.start(func(ctx context.Context) ([]finding.Finding, error) { return h.check(ctx, lang), nil })
	return v.goTo("/health#check")
}

var needsBundledCast = i18n.Text{
	EN: "The built-in cases are for the characters that come with Omen. Write cases for yours, and run `omen eval FILE`.",
	JA: "内蔵のテストケースは、Omen に付属のキャラクター用です。ご自分のキャラクター用のケースを書いて、`omen eval FILE` を実行してください。",
}

func (h health) startEvaluation(v *visit) error {
	h.scores.start(func(ctx context.Context) (eval.Report, error) {
		scores, err := h.evaluator.Evaluate(ctx, nil, "", func(_ string, done, total int) { h.scores.progress(done, total) })
		if errors.Is(err, eval.ErrCases) {
			err = i18n.Errorf(needsBundledCast)
		}
		return scores, err
	})
	return v.goTo("/health#eval")
}
