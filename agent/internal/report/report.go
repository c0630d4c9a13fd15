// Package report says how a reply came about: why its persona spoke, what its prompt had, and
// what it cost. A report is stored, so it points to records and copies no one's words.
package report

import (
	"hash/fnv"
	"io"
	"time"

	"omen/internal/i18n"
	"omen/store"
)

// Report is the stored account of one speech.
type Report struct {
	Route   Route   `json:"route"`
	Request Request `json:"request"`
	Parts   []Part  `json:"parts"`
	// Lang is the language of the prompt.
	Lang string `json:"lang"`
	// Length is how many bytes the reply's words had, which tells whether it has since been lengthened.
	Length int `json:"length"`
}

// Route is who spoke, and how its skills were chosen.
type Route struct {
	Reason   Reason   `json:"reason"`
	ToolMode ToolMode `json:"tool_mode"`
	// Decisions has, in routed mode, one decision for each message that was routed.
	Decisions []Decision `json:"decisions,omitempty"`
}

// Decision is what the router made of one message.
type Decision struct {
	Move Move    `json:"move"`
	By   Decider `json:"by"`
}

// Request describes the last request of a speech, which wrote its final words.
type Request struct {
	Provider string `json:"provider"`
	Model    string `json:"model"`
	// Context is how many tokens the request and its reply could fill.
	Context          int `json:"context"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
	// IsEstimated marks counts that the model's server did not give.
	IsEstimated bool `json:"estimated,omitempty"`
	// FirstWord is how long the speech took to show its first word. It is zero if there was none.
	FirstWord time.Duration `json:"first_word,omitempty"`
}

// Part is something that the prompt builder considered.
type Part struct {
	Kind    Kind    `json:"kind"`
	Outcome Outcome `json:"outcome"`
	Cause   Cause   `json:"cause,omitempty"`
	// Tokens is an estimate of what the part took, or would have taken if it was cut.
	Tokens int `json:"tokens"`
	// Count, unless it is zero, is how many messages, tools or entries the part stands for.
	Count  int    `json:"count,omitempty"`
	Source Source `json:"source,omitzero"`
}

// Source leads to a part's text. It is zero if the text is not stored, or the part stands for several.
type Source struct {
	store.Pointer
	// Book is the Version of a shared lorebook, and Entry is the index of one of its entries.
	Book  int64 `json:"book,omitempty"`
	Entry int   `json:"entry,omitempty"`
	// Written is the Time of a player or of an author's note, in Unix nanoseconds.
	Written int64 `json:"written,omitempty"`
	// Digest is the DigestOf a text of the persona's own.
	Digest uint64 `json:"digest,omitempty"`
}

// DigestOf tells whether a persona's text is still the same. It is never used for what members
// say, as a digest would let someone confirm a guess at erased words.
func DigestOf(text i18n.Text) uint64 {
	digest := fnv.New64a()
	io.WriteString(digest, text.EN)
	io.WriteString(digest, "\x00")
	io.WriteString(digest, text.JA)
	return digest.Sum64()
}

// These are how many parts of one kind a report lists singly.
const (
	mostListed    = 40
	mostListedCut = 10
)

// Condense bounds a list of parts. It joins the parts that have no Source and are otherwise
// alike, and treats a kind's parts past the limits as having none.
func Condense(parts []Part) (condensed []Part) {
	type list struct {
		kind  Kind
		isCut bool
	}
	listed := map[list]int{}
	joinedAt := map[Part]int{}
	for _, part := range parts {
		in := list{part.Kind, part.Outcome == Cut}
		most := mostListed
		if in.isCut {
			most = mostListedCut
		}
		if part.Source != (Source{}) && listed[in] < most {
			listed[in]++
			condensed = append(condensed, part)
			continue
		}
		part.Source = Source{}
		alike := Part{Kind: part.Kind, Outcome: part.Outcome, Cause: part.Cause}
		i, isJoined := joinedAt[alike]
		if !isJoined {
			joinedAt[alike] = len(condensed)
			condensed = append(condensed, part)
			continue
		}
		condensed[i].Tokens += part.Tokens
		condensed[i].Count = max(condensed[i].Count, 1) + max(part.Count, 1)
	}
	return condensed
}
