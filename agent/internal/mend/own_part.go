package mend

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"omen/agent/internal/chat"
	"omen/agent/persona"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file keeps a speech in a scene to its speaker's own part. Having read a script with
// several names in it, a small model writes everyone's next lines, whatever it is told.

// The patterns have NAME in place of the names, and are tried at the start of each sentence.
const (
	// labelPattern matches Name:, **Name:**, Name (softly):, Name「…」, 【Name】, and **Name** on a line of its own.
	labelPattern = `^(?:[-#>] *)*(?:` +
		`(?:\*\*|__|\*)NAME(?: ?[(（][^)）\n]{0,40}[)）])?(?:[:：](?:\*\*|__|\*)|(?:\*\*|__|\*)[:：])|` +
		`\*?\[?NAME\]?(?: ?[(（][^)）\n]{0,40}[)）])? ?[:：]|` +
		`【NAME】[:：]?|\*\*NAME\*\* *\n|\[NAME\] *\n|` +
		`(?:\*\*)?NAME(?:\*\*)?(?:[(（][^)）\n]{0,40}[)）])?[ 　]?(?P<quote>[「『]))`
	// narrationPattern matches a line that is put in someone's mouth in prose.
	narrationPattern = `^(?:\*?NAME (?:\w+,? ){0,3}` + saying + `\b(?:[^.!?\n"“]{0,40}[,:]\*?|\.?\*?) ?["“]|` +
		`["“][^"“”\n]+["”],? \*?(?:NAME ` + saying + `|` + saying + ` NAME)\b|` +
		`「[^」]*」と、?NAME(?:さん|くん|ちゃん)?[がは]|` +
		`NAME[がは][^。「\n]{0,20}(?:言った|言う|答えた|答える|叫んだ|つぶやいた|呟いた|尋ねた)[。、]?\s*「)`
	saying = `(?:says|said|repl(?:ies|ied)|answer(?:s|ed)|ask(?:s|ed)|add(?:s|ed)|respond(?:s|ed)|whisper(?:s|ed)|mutter(?:s|ed)|shout(?:s|ed)|exclaim(?:s|ed))`
)

// OwnPart tells a speaker's words from those that it writes for others.
type OwnPart struct {
	// names has everyone's, in lower case.
	names []string
	// The last two patterns match another's line, with a label and without.
	ownLabel, castLabel, playerLabel, narration *regexp.Regexp
	borrowedTics                                *regexp.Regexp
}

// Scene is who takes part in a scene.
type Scene struct {
	Speaker *persona.Persona
	Cast    []*persona.Persona
	// Shown has the names under which the prompt shows others, and those of the players.
	Shown []string
	// BorrowsTics is true of a model that takes over the others' verbal tics.
	BorrowsTics bool
}

// NewOwnPart returns the part of a scene's speaker.
func NewOwnPart(scene Scene) *OwnPart {
	speaker, cast, shown := scene.Speaker, scene.Cast, scene.Shown
	own := chat.NamesInScene(speaker, cast)
	var others []string
	for _, p := range cast {
		if p != speaker {
			others = append(others, chat.NamesInScene(p, cast)...)
		}
	}
	part := &OwnPart{
		ownLabel:    withNames(labelPattern, own),
		castLabel:   withNames(labelPattern, others),
		playerLabel: withNames(labelPattern, shown),
		narration:   withNames(narrationPattern, slices.Concat(others, shown)),
	}
	for _, name := range slices.Concat(own, others, shown) {
		part.names = append(part.names, strings.ToLower(name))
	}
	if scene.BorrowsTics {
		part.borrowedTics = ticsOfOthers(speaker, cast)
	}
	return part
}

func withNames(pattern string, names []string) *regexp.Regexp {
	quoted := []string{`[^\s\S]`} // This matches nothing, where there are no names.
	for _, name := range names {
		quoted = append(quoted, regexp.QuoteMeta(strings.ToValidUTF8(name, "")))
	}
	return regexp.MustCompile("(?i)" + strings.ReplaceAll(pattern, "NAME", "(?:"+strings.Join(quoted, "|")+")"))
}

// Trim returns the speaker's own words, and reports whether another's have ended them. Lines for
// others that come first are passed over, as a model may repeat the script before its own line.
func (p *OwnPart) Trim(text string, isDraft bool) (own string, isOver bool) {
	var kept strings.Builder
	// While a line for another is passed over, the speaker's words go on no sooner than skipTo.
	skipTo := 0
	starts := append(sentenceStarts(text), len(text))
	for i, start := range starts[:len(starts)-1] {
		rest := text[start:]
		if end := labelEnd(p.ownLabel, rest); end > 0 {
			skipTo = len(text) - len(strings.TrimLeft(rest[end:], " 　\n"))
		} else if length := p.lengthOfOthersLine(rest); length > 0 {
			if isOver = lexicon.HasWords(kept.String()); isOver {
				break
			}
			skipTo = max(skipTo, start+length)
		} else if isDraft && p.mayBecomeLabel(rest) {
			break
		}
		if from := max(start, skipTo); from < starts[i+1] {
			kept.WriteString(text[from:starts[i+1]])
		}
	}
	own = kept.String()
	if p.borrowedTics != nil {
		if at := p.borrowedTics.FindStringIndex(own); at != nil && at[0] == 0 { // The tic is a sentence by itself.
			own = own[at[1]:]
		}
		own = p.borrowedTics.ReplaceAllString(own, "$1")
	}
	return strings.TrimSpace(own), isOver
}

// lengthOfOthersLine returns zero unless a text opens with another's words. A character's may
// run to many lines, whereas a player's are only the repetition of a message.
func (p *OwnPart) lengthOfOthersLine(text string) int {
	if labelEnd(p.castLabel, text) > 0 {
		return len(text)
	}
	end := labelEnd(p.playerLabel, text)
	if end == 0 && !p.narration.MatchString(text) {
		return 0
	}
	_, after, _ := strings.Cut(strings.TrimSpace(text[end:]), "\n")
	return len(strings.TrimRightFunc(text, unicode.IsSpace)) - len(after)
}

// score matches what follows a name in a list of rolls or points.
var score = lazyregexp.New(`^ *\d+(?:$|[\s,、.。点])`)

// labelEnd returns where the words after a label begin, or zero if a text opens with no label.
func labelEnd(label *regexp.Regexp, text string) int {
	at := label.FindStringSubmatchIndex(text)
	if at == nil || score.MatchString(text[at[1]:]) {
		return 0
	}
	if quote := at[2*label.SubexpIndex("quote")]; quote >= 0 {
		return quote
	}
	return at[1]
}

// unfinishedLabel matches what may stand between a name and its colon.
var unfinishedLabel = lazyregexp.New(`^[*_\] ]*(?:[(（][^)）\n]{0,40}[)）]?)?[*_:： ]*$`)

// mayBecomeLabel reports whether the end of a draft is to be held back until more has come.
func (p *OwnPart) mayBecomeLabel(tail string) bool {
	const longestLabel = 200
	if len(tail) > longestLabel {
		return false
	}
	tail = strings.ToLower(strings.TrimLeft(tail, "*_[【#>- "))
	return slices.ContainsFunc(p.names, func(name string) bool {
		after, isNamed := strings.CutPrefix(tail, name)
		return strings.HasPrefix(name, tail) || isNamed && unfinishedLabel.MatchString(after)
	})
}

// sentenceGap matches the end of a sentence, of a quote or of an action, and the space after it.
var sentenceGap = lazyregexp.New(`\n\s*|[。！？」』）]+\s*|[.!?…"”*)~]\s+`)

func sentenceStarts(text string) []int {
	starts := []int{0}
	for _, gap := range sentenceGap.FindAllStringIndex(text, -1) {
		starts = append(starts, gap[1])
	}
	return starts
}
