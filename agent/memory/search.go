package memory

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"omen/agent/internal/dates"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// Query is a message for which to recall.
type Query struct {
	Text string
	// Authors are those whom "I" means.
	Authors []string
	// About are the entities whose facts are wanted whatever the text.
	About []string
	Now   time.Time
	// Patience is how long to wait for the text's embedding.
	Patience time.Duration
}

// maxHits is more than a fifth of any context holds.
const maxHits = 300

type hit struct {
	doc   int
	score float32
}

type weightedTerm struct {
	id     int32
	weight float32
}

// weighted is a query's terms, in a fixed order so that sums are repeatable.
type weighted []weightedTerm

func sorted(terms map[int32]float32) weighted {
	all := make(weighted, len(terms))
	for i, id := range slices.Sorted(maps.Keys(terms)) {
		all[i] = weightedTerm{id, terms[id]}
	}
	return all
}

// search ranks the docs for a query, the best first.
//
// BM25 finds the lines that share words with it. Their rarer words find more.
// Since an answer seldom repeats its question, each line then passes score to
// its neighbours and draws on that of its conversation. Who spoke and when
// are weighed next, and last how like the best lines each is in meaning.
func (x *index) search(q Query, near nearness) []hit {
	text, named := x.speakersIn(lexicon.Normalize(q.Text), q.Authors)
	if len(x.docs) == 0 || asksNothing(text, named) {
		return nil
	}
	periods, text := dates.LookingBack(q.Now, x.history).Extract(text)
	terms := x.queryTerms(askingWords.ReplaceAllString(text, " "))
	scores := make([]float32, len(x.docs))
	sittings := make([]float32, len(x.sittingLengths))
	x.scoreDocs(scores, sorted(terms), 1)
	x.scoreSittings(sittings, sorted(terms))
	best := slices.Max(scores)
	if best > 0 {
		x.scoreDocs(scores, x.feedback(scores, terms, named), feedbackWeight)
	}
	// Meaning and dates count against the best match, or on their own if nothing matches.
	scale := max(best, leastBest)
	if near.trust > 0 {
		near.raise(scores, scale)
	} else if best == 0 && len(periods) == 0 {
		return nil
	}

	asksWhen := whenQuestion.MatchString(text)
	bestSitting := max(slices.Max(sittings), 1e-9)
	spread := x.spread(scores)
	for i := range x.docs {
		d := &x.docs[i]
		sitting := sittings[d.sitting] / bestSitting
		score := spread[i]*(1+sittingFactor*sitting) + sittingShare*best*sitting*sitting
		if closeness := closenessTo(periods, d.day); closeness > 0 {
			score += closeness * (dateFactor*score + dateShare*scale)
		}
		if named[d.speaker] {
			score *= speakerFactor
		}
		if asksWhen && d.timed {
			score *= whenFactor
		}
		spread[i] = score * d.prior
		if d.deleted {
			spread[i] = 0
		}
	}
	hits := top(spread, maxHits, scoreFloor)
	if near.trust > 0 {
		x.vectors.raiseSimilar(hits, near.trust)
	}
	return hits
}

var (
	whenQuestion = lazyregexp.New(`\b(?:when|how long|(?:what|which) (?:day|date|month|year))\b|いつ[^も]`)
	// factQuestion tells "when is my birthday?" from "happy birthday".
	factQuestion = lazyregexp.New(`\b(?:what|when|where|who|which|did|does|do)\b`)
	// askingWords are to Japanese what stop words are to English.
	askingWords = lazyregexp.New(`何|なに|なぜ|なんで|どうして|どうやって|どんな|どこ|どれ|どの|どう|いつ|誰|だれ|理由|二人|覚えて|おぼえて|教えて|言って|話して|について|ですか|ますか|だっけ|っけ`)
)

// asksNothing reports whether a text is only small talk. named marks the speakers whom it names.
func asksNothing(text string, named []bool) bool {
	if !lexicon.IsSmallTalk(text) {
		return false
	}
	asksAboutSomeone := slices.Contains(named, true) && factQuestion.MatchString(text)
	return !asksAboutSomeone
}

// maxQueryTerms keeps a long message as quick as a short one.
const maxQueryTerms = 48

func (x *index) queryTerms(text string) map[int32]float32 {
	terms := map[int32]float32{}
	for term, kind := range lexicon.TermsOf(text) {
		if id, ok := x.lookup(term); ok {
			terms[id] = max(terms[id], kind.Weight())
		}
		if kind != lexicon.Word || len(term) < familyPrefix {
			continue
		}
		for _, m := range x.families[term[:familyPrefix]] {
			if beginAlike(term, m.term) {
				terms[m.id] = max(terms[m.id], familyWeight)
			}
		}
	}
	return x.strongest(terms, maxQueryTerms)
}

// beginAlike reports whether one word starts with the other, or both with the same six letters.
func beginAlike(a, b string) bool {
	n := min(len(a), len(b), 6)
	return a[:n] == b[:n]
}

// strongest deletes all but the n terms that weigh most, and returns the same map.
func (x *index) strongest(terms map[int32]float32, n int) map[int32]float32 {
	ids := slices.Sorted(maps.Keys(terms))
	slices.SortStableFunc(ids, func(a, b int32) int { return cmp.Compare(terms[b]*x.idf(b), terms[a]*x.idf(a)) })
	for _, id := range ids[min(n, len(ids)):] {
		delete(terms, id)
	}
	return terms
}

func idf(having, all int) float32 {
	return float32(math.Log(1 + (float64(all-having)+0.5)/(float64(having)+0.5)))
}

func (x *index) idf(id int32) float32 { return idf(len(x.postings[id]), len(x.docs)) }

// scoreDocs adds each doc's BM25 score, times scale, to scores.
func (x *index) scoreDocs(scores []float32, terms weighted, scale float32) {
	perTerm := lineK1 * lineB * float32(len(x.docs)) / float32(max(x.totalLength, 1))
	for _, term := range terms {
		weight := scale * term.weight * x.idf(term.id) * (lineK1 + 1)
		for _, p := range x.postings[term.id] {
			scores[p.doc()] += weight * p.count() / (p.count() + lineK1*(1-lineB) + perTerm*float32(x.docs[p.doc()].length))
		}
	}
}

// scoreSittings is BM25 with each conversation as one text.
func (x *index) scoreSittings(scores []float32, terms weighted) {
	counts := make([]float32, len(scores))
	perTerm := sittingK1 * sittingB * float32(len(scores)) / float32(max(x.totalLength, 1))
	var having []int32
	for _, term := range terms {
		having = having[:0]
		for _, p := range x.postings[term.id] {
			s := x.docs[p.doc()].sitting
			if counts[s] == 0 {
				having = append(having, s)
			}
			counts[s] += p.count()
		}
		weight := term.weight * idf(len(having), len(scores))
		for _, s := range having {
			scores[s] += weight * counts[s] / (counts[s] + sittingK1*(1-sittingB) + perTerm*x.sittingLengths[s])
			counts[s] = 0
		}
	}
}

// feedback picks the rare terms of the best lines so far, to be searched for in turn.
func (x *index) feedback(scores []float32, asked map[int32]float32, named []bool) weighted {
	hits := top(scores, feedbackDocs, 0)
	terms := map[int32]float32{}
	for _, h := range hits {
		d := &x.docs[h.doc]
		weight := h.score / hits[0].score
		weight *= weight
		if !named[d.speaker] {
			weight *= feedbackOfOthers
		}
		for term, kind := range lexicon.TermsOf(d.text[:min(len(d.text), 1000)]) {
			id, known := x.lookup(term)
			// A term that stands nowhere else can find nothing more.
			standsElsewhere := known && len(x.postings[id]) > 1
			if standsElsewhere && asked[id] == 0 && !lexicon.IsPleasantry(term) {
				terms[id] += weight * kind.Weight()
			}
		}
	}
	var most float32
	for _, weight := range x.strongest(terms, feedbackTerms) {
		most = max(most, weight)
	}
	for id := range terms {
		terms[id] /= most
	}
	return sorted(terms)
}

// spread passes each line's score on to those around it in its conversation.
// It fades by the amount said in between, so a topic told in many short lines
// reaches as far as one told in a few long ones.
func (x *index) spread(scores []float32) []float32 {
	spread := slices.Clone(scores)
	carry := func(i, next int, carried, share float32) float32 {
		d := &x.docs[i]
		if x.docs[next].sitting != d.sitting {
			return 0
		}
		carried = carried*lineFade*fadeBytes/(fadeBytes+float32(len(d.text))) + scores[i]*share
		if carried < 1e-6 { // Smaller floats are slow.
			return 0
		}
		spread[next] += carried
		return carried
	}
	var forward, back float32
	last := len(scores) - 1
	for i := range last {
		forward = carry(i, i+1, forward, forwardShare)
		back = carry(last-i, last-i-1, back, backShare)
		if x.docs[i].asks && forward > 0 {
			spread[i+1] += scores[i] * answerShare
		}
	}
	return spread
}

// closenessTo is 1 inside a period and fades after it, as people tell of things
// some days later. A long period tells less.
func closenessTo(periods []dates.Period, d dates.Day) (closeness float32) {
	for _, p := range periods {
		c := float32(1)
		if d > p.Last {
			c = 1 - float32(d-p.Last)/daysAfter
			c *= afterWeight
		} else if d < p.First {
			c = (1 - float32(p.First-d)/daysBefore) * beforeWeight
		}
		if p.Last-p.First > 100 {
			c *= yearWeight
		}
		closeness = max(closeness, c)
	}
	return closeness
}

// byScore puts the best hit first, and of two with the same score the newer.
func byScore(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), b.doc-a.doc) }

// top returns the n best docs that score above a share of the very best.
func top(scores []float32, n int, share float32) []hit {
	least := share * slices.Max(scores)
	var hits []hit
	trim := func() {
		slices.SortFunc(hits, byScore)
		if len(hits) >= n {
			hits = hits[:n]
			least = hits[n-1].score
		}
	}
	for i, score := range slices.Backward(scores) {
		if score > least {
			hits = append(hits, hit{i, score})
			if len(hits) == 4*n {
				trim()
			}
		}
	}
	trim()
	return hits
}
