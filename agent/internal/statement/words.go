package statement

import (
	"cmp"
	_ "embed"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
	"omen/internal/lexicon"
)

//go:embed words.txt
var wordList string

// groups is a set of the lines of words.txt, with a bit for each.
type groups uint64

func (g groups) count() int { return bits.OnesCount64(uint64(g)) }

// vocabulary is words.txt, read.
type vocabulary struct {
	entries []entry
	// These have all the groups of a kind. The single and the broad topics are among the topics.
	topics, singles, broad, relations groups
	named                             map[string]groups
}

// entry is a word or phrase of one group. An English one is stemmed.
type entry struct {
	words      string
	isJapanese bool
	group      groups
}

var vocab = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{named: map[string]groups{}}
	for line := range strings.Lines(wordList) {
		heading, words, isGroup := strings.Cut(line, ": ")
		if !isGroup || strings.HasPrefix(line, "#") {
			continue
		}
		v.add(heading, strings.Fields(words))
	}
	// The longest come first, so that 祖母 is not also read as 母.
	slices.SortStableFunc(v.entries, func(a, b entry) int { return len(b.words) - len(a.words) })
	return v
})

func (v *vocabulary) add(heading string, words []string) {
	kind, name, _ := strings.Cut(heading, " ")
	group := groups(1) << len(v.named)
	v.named[name] = group
	switch kind {
	case "relation":
		v.relations |= group
	case "single":
		v.singles |= group
		v.topics |= group
	case "broad":
		v.broad |= group
		v.topics |= group
	default:
		v.topics |= group
	}
	for _, written := range words {
		v.entries = append(v.entries, entry{stemmed(written), strings.ContainsFunc(written, isJapaneseLetter), group})
	}
}

// stemmed returns a word or phrase of a list in the form that a lexicon.Wording has. An underscore stands for a space.
func stemmed(written string) string {
	if strings.ContainsFunc(written, isJapaneseLetter) {
		return written
	}
	parts := strings.Split(written, "_")
	for i, part := range parts {
		parts[i] = cmp.Or(lexicon.Stem(part), part)
	}
	return strings.Join(parts, " ")
}

func isJapaneseLetter(r rune) bool { return r >= 'ぁ' }

// shortLoanword matches a word such as パン, which is also part of many an unrelated word.
var shortLoanword = lazyregexp.New(`^[ァ-ヺ]{2}$`)

// standsIn is for a Japanese entry.
func (e entry) standsIn(text string) bool {
	return strings.Contains(text, e.words) && (!shortLoanword.MatchString(e.words) || lexicon.HasWord(text, e.words))
}

// lookalikes replaces phrases that contain the word for a relation or a topic and do not mean it, with their topic if they have one.
var lookalikes = strings.NewReplacer(
	"mother tongue", "language", "mother-tongue", "language", "母語", "言語", "母国語", "言語", " hot dog", " food",
	"大丈夫", " ", "工夫", " ", "主人公", " ", "母校", " ", "母国", " ", "兄弟", " ", "姉妹", " ", "弟子", " ", "嫁ぐ", " ", "嫁い", " ", "ブルドッグソース", " ", "猫舌", " ", "猫背", " ",
	"実家は", "実家 ", "職場まで", "通勤", "会社まで", "通勤", "学校まで", "通学",
)

// groupsIn returns the groups of which a normalized text has a word.
func groupsIn(text string) (found groups) {
	v := vocab()
	text = lookalikes.Replace(" " + text) // The space lets a phrase match at the start.
	english := lexicon.WordingOf(text)
	// Most texts are in one script, and need not be searched for the words of the other.
	hasLatin := strings.ContainsFunc(text, func(r rune) bool { return 'a' <= r && r <= 'z' })
	hasJapanese := strings.ContainsFunc(text, isJapaneseLetter)
	for _, e := range v.entries {
		switch {
		case !e.isJapanese && hasLatin && english.Has(e.words):
			found |= e.group
		case e.isJapanese && hasJapanese && e.standsIn(text):
			found |= e.group
			if e.group&v.relations != 0 {
				text = strings.ReplaceAll(text, e.words, " ")
			}
		}
	}
	return found
}

// vagueTopics are those that go with a statement on any matter.
func vagueTopics() groups {
	named := vocab().named
	return named["liking"] | named["disliking"] | named["name"]
}

// petRelations are the relations that are animals.
func petRelations() groups {
	named := vocab().named
	return named["cat"] | named["dog"] | named["rabbit"] | named["hamster"] | named["bird"] | named["turtle"]
}

// replaceableRelations are those of which a member may get a new one in place of the old.
func replaceableRelations() groups {
	named := vocab().named
	return petRelations() | named["partner"] | named["friend"] | named["roommate"] | named["boss"] | named["coworker"] | named["neighbour"]
}

func relationsIn(text string) groups { return groupsIn(text) & vocab().relations }

// withoutVocabulary takes the words of all groups out of a normalized text.
func withoutVocabulary(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if !i18n.IsJapanese(word) && groupsIn(word) != 0 {
			words[i] = ""
		}
	}
	text = strings.Join(words, " ")
	for _, e := range vocab().entries {
		if e.isJapanese {
			text = strings.ReplaceAll(text, e.words, " ")
		}
	}
	return text
}
