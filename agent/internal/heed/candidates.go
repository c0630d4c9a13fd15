package heed

import (
	"math"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/lazyregexp"
)

// A message is answered if its score is above zero. The score is the odds that the classifier
// gives, which are a logarithm, with these taken off or added.
const (
	// caution is for every message, as butting in is worse than needing to be called twice.
	caution = 0.2
	// turnedAwayCaution is for a reply to another member, or a mention of one.
	turnedAwayCaution = 1.5
	// asideCaution is for a member who has said something to others since the character spoke.
	asideCaution = 1.0
	// crowdCaution is for each further line by others since the character spoke.
	crowdCaution = 0.8
	// partnerBonus is for the name of a character who has just spoken to the member.
	partnerBonus = 0.5
	// nextLineBonus is for the member's line that follows the character's with none between. In
	// real talk that is far more often for the character than it is in the lessons.
	nextLineBonus = 1.3
)

// doubtMargin is how near to zero a score must be for the model to be asked.
const doubtMargin = 0.7

// maxNamed is how many of the personas whom one message names are considered.
const maxNamed = 3

// candidate is a persona for whom a message may be meant.
type candidate struct {
	persona *persona.Persona
	score   float64
	// isContested is set if the line may as well answer another member.
	isContested bool
}

// isInDoubt reports whether the model is to be asked. A small model leans towards "others", so
// it may overrule a score above zero only where the line is contested.
func (c candidate) isInDoubt() bool {
	return math.Abs(c.score) < doubtMargin && (c.score <= 0 || c.isContested)
}

// mayAnswer returns the personas who can be called by name, the channel's own first.
func mayAnswer(s chat.State) []*persona.Persona {
	if cast := s.SceneCast(); cast != nil {
		return cast
	}
	own := []*persona.Persona{s.Persona}
	if s.IsLocked() {
		return own
	}
	return append(own, slices.DeleteFunc(slices.Clone(s.Cast.Personas), func(p *persona.Persona) bool { return p == s.Persona })...)
}

// namesOfMembers returns the names of the other members who have just been speaking.
func namesOfMembers(m chat.Message, overheard []chat.OverheardLine) (names []string) {
	for _, line := range overheard {
		if line.Author != m.Author && !slices.Contains(names, line.Name) {
			names = append(names, line.Name)
		}
	}
	return names
}

// candidatesFor scores the personas whom a message names, and the one whom its author is talking with.
func candidatesFor(s chat.State, m chat.Message, t *talk, members []string) (candidates []candidate) {
	text := spokenWords(m.Text)
	namings := findNames(text, mayAnswer(s))
	if len(namings) == 0 && t == nil {
		return nil
	}
	var named []*persona.Persona
	for _, n := range namings {
		if !slices.Contains(named, n.persona) && len(named) < maxNamed {
			named = append(named, n.persona)
		}
	}
	for _, name := range members {
		namings = append(namings, findName(text, name, nil)...)
	}
	namings = withoutOverlaps(namings)

	repliesToMember := m.Quote != nil && m.Quote.Author != m.Author
	isTurnedAway := repliesToMember || mentionsMember(text, namings)
	cautions := caution
	if isTurnedAway {
		cautions += turnedAwayCaution
	}
	for _, p := range named {
		l := line{text: withPlaceholders(text, namings, p)}
		score := l.odds() - cautions
		if t != nil && t.persona == p && len(t.between) == 0 {
			score += partnerBonus
		}
		candidates = append(candidates, candidate{persona: p, score: score})
	}
	// The words around a name say more than the talk before it does.
	if t == nil || isTurnedAway || slices.Contains(named, t.persona) {
		return candidates
	}

	l := line{text: withPlaceholders(text, namings, t.persona), isFollowUp: true, reply: t.reply}
	if len(t.between) > 0 {
		last := spokenWords(t.between[len(t.between)-1].text)
		l.between = withPlaceholders(last, withoutOverlaps(findName(last, m.Name, nil)), t.persona)
		cautions += crowdCaution * float64(len(t.between)-1)
	}
	followUp := candidate{persona: t.persona, isContested: len(t.between) > 0 || t.asides > 0}
	followUp.score = l.odds() - cautions - asideCaution*float64(t.asides)
	if !followUp.isContested && len(namings) == 0 {
		followUp.score += nextLineBonus
	}
	return append(candidates, followUp)
}

// mention matches the start of a mention of a member or a role, as a venue writes it.
var mention = lazyregexp.New(`\B@\S`)

// mentionsMember reports whether a text has a mention other than an @ typed before a persona's name.
func mentionsMember(text string, namings []naming) bool {
	return slices.ContainsFunc(mention.FindAllStringIndex(text, -1), func(at []int) bool {
		return !slices.ContainsFunc(namings, func(n naming) bool { return n.persona != nil && n.start == at[0]+1 })
	})
}

// withPlaceholders puts the lessons' placeholders in place of the names in a text. To one
// persona, the others are as members are.
func withPlaceholders(text string, namings []naming, self *persona.Persona) string {
	var marked strings.Builder
	from := 0
	for _, n := range namings {
		marked.WriteString(strings.TrimSuffix(text[from:n.start], "@"))
		if n.persona == self {
			marked.WriteString(selfPlaceholder)
		} else {
			marked.WriteString(memberPlaceholder)
		}
		from = n.end
	}
	return marked.String() + text[from:]
}
