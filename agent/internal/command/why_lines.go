package command

import (
	"slices"
	"strings"

	"omen/agent/internal/manage"
	"omen/agent/internal/report"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/markdown"
)

// This file words an explanation for a chat.

// These are in characters.
const (
	whyNameLength    = 40
	whyExcerptLength = 100
)

var (
	whyHeading   = i18n.Text{EN: "🔍 **Why %s replied:** %s", JA: "🔍 **%sが返事をした理由**：%s"}
	whyMode      = i18n.Text{EN: "Skills: %s", JA: "スキルの選び方：%s"}
	whyTokens    = i18n.Text{EN: "Tokens: %d read and %d written, in a context of %d", JA: "トークン：入力 %d、出力 %d（コンテキスト %d）"}
	whyEstimated = i18n.Text{EN: " (estimated)", JA: "※推定値"}
	whyFirstWord = i18n.Text{EN: "First word after %.1f s", JA: "最初の言葉まで %.1f 秒"}
	whyParts     = i18n.Text{EN: "**What the model was given** (tokens are estimates)", JA: "**モデルに渡した内容**（トークン数は推定値）"}

	whyTaken  = i18n.Text{EN: "%d, tokens: %d", JA: "%d件、%dトークン"}
	whyCut    = i18n.Text{EN: "left out: %d", JA: "省略 %d件"}
	whyHidden = i18n.Text{EN: "not shown to you: %d", JA: "非表示 %d件"}
	whyErased = i18n.Text{EN: "erased or changed since: %d", JA: "消去・変更済み %d件"}

	whyNamed   = i18n.Text{EN: "%s: %s", JA: "%s：%s"}
	whyRemark  = i18n.Text{EN: "%s (%s)", JA: "%s（%s）"}
	whyQuoted  = i18n.Text{EN: "“%s”", JA: "「%s」"}
	whyBetween = i18n.Text{EN: "; ", JA: "／"}
)

func whyLines(e manage.Explanation, lang string) []string {
	lines := []string{whyHeading.In(lang, inert(e.Speaker, whyNameLength), e.Route.Reason.Label().In(lang))}
	if caveat := e.Caveat.In(lang); caveat != "" {
		lines = append(lines, caveat)
	}
	lines = append(lines, whyMode.In(lang, e.Route.ToolMode.Label().In(lang)))
	for _, decision := range e.Route.Decisions {
		lines = append(lines, "- "+whyRemark.In(lang, decision.Move.Label().In(lang), decision.By.Label().In(lang)))
	}
	for _, call := range e.Calls {
		lines = append(lines, strings.TrimSpace("- "+inert(call.Name, whyNameLength)+" "+inert(call.Note, whyExcerptLength)))
	}
	lines = append(lines, costLines(e.Request, lang)...)
	lines = append(lines, "", whyParts.In(lang))
	for _, kind := range report.Kinds {
		parts := slices.DeleteFunc(slices.Clone(e.Parts), func(part manage.ExplainedPart) bool { return part.Kind != kind })
		if len(parts) == 0 {
			continue
		}
		lines = append(lines, "- "+whyNamed.In(lang, kind.Label().In(lang), tally(parts, lang)))
		for _, part := range parts {
			if part.Text != "" {
				lines = append(lines, "  - "+excerptLine(part, lang))
			}
		}
	}
	return lines
}

func costLines(request report.Request, lang string) []string {
	tokens := whyTokens.In(lang, request.PromptTokens, request.CompletionTokens, request.Context)
	if request.IsEstimated {
		tokens += whyEstimated.In(lang)
	}
	if request.FirstWord == 0 {
		return []string{tokens}
	}
	return []string{tokens, whyFirstWord.In(lang, request.FirstWord.Seconds())}
}

// tally counts the parts of one kind.
func tally(parts []manage.ExplainedPart, lang string) string {
	var taken, tokens, cut, hidden, erased int
	for _, part := range parts {
		if part.Outcome == report.Cut {
			cut += part.Count
		} else {
			taken += part.Count
			tokens += part.Tokens
		}
		if part.IsHidden {
			hidden++
		}
		if part.IsErased {
			erased++
		}
	}
	var counts []string
	add := func(text i18n.Text, count int, more ...any) {
		if count > 0 {
			counts = append(counts, text.In(lang, append([]any{count}, more...)...))
		}
	}
	add(whyTaken, taken, tokens)
	add(whyCut, cut)
	add(whyHidden, hidden)
	add(whyErased, erased)
	return strings.Join(counts, whyBetween.In(lang))
}

func excerptLine(part manage.ExplainedPart, lang string) string {
	line := inert(part.Text, whyExcerptLength)
	if part.Title != "" {
		line = whyNamed.In(lang, inert(part.Title, whyNameLength), line)
	}
	var remarks []string
	if part.Cause != "" {
		remarks = append(remarks, part.Cause.Label().In(lang))
	}
	if part.Outcome != report.Whole {
		remarks = append(remarks, part.Outcome.Label().In(lang))
	}
	// The quotation marks keep the start of a text from being read as a heading or a list.
	line = whyQuoted.In(lang, line)
	if remarks == nil {
		return line
	}
	return whyRemark.In(lang, line, strings.Join(remarks, whyBetween.In(lang)))
}

// inert returns the start of people's text on one line, to be shown as it is written.
func inert(text string, length int) string {
	return markdown.Escape(clip.To(strings.Join(strings.Fields(text), " "), length))
}
