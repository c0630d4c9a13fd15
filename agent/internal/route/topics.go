package route

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"omen/agent/internal/classify"
)

//go:embed topics.yaml
var topicsFile []byte

// topic is a key of topics.yaml, such as "hand/rock".
type topic struct {
	// group is the part before the slash, and sort the part after it, if any.
	group, sort string
	mark        rune
}

// These are the groups that the code reads for itself.
const (
	handGroup    = "hand"
	gameGroup    = "game"
	giftGroup    = "gift"
	givingGroup  = "giving"
	someoneGroup = "someone"
	stayingGroup = "staying"
	againGroup   = "again"
)

// groupsOf has the topics that a request for a move nearly always mentions.
var groupsOf = map[kind][]string{
	fortune: {"luck", "divining"},
	play:    {gameGroup, handGroup},
	weather: {"weather", "sky", "rainwear"},
	clock:   {"time", "hours"},
	search:  {"searching"},
	summon:  {"switching"},
	goodbye: {"farewell", "leaving"},
}

// firstTopicMark is in Unicode's private use area, as the marks for names are.
const firstTopicMark = '\uE200'

type topicWord struct {
	text string
	topic
}

// topicWords has the words by their first character, with the longest first.
var topicWords = sync.OnceValue(func() map[rune][]topicWord {
	var file map[string]string
	if err := yaml.Unmarshal(topicsFile, &file); err != nil {
		panic(err) // The file is part of the program.
	}
	marks := map[string]rune{}
	words := map[rune][]topicWord{}
	for _, key := range slices.Sorted(maps.Keys(file)) {
		group, sort, _ := strings.Cut(key, "/")
		if marks[group] == 0 {
			marks[group] = firstTopicMark + rune(len(marks))
		}
		for word := range strings.SplitSeq(file[key], ",") {
			word = classify.Normalise(word)
			first, _ := utf8.DecodeRuneInString(word)
			words[first] = append(words[first], topicWord{word, topic{group, sort, marks[group]}})
		}
	}
	for _, list := range words {
		slices.SortStableFunc(list, func(a, b topicWord) int { return cmp.Compare(len(b.text), len(a.text)) })
	}
	return words
})

// span is a stretch of a text, in bytes.
type span struct{ start, end int }

// mention is where a text has a word of some topic.
type mention struct {
	span
	topic
}

// mentionsIn returns the topics' words that stand in a normalised text, in order.
func mentionsIn(text string) []mention {
	splitsWord := func(i int) bool { return i > 0 && i < len(text) && isLatin(text[i-1]) && isLatin(text[i]) }
	var found []mention
	next := 0
	for start, first := range text {
		if start < next || splitsWord(start) {
			continue
		}
		for _, word := range topicWords()[first] {
			end := start + len(word.text)
			if strings.HasPrefix(text[start:], word.text) && !splitsWord(end) {
				found = append(found, mention{span{start, end}, word.topic})
				next = end
				break
			}
		}
	}
	return found
}

func isLatin(b byte) bool { return b >= 'a' && b <= 'z' }

// mentionsOf returns the mentions of one group.
func mentionsOf(group, text string) []mention {
	return slices.DeleteFunc(mentionsIn(text), func(m mention) bool { return m.group != group })
}

// mentions reports whether the message has a word of any of the groups.
func (w wording) mentions(groups ...string) bool {
	return slices.ContainsFunc(mentionsIn(w.text), func(m mention) bool { return slices.Contains(groups, m.group) })
}

// replaceMentions returns the text with what the function gives in place of each mention.
func replaceMentions(text string, with func(mention) string) string {
	var replaced strings.Builder
	done := 0
	for _, m := range mentionsIn(text) {
		replaced.WriteString(text[done:m.start] + with(m))
		done = m.end
	}
	return replaced.String() + text[done:]
}

func withTopicMarks(text string) string {
	return replaceMentions(text, func(m mention) string { return string(m.mark) })
}
