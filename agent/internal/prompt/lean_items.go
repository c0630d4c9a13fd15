package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"omen/agent/internal/mark"
	"omen/agent/internal/report"
	"omen/agent/life"
	"omen/agent/memory"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

var (
	todayIs    = i18n.Text{EN: "Today is %s.", JA: "今日は%s。"}
	timeIs     = i18n.Text{EN: "It is %s.", JA: "いまは%s。"}
	silenceWas = i18n.Text{EN: "%s have passed since the last message.", JA: "前の発言から%sたった。"}
	homeIs     = i18n.Text{EN: "You are in %s.", JA: "ここは%s。"}

	doingIs = i18n.Text{EN: "Right now you are: %s.", JA: "あなたはいま%s。"}
	earlier = i18n.Text{EN: "Before that: %s.", JA: "その前は%s。"}
	needIs  = i18n.Text{EN: "Your %s: %s.", JA: "%sは%s。"}
	groggy  = i18n.Text{EN: "You have just been woken, and are sleepy.", JA: "起こされたばかりで眠い。"}

	knownOf      = i18n.Text{EN: "You remember about %s: %s", JA: "%sについて覚えていること：%s"}
	knownOfSelf  = i18n.Text{EN: "You once said of yourself: %s", JA: "前に自分について話したこと：%s"}
	saidOnce     = i18n.Text{EN: "%s once said: “%s”", JA: "%sは前に「%s」と言っていた。"}
	happened     = i18n.Text{EN: "You remember: %s", JA: "思い出：%s"}
	nothingKnown = i18n.Text{
		EN: "You remember nothing that %s has told you. If they ask about it, say that you do not remember.",
		JA: "%sから前に聞いた話は、何も覚えていない。聞かれたら「覚えていない」と答える。",
	}
	// overheardSaid takes a name, and a quote of what that person said to someone else.
	overheardSaid = i18n.Text{EN: "%s just said to the others: %s", JA: "%sがさっきほかの人に%sと言った。"}
	onDay         = i18n.Text{EN: "On %s, ", JA: "%s、"}
)

const (
	leastSilence = 2 * time.Minute
	// recalledLength is in characters.
	recalledLength = 200
)

var aboutTime = lazyregexp.New(`(?i)\b(?:time|late|early|clock|until|till|hours?|minutes?|midnight|noon|\d+ ?[ap]m|\d+:\d\d)\b|何時|なんじ|何分|時間|時刻|[0-9０-９]時`)

// timeOfDay gives the clock's reading only to a message about time, as a small model works
// any number that it is told into its reply.
func timeOfDay(lang, message string, now time.Time) string {
	if aboutTime.MatchString(message) {
		return now.Format("15:04")
	}
	return i18n.PartOfDay(now, lang)
}

// settingItems returns the date, the time, the silence before a message and the place.
// lastActive and home may be zero.
func settingItems(lang, message string, now, lastActive time.Time, home string) []Item {
	clock := Item{Topic: "time", Text: timeIs.In(lang, timeOfDay(lang, message, now))}
	items := []Item{{Topic: "date", Text: todayIs.In(lang, i18n.Date(now, lang))}, clock}
	if silence := now.Sub(lastActive); !lastActive.IsZero() && silence >= leastSilence {
		items = append(items, Item{Topic: "silence", State: now.String(), Text: silenceWas.In(lang, i18n.Span(silence, lang))})
	}
	if home != "" {
		items = append(items, Item{Topic: "home", Text: homeIs.In(lang, home)})
	}
	return items
}

// asksToRecall matches a member's question about what they have told the character.
var asksToRecall = lazyregexp.New(`(?i)\b(?:remember|recall|know|forgot|forget|what(?:'s| is| was| did))\b.*\b(?:my|me|I)\b|(?:覚えて|おぼえて)(?:い?る|い?ます|ない)|だっけ`)

// strangerItems is for a message from someone of whom nothing is remembered. Asked what it
// remembers of them, a small model would otherwise make something up.
func strangerItems(lang, message, name string) []Item {
	if !asksToRecall.MatchString(message) {
		return nil
	}
	return []Item{{Topic: "stranger " + name, Text: nothingKnown.In(lang, name)}}
}

// lifeItems returns what a character is doing, and its most pressing need. Given all
// of its needs, a small model reads them out as a list.
func lifeItems(lang string, l *life.Life, now time.Time) []Item {
	var items []Item
	if _, action, busy := l.Doing(now); busy && !action.Asleep {
		items = append(items, Item{Topic: "doing", Text: doingIs.In(lang, action.Name.In(lang))})
	}
	if past := l.Past(now, lang); len(past) > 0 {
		// A gift is told as it is given, so it is no news here.
		last := past[len(past)-1]
		if !strings.HasPrefix(last.Text, "🎁") {
			items = append(items, Item{Topic: "earlier", Text: earlier.In(lang, last.Text)})
		}
	}
	if l.Groggy(now) {
		items = append(items, Item{Topic: "groggy", Text: groggy.In(lang)})
	}
	if len(l.Needs) > 0 {
		met := func(n life.Need) float64 {
			if n.BestLow {
				return 1 - n.Share(l.Levels[n.ID])
			}
			return n.Share(l.Levels[n.ID])
		}
		need := slices.MinFunc(l.Needs, func(a, b life.Need) int { return cmp.Compare(met(a), met(b)) })
		word := need.Word(l.Levels[need.ID]).In(lang)
		items = append(items, Item{Topic: "need", Text: needIs.In(lang, strings.ToLower(need.Name.In(lang)), word)})
	}
	return items
}

// rememberedItem returns a remembered line as an item. name is that of the person who
// said it or whom it is about, and is empty for a fact about the character itself.
// day is empty where dates mean nothing.
func rememberedItem(lang string, line memory.Line, part report.Part, name, day string) Item {
	text := mark.Line(clip.To(line.Text, recalledLength))
	switch {
	case line.Kind == memory.Known && name == "":
		text = knownOfSelf.In(lang, asSentence(lang, text))
	case line.Kind == memory.Known && !line.IsOwnWords():
		text = knownOf.In(lang, name, asSentence(lang, text))
	case line.Kind == memory.Summarised:
		text = happened.In(lang, asSentence(lang, text))
	default:
		text = saidOnce.In(lang, name, mark.InQuotes(text))
	}
	if day != "" && line.Kind != memory.Known {
		text = onDay.In(lang, day) + text
	}
	return Item{Topic: memoryTopic(line), Text: text, Source: &line, Part: clippedAt(recalledLength, line.Text, part)}
}

func memoryTopic(line memory.Line) string {
	return fmt.Sprint("memory ", line.Source.Channel, " ", line.Kind, " ", line.Seq)
}

func asSentence(lang, text string) string {
	return strings.TrimRight(text, ".。") + i18n.Text{EN: ".", JA: "。"}.In(lang)
}
