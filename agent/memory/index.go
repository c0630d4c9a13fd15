package memory

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omen/agent/internal/dates"
	"omen/internal/lexicon"
)

// doc is a line as the index holds it.
type doc struct {
	text    string
	time    time.Time
	seq     int64
	day     dates.Day
	sitting int32
	speaker int32
	length  uint16 // in terms
	kind    Kind
	deleted bool
	asks    bool // The line asks a question, so the next line may answer it.
	timed   bool // The line says when something happened.
	// prior is what the line is worth before any query, for the room that it takes.
	prior float32
}

// posting holds a doc's number in its high bits, and in its low bits how often the doc has the term.
type posting uint32

const (
	countBits = 3
	maxCount  = 1<<countBits - 1
)

func (p posting) doc() int       { return int(p >> countBits) }
func (p posting) count() float32 { return float32(p & maxCount) }

type speaker struct{ who, name string }

// index is an inverted index over one channel. It is not safe for concurrent use.
type index struct {
	docs     []doc
	postings [][]posting
	// Each term has its id in terms or in pairs. Japanese has a great many pairs,
	// which take a third of the room and time when they are packed into numbers.
	terms map[string]int32
	pairs map[uint32]int32
	// words leads from a word as written to its term. Stemming is slow.
	words map[string]token
	// found is add's scratch space.
	found []int32
	// families groups the terms that begin alike, as photo and photograph do.
	families map[string][]relative

	speakers   []speaker
	speakerIDs map[speaker]int32
	// A sitting is a conversation, or one summary or fact.
	sittingLengths []float32
	// conversation and sitting are those of the last message.
	conversation int64
	sitting      int32

	// fiction has the sittings that are part of a story.
	fiction map[int32]bool
	// removed counts the docs of which only the number is left.
	removed int

	totalLength int
	history     dates.Period
	size        int // in bytes

	vectors vectorSet
}

// relative is a term in a family.
type relative struct {
	term string
	id   int32
}

const familyPrefix = 4

func newIndex() *index {
	return &index{
		terms:        map[string]int32{},
		pairs:        map[uint32]int32{},
		words:        map[string]token{},
		families:     map[string][]relative{},
		fiction:      map[int32]bool{},
		speakerIDs:   map[speaker]int32{},
		history:      dates.Period{First: math.MaxInt32},
		conversation: -1,
	}
}

// Rough costs in bytes, for the cache's cap.
const (
	docBytes     = 110
	termBytes    = 90
	pairBytes    = 50
	postingBytes = 5
	vectorBytes  = 48
	readingBytes = 600
)

// add returns the doc's number. Messages must come in order.
func (x *index) add(line Line, conversation int64) int {
	number := len(x.docs)
	d := doc{
		text:    line.Text,
		time:    line.Time,
		seq:     line.Seq,
		day:     dates.DayOf(line.Time),
		sitting: x.sittingFor(line.Kind, conversation),
		speaker: x.speakerID(speaker{line.Who, line.Speaker}),
		kind:    line.Kind,
	}
	text := lexicon.Normalize(line.Text)
	personal, length := x.post(number, text, &d)
	d.length = uint16(min(length, math.MaxUint16))
	d.asks = isQuestion(text)
	opensSitting := number == 0 || x.docs[number-1].sitting != d.sitting
	d.prior = priorOf(d, personal, opensSitting)

	if line.Fiction {
		x.fiction[d.sitting] = true
	}
	x.docs = append(x.docs, d)
	x.sittingLengths[d.sitting] += float32(length)
	x.totalLength += length
	x.history = dates.Period{First: min(x.history.First, d.day), Last: max(x.history.Last, d.day)}
	x.size += docBytes + len(line.Text) + length*postingBytes
	return number
}

// sittingFor returns the sitting of the next line, and opens a new sitting if need be.
func (x *index) sittingFor(kind Kind, conversation int64) int32 {
	isMessage := kind <= Replied
	if isMessage && conversation == x.conversation {
		return x.sitting
	}
	sitting := int32(len(x.sittingLengths))
	x.sittingLengths = append(x.sittingLengths, 0)
	if isMessage {
		x.conversation = conversation
		x.sitting = sitting
	}
	return sitting
}

// post enters a doc's terms and sets d.timed. It reports whether the text is in the
// first person, and how many terms it has.
func (x *index) post(number int, text string, d *doc) (personal bool, length int) {
	personal = containsAny(text, japaneseFirstPerson)
	d.timed = containsAny(text, japaneseTimeWords)
	x.found = x.found[:0]
	for written, kind := range lexicon.Tokens(text) {
		t := x.token(written, kind)
		personal = personal || t.personal
		d.timed = d.timed || t.timed
		if t.id >= 0 {
			x.found = append(x.found, t.id)
		}
	}
	slices.Sort(x.found)
	count := 0
	for i, id := range x.found {
		count++
		endsRun := i+1 == len(x.found) || x.found[i+1] != id
		if endsRun {
			x.postings[id] = append(x.postings[id], posting(number<<countBits|min(count, maxCount)))
			count = 0
		}
	}
	return personal, len(x.found)
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.Contains(text, w) })
}

func isQuestion(normalized string) bool {
	return strings.Contains(normalized, "?") || strings.HasSuffix(strings.TrimRight(normalized, "。"), "か")
}

var (
	firstPerson = strings.Fields("i my me mine myself im ive we our")
	timeWords   = strings.Fields("yesterday today tonight tomorrow last next ago recently week weekend month year since monday tuesday wednesday thursday friday saturday sunday")

	japaneseFirstPerson = strings.Fields("私 僕 俺 自分 うち")
	japaneseTimeWords   = strings.Fields("昨日 今日 明日 今朝 先週 来週 先月 来月 去年 今年 最近 週末")
)

func priorOf(d doc, personal, opens bool) float32 {
	size := float64(utf8.RuneCountInString(d.text) + 8)
	prior := float32(math.Pow(float64(d.length)+1, substancePower) / math.Pow(size, costPower))
	if personal {
		prior *= personalFactor
	}
	if d.timed {
		prior *= timedFactor
	}
	if d.asks {
		prior *= askingFactor
	}
	if opens {
		prior *= openingFactor
	}
	return prior
}

func (x *index) speakerID(s speaker) int32 {
	id, ok := x.speakerIDs[s]
	if !ok {
		id = int32(len(x.speakers))
		x.speakers = append(x.speakers, s)
		x.speakerIDs[s] = id
	}
	return id
}

// token is what a word or pair is to the index.
type token struct {
	id              int32 // -1 for a stop word
	personal, timed bool
}

// token returns what a word or pair is to the index, and adds its term if that is new.
func (x *index) token(written string, kind lexicon.Kind) token {
	if kind != lexicon.Word {
		return token{id: x.intern(written, kind)}
	}
	t, ok := x.words[written]
	if !ok {
		t = token{-1, slices.Contains(firstPerson, written), slices.Contains(timeWords, written)}
		if term := lexicon.Stem(written); term != "" {
			t.id = x.intern(term, kind)
		}
		x.words[strings.Clone(written)] = t
		x.size += termBytes
	}
	return t
}

// packed returns the number that stands for one or two common Japanese characters.
func packed(term string) (key uint32, ok bool) {
	if len(term) != 3 && len(term) != 6 {
		return 0, false
	}
	for _, r := range term {
		if r < 0x3000 || r > 0x9fff {
			return 0, false
		}
		key = key<<16 | uint32(r)
	}
	return key, true
}

func (x *index) lookup(term string) (id int32, ok bool) {
	if key, isPair := packed(term); isPair {
		id, ok = x.pairs[key]
	} else {
		id, ok = x.terms[term]
	}
	return id, ok
}

// intern returns a term's id, and gives a new term the next id.
func (x *index) intern(term string, kind lexicon.Kind) int32 {
	id, ok := x.lookup(term)
	if ok {
		return id
	}
	id = int32(len(x.postings))
	x.postings = append(x.postings, nil)
	if key, isPair := packed(term); isPair {
		x.pairs[key] = id
		x.size += pairBytes
		return id
	}
	term = strings.Clone(term)
	x.terms[term] = id
	x.size += termBytes
	isLongWord := kind == lexicon.Word && len(term) >= familyPrefix
	if isLongWord && term[0] > '9' { // Numbers that begin alike are not related.
		x.families[term[:familyPrefix]] = append(x.families[term[:familyPrefix]], relative{term, id})
	}
	return id
}
