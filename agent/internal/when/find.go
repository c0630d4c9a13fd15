package when

import (
	"slices"
	"strings"

	"omen/internal/lazyregexp"
)

// A message may name several times: "the match is at 8, so ping me at half past 7". This
// file finds the words that say when the request is to be met.

// Found is the time of a request.
type Found struct {
	// Words are the member's own words for the time, for Parse. They are empty if there are none.
	Words string
	// Spans are where the message has words that do nothing but give that time, in order.
	Spans []Span
	// IsByRequest is set if the time stands right next to the request.
	IsByRequest bool
	// HasHour is set if the time is more exact than a day.
	HasHour bool
}

var (
	clauseBreak = lazyregexp.New(`[,.!?;\n、。]| (?:so|but|because|cuz) `)
	quotation   = lazyregexp.New(`「[^」]*」|『[^』]*』|"[^"]*"|“[^”]*”`)
	// statementStart matches the start of a fact, as opposed to a task.
	statementStart = lazyregexp.New(`^ ?(?:that|about|abt|of|i|we|my|the)\b`)
)

// Find returns the time of the request that stands at a span of a message.
func Find(message string, request Span) Found {
	s := scan(message)
	f := finder{scanned: s}
	f.request.Start, _ = slices.BinarySearch(s.origins, request.Start)
	f.request.End, _ = slices.BinarySearch(s.origins, request.End)
	quotes := quotation.FindAllStringIndex(s.text, -1)
	f.candidates = slices.DeleteFunc(s.phrases(), func(ph phrase) bool {
		return slices.ContainsFunc(quotes, func(q []int) bool { return q[0] < ph.Start && ph.Start < q[1] })
	})
	main, ok := f.mainPhrase()
	if !ok {
		return Found{}
	}

	own := s.typed(main.Span)
	found := Found{Spans: []Span{own}, IsByRequest: f.isByRequest(main) && !main.describes}
	borrowed, whole := f.complement(main)
	if whole != nil {
		found.Spans = append(found.Spans, s.typed(whole.Span))
		slices.SortFunc(found.Spans, func(a, b Span) int { return a.Start - b.Start })
	}
	found.Words = strings.TrimSpace(s.quote(message, borrowed) + " " + message[own.Start:own.End])
	found.HasHour = has(slices.Concat(main.pieces, borrowed), hourKinds...)
	return found
}

// finder holds a message whose request is known. Its spans are in the folded text.
type finder struct {
	scanned
	request Span
	// candidates are the phrases that stand outside quotation marks.
	candidates []phrase
}

// gap returns the words between a phrase and the request.
func (f finder) gap(ph phrase) string {
	start := min(ph.End, f.request.End)
	end := max(ph.Start, f.request.Start)
	return f.text[start:max(start, end)]
}

var besideRequest = lazyregexp.New(`^(?:[ ,、:]|\b(?:please|pls|plz|again|up|can you|could you|can u)\b|[のでをは]|また|私[をに]|俺[をに]|僕[をに])*$`)

func (f finder) isByRequest(ph phrase) bool {
	gap := f.gap(ph)
	return besideRequest.MatchString(gap) && (!clauseBreak.MatchString(gap) || f.isAloneInClause(ph.Span))
}

// mainPhrase returns the phrase that belongs to the request most plainly.
func (f finder) mainPhrase() (best phrase, ok bool) {
	bestRank := 0
	for _, ph := range f.candidates {
		rank := f.rank(ph)
		// English puts the time last, and Japanese just before the verb. So the later of two wins.
		if rank > 0 && rank >= bestRank {
			best = ph
			bestRank = rank
		}
	}
	return best, bestRank > 0
}

// These rank where a phrase stands. A phrase with an hour, or with に, ranks up to 6 higher.
const (
	ofOtherClause = 1
	apart         = 10
	inClause      = 11
	byRequest     = 20
)

// rank is zero for a phrase that cannot be the request's time.
func (f finder) rank(ph phrase) int {
	isInClause := !clauseBreak.MatchString(f.gap(ph))
	isMarked := strings.HasSuffix(f.text[:ph.End], "に") || has(ph.pieces, delay)
	plainness := 0
	if has(ph.pieces, clock, delay, instant, lead, repeating) {
		plainness += 4
	}
	if isMarked {
		plainness += 2
	}
	belongsToThing := ph.describes && (!isInClause || thingAfter.MatchString(f.rest[ph.End:]))
	switch {
	case f.isByRequest(ph) && !belongsToThing:
		return byRequest + plainness
	case f.gap(ph) == "の": // 10分のタイマー
		return byRequest
	case ph.pieces[0].isBare && f.isAloneInClause(ph.Span):
		return apart
	case ph.describes || has(ph.pieces, bygone):
		return 0
	case isInClause:
		return inClause + plainness
	case f.isAloneInClause(ph.Span) || isMarked:
		return apart + plainness
	case f.isAloneInClause(f.request):
		return ofOtherClause + plainness
	}
	return 0
}

var politeness = lazyregexp.New(`\b(?:please|pls|plz|thanks|thx|can|could|will|would|you|u|ok|then|maybe|say|it|that|um+|hm+|oh|actually|instead)\b|じゃあ?|やっぱり?|かな|[おね願がい]{3,4}(?:します)?|して|です|[ねよー]`)

func (f finder) isAloneInClause(s Span) bool {
	before := clauseBreak.Split(f.text[:s.Start], -1)
	after := clauseBreak.Split(f.text[s.End:], -1)
	return isGlue(politeness.ReplaceAllString(before[len(before)-1]+" "+after[0], ""))
}

// complement returns the pieces of another phrase that the main phrase lacks. It also
// returns that phrase, if it says nothing about anything else.
func (f finder) complement(main phrase) (borrowed []piece, whole *phrase) {
	if has(main.pieces, delay, instant) {
		return nil, nil
	}
	hasDay := namesDay(main.pieces)
	hasClock := has(main.pieces, clock)
	for _, other := range slices.Backward(f.candidates) {
		if other.Start == main.Start {
			continue
		}
		isEarlier := other.Start < main.Start
		isOfRequest := !other.describes && (f.isAloneInClause(other.Span) || f.isByRequest(other))
		addsTime := has(other.pieces, clock) || !hasDay && namesDay(other.pieces)
		switch {
		case has(main.pieces, lead) && !hasClock && addsTime:
			return other.pieces, nil // "10 minutes before my 3pm call"
		case !hasDay && has(other.pieces, repeating) && !other.describes:
			return other.pieces, &other
		case !hasDay && isEarlier && isOfRequest && !has(other.pieces, clock, delay, bygone):
			return other.pieces, &other // "Tomorrow, remind me at 9."
		case !hasDay && isEarlier && len(dayOfEvent(other, main)) > 0:
			return dayOfEvent(other, main), nil
		case !hasClock && !isEarlier && f.isHourOfTask(other, main):
			return other.pieces, &other
		}
	}
	return nil, nil
}

// dayOfEvent returns the day of what the request is for, if the request is for that day
// too: "my flight is on Friday, so wake me at 6".
func dayOfEvent(event, main phrase) []piece {
	if event.describes && !has(event.pieces, clock) {
		return nil
	}
	isEvening := slices.ContainsFunc(main.pieces, func(p piece) bool { return p.part >= evening || p.hour >= int(evening) })
	isPlain := has(main.pieces, dayPart) || hasExactClock(main.pieces)
	return slices.DeleteFunc(slices.Clone(event.pieces), func(p piece) bool {
		switch p.kind {
		case nearDay: // "I'm tired today" says nothing, and an exam tomorrow is prepared for tonight.
			return p.days == 0 || isEvening && !has(event.pieces, clock)
		case dayPart:
			return !p.isToday || isPlain || !has(event.pieces, clock)
		}
		return !slices.Contains(dayKinds, p.kind)
	})
}

// isHourOfTask holds for "remind me tomorrow to call at 5", but not for "remind me tomorrow that the call is at 5".
func (f finder) isHourOfTask(other, main phrase) bool {
	subject := f.text[max(main.End, f.request.End):]
	return len(other.pieces) == 1 && has(other.pieces, clock) && !other.describes && !statementStart.MatchString(subject)
}
