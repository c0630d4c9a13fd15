package when

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"omen/internal/lazyregexp"
)

// This file reads the forms of the grammar that name a day or an hour.

func readInstant(m match) (piece, bool) {
	if m.named("unix") != "" {
		seconds, _ := strconv.ParseInt(m.named("unix"), 10, 64) // The pattern allows only digits.
		return piece{kind: instant, at: time.Unix(seconds, 0)}, true
	}
	words := strings.ToUpper(m.group(0))
	words = words[:len(time.DateOnly)] + "T" + strings.ReplaceAll(words[len(time.DateOnly)+1:], " ", "")
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z0700"} {
		if at, err := time.Parse(layout, words); err == nil {
			return piece{kind: instant, at: at}, true
		}
	}
	return piece{}, false
}

func readClock(m match) (piece, bool) {
	p := piece{kind: clock, hour: m.number("hour"), minute: m.number("minute")}
	p.isExact = p.hour > 12 || strings.HasPrefix(m.named("hour"), "0")
	switch meridiem := m.named("meridiem"); {
	case meridiem == "" || p.hour > 12:
	case startsWithAny(meridiem, "p", "午後"):
		p.hour = p.hour%12 + 12
		p.isExact = true
	default:
		p.hour %= 12
		p.isExact = true
	}
	// Only a clock of 24 hours is written with seconds.
	p.isExact = p.isExact || strings.Count(m.group(0), ":") == 2
	return p, true
}

func readJapaneseClock(m match) (piece, bool) {
	p, _ := readClock(m)
	if m.named("half") != "" {
		p.minute = 30
	}
	if m.named("to") != "" {
		p.minute = -p.minute
	}
	return p, m.named("other") == ""
}

func readSpokenClock(m match) (piece, bool) {
	p, _ := readClock(m)
	switch m.named("noon") {
	case "noon":
		p.hour = 12
		p.isExact = true
	case "midnight":
		p.hour = 24
		p.isExact = true
	}
	switch fraction := m.named("fraction"); {
	case fraction == "half":
		p.minute = 30
	case fraction != "":
		p.minute = 15
	case p.minute%5 != 0 || p.minute > 25 || strings.HasSuffix(m.before(), ":"): // "From 3 to 5" names no minute.
		return p, false
	}
	if strings.HasPrefix(m.named("way"), "t") {
		p.minute = -p.minute
	}
	return p, true
}

var (
	// endOfTime matches what may follow a number that is a time, and not a count of things.
	endOfTime = lazyregexp.New(`^(?: ?[\x00\n]| ?$| ?[,.!?;:)~-](?:\D|$)| ?[^ -~]| (?:to|so|that|about|abt|and|or|if|for|on|in|i|we|cuz|cos|because|please|pls|plz|` +
		`sharp|ish|then|instead|ok|okay|thanks|thx|ty|is|works|will|would|maybe|remind|wake|ping|tell)\b)`)
	// pieceBefore and pieceAfter match a piece next to a number, as in "tomorrow 8" and "8 tonight".
	pieceBefore = lazyregexp.New(`\x00,? (?:or )?$`)
	pieceAfter  = lazyregexp.New(`^ (?:or |on )?\x00`)
)

// readBareHour reads a number that only its neighbours show to be an hour.
func readBareHour(m match) (piece, bool) {
	p, _ := readClock(m)
	if m.named("half") != "" {
		p.minute = 30
	}
	endsTime := endOfTime.MatchString(m.after())
	switch strings.TrimSpace(m.named("word")) {
	case "at", "@":
		return p, p.hour <= 24 && !startsWithAny(m.after(), "%", ":", "/")
	case "":
		isAlone := isGlue(politeness.ReplaceAllString(m.before()+m.after(), "")) && !strings.Contains(m.text, taken)
		isBesidePiece := endsTime && pieceBefore.MatchString(m.before()) || pieceAfter.MatchString(m.after())
		return p, p.hour <= 24 && (isAlone || isBesidePiece)
	}
	return p, p.hour <= 24 && endsTime
}

func readNearDay(m match) (piece, bool) {
	p := piece{kind: nearDay, days: 1}
	switch words := m.group(0); {
	case hasAny(words, "today", "今日", "きょう", "本日"):
		p.days = 0
	case hasAny(words, "しあさって", "々", "明明"):
		p.days = 3
	case hasAny(words, "after", "あさって", "後"):
		p.days = 2
	}
	return p, !startsWithAny(m.after(), "香", "だい", "み") // 明日香, きょうだい and きょうみ are other words.
}

// readShortWeekend takes "sat" and "sun" for days only next to an hour or a date.
func readShortWeekend(m match) (piece, bool) {
	next := strings.TrimPrefix(strings.TrimLeft(m.after(), ", "), "at ")
	isByNumber := next != "" && strings.ContainsAny(next[:1], taken+"0123456789")
	isByTime := isByNumber || startsWithAny(next, "morning", "afternoon", "evening", "night")
	return piece{kind: weekday}, isByTime || pieceBefore.MatchString(m.before())
}

func readDayOfMonth(m match) (piece, bool) {
	p := piece{kind: dayOfMonth, days: m.number("day")}
	if strings.HasSuffix(m.group(0), "日") {
		return p, !startsWithAny(m.after(), "間", "中", "分", "目")
	}
	// "The 3rd floor" is no day.
	return p, endOfTime.MatchString(m.after()) || startsWithAny(m.after(), " at ", " of "+taken)
}

// partWords has first the words that hold other words of the list.
var partWords = []struct {
	part  part
	words string
}{
	{overnight, "over while 一晩 ひと晩 寝て 夜の 夜通し"},
	{midnight, "midnight 夜中 深夜"},
	{earlyMorning, "early 早朝"},
	{afternoon, "afternoon pm 午後"},
	{noon, "noon midday lunch 正午 昼"},
	{evening, "evening 夕"},
	{night, "night nite 夜 晩 こんや"},
	{morning, "morning first am 朝 午前"},
}

// otherWord matches the rest of a word in which a part of the day means something else.
var otherWord = lazyregexp.New(`^(?:ご[飯は]|御飯|[食飯寝勤練礼刊景更行酌]|ドラ|ふかし)`)

func readPart(m match) (piece, bool) {
	words := m.group(0)
	p := piece{kind: dayPart, isToday: startsWithAny(words, "this", "to", "2", "今", "こんや")}
	for _, candidate := range partWords {
		if hasAny(words, strings.Fields(candidate.words)...) {
			p.part = candidate.part
			break
		}
	}
	if strings.HasPrefix(words, "明") {
		p.days = 1
	}
	isGreeting := strings.HasSuffix(m.before(), "good ")
	isOtherWord := slices.Contains([]string{"朝", "昼", "お昼", "夜", "晩"}, words) && otherWord.MatchString(m.after())
	return p, !isGreeting && !isOtherWord
}
