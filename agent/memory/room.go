package memory

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"omen/agent/internal/lenient"
	"omen/agent/internal/statement"
	"omen/internal/i18n"
	"omen/internal/lexicon"
	"omen/internal/spelling"
	"omen/store"
)

// This file learns facts about the room: a channel or server as a group. Such a fact is one
// sentence of one member's message, word for word. So it holds nobody else's words, and
// it is erased exactly when that message is.

var roomTask = i18n.Text{
	EN: `Add "room": [each sentence, copied exactly, in which a member told something lasting about this channel or server as a group, such as a regular event, a rule or an address]. Leave out what is about one person. It may be empty.`,
	JA: `さらに "room": [このチャンネルやサーバー全体のこと（定例の予定、ルール、アドレスなど）をメンバーが伝えた文を、そのまま写したもの] を加えてください。個人の話は入れません。なければ空にします。`,
}

// addRoomPicks adds the list that roomTask asks for to a digest's schema.
func addRoomPicks(digest *jsonschema.Schema) {
	digest.Properties["room"] = &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "string"}, MaxItems: new(maxNewFacts)}
	digest.Required = append(digest.Required, "room")
}

// readRoomPicks returns the sentences that a digest lists as being about the room.
func readRoomPicks(reply string) (picked []string) {
	for _, field := range lenient.Salvage(reply) {
		for _, item := range field.Items {
			var text string
			if field.Key == "room" && json.Unmarshal(item, &text) == nil {
				picked = append(picked, text)
			}
		}
	}
	return picked
}

// roomCandidates returns a fact for each sentence of the messages that may be about the room.
func (d *digester) roomCandidates(messages []store.Message) (candidates []store.Fact) {
	if !d.IsRoom || d.story {
		return nil
	}
	names := d.knownNames()
	for _, m := range messages {
		if m.IsReply() {
			continue
		}
		for _, sentence := range statement.Sentences(lexicon.WithoutShown(m.Text), names) {
			if mayBeOfRoom(sentence, names) {
				candidates = append(candidates, store.Fact{
					About: store.RoomEntity, Name: m.Speaker, Text: sentence, Time: m.Time,
					First: m.Seq, Last: m.Seq, People: []string{m.Author},
				})
			}
		}
	}
	return candidates
}

// knownNames returns the normalized names of the members and personas who speak in the block or have facts.
func (d *digester) knownNames() (names []string) {
	for _, m := range d.Messages {
		names = append(names, lexicon.Normalize(m.Speaker))
	}
	for _, f := range d.Known {
		names = append(names, lexicon.Normalize(f.Name))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), lexicon.IsStopWord)
}

// roomFacts returns the candidates whose wording leaves no doubt, and those that the model has
// picked. A sentence whose subject is this place counts as picked if the model has filed it under a speaker.
func (d *digester) roomFacts(picked []string, proposed []proposedFact) []store.Fact {
	return slices.DeleteFunc(d.roomCandidates(d.covered), func(f store.Fact) bool {
		isPicked := slices.ContainsFunc(picked, func(text string) bool { return restates(text, f) })
		isFiled := slices.ContainsFunc(proposed, func(p proposedFact) bool { return restates(p.Text, f) })
		if isFiled && placeSubject.MatchString(lexicon.Normalize(f.Text)) {
			return false
		}
		return !isPicked && !isSurelyOfRoom(f.Text)
	})
}

// restates reports whether a text and a fact about the room have most of their terms in common.
func restates(text string, f store.Fact) bool {
	terms := gist(text, f.Name)
	said := gist(f.Text, f.Name)
	shared := terms.Shared(said)
	return 2*shared > len(terms) && 3*shared >= len(said)
}

// isMisfiled reports whether a fact about a speaker restates a fact about the room, as small
// models have it, and takes nothing else from the speaker's words.
func (d *digester) isMisfiled(fact store.Fact, ofRoom []store.Fact) bool {
	if !slices.ContainsFunc(ofRoom, func(f store.Fact) bool { return restates(fact.Text, f) || hasSubjectOf(fact.Text, f.Text) }) {
		return false
	}
	rest := gist(fact.Text, fact.Name)
	for _, f := range ofRoom {
		rest.Delete(lexicon.TermsOf(f.Text))
	}
	return !slices.ContainsFunc(d.covered, func(m store.Message) bool {
		return m.Entity() == fact.About && rest.Shared(lexicon.TermsOf(m.Said())) > 0
	})
}

// withRoomFact adds a fact about the room in place of those that it outdates.
func withRoomFact(facts []store.Fact, fact store.Fact) []store.Fact {
	claim := claimOf(fact.Text)
	isRival := func(old store.Fact) bool {
		// The sentences of one message add to each other.
		isSibling := old.First == fact.First && !old.Pinned && old.Text != fact.Text
		isSame := spelling.Fold(old.Text) == spelling.Fold(fact.Text)
		return old.About == store.RoomEntity && !isSibling && (isSame || claim.competesWith(claimOf(old.Text)))
	}
	// A block that is summarised again may bring a fact that is known, or outdated.
	if slices.ContainsFunc(facts, func(old store.Fact) bool { return isRival(old) && (old.Pinned || old.First >= fact.First) }) {
		return facts
	}
	return bounded(append(slices.DeleteFunc(facts, isRival), fact), store.RoomEntity, maxRoomFacts)
}

// currentOfRoom orders the room facts of channels that share memory, the newest first. It leaves
// out those that another channel has outdated, and those past the limit.
func currentOfRoom(lines []Line) (current []Line) {
	slices.SortStableFunc(lines, func(a, b Line) int { return b.Time.Compare(a.Time) })
	lines = lines[:min(len(lines), maxRoomFacts)]
	if !slices.ContainsFunc(lines, func(line Line) bool { return line.Source.Channel != lines[0].Source.Channel }) {
		return lines
	}
	claims := make([]claim, len(lines))
	for i, line := range lines {
		claims[i] = claimOf(line.Text)
		isOutdated := false
		for j, newer := range lines[:i] {
			isOutdated = isOutdated || newer.Source.Channel != line.Source.Channel && claims[j].competesWith(claims[i])
		}
		if !isOutdated {
			current = append(current, line)
		}
	}
	return current
}

// RoomFactsFor returns the facts about the room that a message names the subject of. Failing
// that, it returns those that have the sort of detail for which the message asks.
func (r Recollection) RoomFactsFor(message string) []Line {
	message = lexicon.Normalize(message)
	if len(r.Room) == 0 || lexicon.IsSmallTalk(message) {
		return nil
	}
	terms := lexicon.TermsOf(message)
	asks := statement.IsQuestion(message)
	var named, touched []Line
	for _, line := range r.Room {
		c := claimOf(line.Text)
		shared := c.subject.Shared(terms)
		switch {
		case !asks && c.details != nil && c.competesWith(claimOf(message)):
			// Told the old fact, a small model would contradict the member who brings the news.
		case 2*shared > len(c.subject):
			named = append(named, line)
		case asks && (shared > 0 && 3*shared >= len(c.subject) || c.mayAnswer(message)):
			touched = append(touched, line)
		}
	}
	if named != nil {
		return named
	}
	return touched
}

// IsCoveredBy reports whether a line is no newer than a fact about the room, and has its subject.
// Such a line either repeats the fact or is outdated.
func (l Line) IsCoveredBy(fact Line) bool {
	return !l.Time.After(fact.Time) && hasSubjectOf(l.Text, fact.Text)
}

// hasSubjectOf reports whether a text has most of the subject of a fact about the room.
func hasSubjectOf(text, fact string) bool {
	subject := claimOf(fact).subject
	return 2*subject.Shared(lexicon.TermsOf(text)) > len(subject)
}
