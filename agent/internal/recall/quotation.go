package recall

import (
	"slices"
	"strings"

	"omen/agent/internal/statement"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

// This file cuts a note down to what is worth quoting. A member who asks for their favourite
// show does not want to hear of the haircut in the same message.

// pointsBack matches a word that stands for something in the clause before.
var pointsBack = lazyregexp.New(`(?i)[あそ](?:れ|こ|っち|いつ|の)|\b(?:it|that|there|them|s?he)\b`)

// quotation returns the stretch of the note that has the answer's words and bears most on the question.
func (f *finding) quotation(asked statement.Question) string {
	// A full date in place of "today" reads badly, and is kept only where it may be the answer.
	text := f.source.undated
	if asked.AsksWhen() || f.isCopied && !strings.Contains(text, f.words) {
		text = f.source.Text
	}
	clauses := statement.Parts(text)
	signs := make([]int, len(clauses))
	mostSigns := 0
	for i, clause := range clauses {
		signs[i] = signsOfAnswerIn(clause, asked)
		mostSigns = max(mostSigns, signs[i])
	}
	// With no sign, the answer may be in any clause. News of an ending needs the one with what came instead.
	if mostSigns == 0 || statement.HasEnded(f.words, text) {
		return text
	}
	var wanted []int
	for i, clause := range clauses {
		hasWords := f.isCopied && strings.Contains(clause, f.words) && !lexicon.IsSmallTalk(lexicon.Normalize(clause))
		if hasWords || asked.Sort.IsNamedIn(clause) || signs[i] == mostSigns {
			wanted = append(wanted, i)
		}
	}
	first := slices.Min(wanted)
	if first > 0 && pointsBack.MatchString(clauses[first]) {
		first--
	}
	// A member often leads up to their own choice, as in "I love many shows. I always come back to Columbo".
	last := slices.Max(wanted)
	if last+1 < len(clauses) && statement.Read(clauses[last+1]).IsOfSelfAlone() {
		last++
	}
	return statement.Join(clauses[first : last+1]...)
}

// signsOfAnswerIn counts the ways in which a clause bears on a question.
func signsOfAnswerIn(clause string, asked statement.Question) (count int) {
	told := statement.Read(clause)
	signs := []bool{
		asked.Sort.IsNamedIn(clause),
		asked.IsOnMatterOf(told),
		asked.IsOfRelationIn(told),
		asked.HasAversion() && told.HasAversion(),
	}
	for _, isThere := range signs {
		if isThere {
			count++
		}
	}
	return count
}
