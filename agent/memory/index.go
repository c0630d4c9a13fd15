package memory

import (
	"math"
	"strings"
	"time"
	"unicode/utf8"
)

// doc is a line as the index holds it.
type doc struct {
	text    string
	time    time.Time
	seq     int64
	day     day
	sitting int32
	speaker int32
	length  uint16 // in terms
	kind    Kind
	dead    bool
	asks    bool // it ends in a question, so the next line may answer it
	timed   bool // it says when something happened
	// prior is what it is worth before any query, for the room that it takes.
	prior float32
}

// posting holds a doc's number above the count of the term in it.
type posting uint32

const countBits = 3

func (p posting) doc() int       { return int(p >> countBits) }
func (p posting) count() float32 { return float32(p & (1<<countBits - 1)) }

type speaker struct{ who, name string }

// index is an inverted index over one channel. It is not safe for concurrent use.
type index struct {
	docs     []doc
	postings [][]posting
	terms    map[string]int32
	// words leads from a word as written to its term, or to -1. Stemming is slow.
	words map[string]int32
	// families groups the terms that begin alike, as photo and photograph do.
	families map[string][]member

	speakers   []speaker
	speakerIDs map[speaker]int32
	// A sitting is a conversation, or one summary or fact.
	sittingLengths []float32
	conversation   int64
	sitting        int32

	totalLength int
	history     period
	size        int // in bytes

	vectors []vector // by doc, as far as any has one
}

type member struct {
	term string
	id   int32
}

const familyPrefix = 4

func newIndex() *index {
	return &index{
		terms: map[string]int32{}, words: map[string]int32{}, families: map[string][]member{}, speakerIDs: map[speaker]int32{},
		history: period{math.MaxInt32, 0}, conversation: -1,
	}
}

// Rough costs in bytes, for the cache's cap.
const (
	docBytes     = 110
	termBytes    = 90
	postingBytes = 5
)

// add returns the doc's number. Messages must come in order.
func (x *index) add(line Line, conversation int64) int {
	number := len(x.docs)
	d := doc{text: line.Text, time: line.Time, seq: line.Seq, day: dayOf(line.Time), kind: line.Kind, speaker: x.speakerID(speaker{line.Who, line.Speaker})}
	if d.sitting = x.sitting; line.Kind > Replied || conversation != x.conversation {
		d.sitting, x.sittingLengths = int32(len(x.sittingLengths)), append(x.sittingLengths, 0)
	}
	if line.Kind <= Replied {
		x.conversation, x.sitting = conversation, d.sitting
	}

	text, length, personal := normalize(line.Text), 0, false
	for token, kind := range tokens(text) {
		personal = personal || firstPerson[token]
		d.timed = d.timed || timeWords[token]
		id := x.termID(token, kind)
		if id < 0 {
			continue
		}
		length++
		list := x.postings[id]
		if last := len(list) - 1; last < 0 || list[last].doc() != number {
			x.postings[id] = append(list, posting(number<<countBits|1))
		} else if list[last].count() < 1<<countBits-1 {
			list[last]++
		}
	}
	d.length, d.asks = uint16(min(length, math.MaxUint16)), isQuestion(text)
	d.prior = priorOf(d, personal, number == 0 || x.docs[number-1].sitting != d.sitting)

	x.docs = append(x.docs, d)
	x.sittingLengths[d.sitting] += float32(length)
	x.totalLength += length
	x.history = period{min(x.history.first, d.day), max(x.history.last, d.day)}
	x.size += docBytes + len(line.Text) + length*postingBytes
	return number
}

func isQuestion(normalized string) bool {
	return strings.Contains(normalized, "?") || strings.HasSuffix(strings.TrimRight(normalized, "。"), "か")
}

var (
	firstPerson = set("i my me mine myself im ive we our 私 僕 俺 自分 うち")
	timeWords   = set("yesterday today tonight tomorrow last next ago recently week weekend month year since monday tuesday wednesday thursday friday saturday sunday 昨日 今日 明日 今朝 先週 来週 先月 来月 去年 今年 最近 週末")
)

func priorOf(d doc, personal, opens bool) float32 {
	size := float64(utf8.RuneCountInString(d.text) + 8)
	prior := float32(math.Pow(float64(d.length)+1, float64(w.substance)) / math.Pow(size, float64(w.cost)))
	for _, factor := range []struct {
		applies bool
		by      float32
	}{{personal, w.personal}, {d.timed, w.timed}, {d.asks, w.asking}, {opens, w.opening}} {
		if factor.applies {
			prior *= factor.by
		}
	}
	return prior
}

func (x *index) speakerID(s speaker) int32 {
	id, ok := x.speakerIDs[s]
	if !ok {
		id, x.speakers = int32(len(x.speakers)), append(x.speakers, s)
		x.speakerIDs[s] = id
	}
	return id
}

// termID adds the term if it is new. It returns -1 for a stop word.
func (x *index) termID(token string, kind termKind) int32 {
	if kind != word {
		return x.intern(token, kind)
	}
	id, ok := x.words[token]
	if !ok {
		id = -1
		if term := stem(token); term != "" {
			id = x.intern(term, kind)
		}
		x.words[strings.Clone(token)] = id
		x.size += termBytes
	}
	return id
}

func (x *index) intern(term string, kind termKind) int32 {
	id, ok := x.terms[term]
	if !ok {
		id, term = int32(len(x.postings)), strings.Clone(term)
		x.terms[term], x.postings = id, append(x.postings, nil)
		x.size += termBytes
		if kind == word && len(term) >= familyPrefix && term[0] > '9' {
			x.families[term[:familyPrefix]] = append(x.families[term[:familyPrefix]], member{term, id})
		}
	}
	return id
}
