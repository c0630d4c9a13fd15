package persona

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file has the limits that keep an import cheap. Each applies before the work
// that it bounds. They do not bind a persona that is already stored.

const (
	// maxItems bounds each list or object of a card's JSON, a CHARX's files and a PNG's text chunks.
	maxItems = 10_000
	// maxItemsInAll leaves room for maxLore entries with all of SillyTavern's settings.
	maxItemsInAll = 500_000
	maxNesting    = 64
	// maxRawText allows for what tidying removes from a text.
	maxRawText  = 2 * MaxCardText
	maxLoreKeys = 50_000
	// maxKeyText is in bytes. Folding a key for the search costs far more than reading it.
	maxKeyText = 512 << 10
	// maxPatternSize bounds the sum of the sizes of a card's regular expressions.
	maxPatternSize = 10_000
)

var (
	tooManyItems = i18n.Text{EN: "a list in the card has more than %d items", JA: "カードの中に、項目が%d個を超える一覧があります"}
	tooManyInAll = i18n.Text{EN: "the card has more than %d items in all", JA: "カードの項目が合計%d個を超えています"}
	tooDeep      = i18n.Text{EN: "the card's JSON is nested more than %d levels deep", JA: "カードの JSON の入れ子が%d段を超えています"}
	tooManyKeys  = i18n.Text{EN: "the lore has more than %d keys", JA: "ロアのキーが%d個を超えています"}
	longKeys     = i18n.Text{EN: "the lore's keys come to more than %d KiB", JA: "ロアのキーが合計%d KiB を超えています"}
	costlyKeys   = i18n.Text{
		EN: "the lore's regular expressions come to more than %d characters, with their repeats written out",
		JA: "ロアの正規表現が、繰り返しを展開すると合計%d文字を超えます",
	}
)

// checkShape refuses valid JSON that would take far more memory than its size to
// decode. It counts brackets and commas, and allocates nothing for an item.
func checkShape(json []byte) error {
	var openLists []int // Each is the count of a list's or an object's items so far.
	total := 0
	inString := false
	for i := 0; i < len(json); i++ {
		switch c := json[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			openLists = append(openLists, 1)
			total++
		case c == ']' || c == '}':
			openLists = openLists[:len(openLists)-1]
		case c == ',':
			openLists[len(openLists)-1]++
			total++
		}
		switch depth := len(openLists); {
		case depth > maxNesting:
			return fault(tooDeep, maxNesting)
		case depth > 0 && openLists[depth-1] > maxItems:
			return fault(tooManyItems, maxItems)
		case total > maxItemsInAll:
			return fault(tooManyInAll, maxItemsInAll)
		}
	}
	return nil
}

// checkTextSize refuses a card whose texts are too long to be worth tidying. Anything
// that may be a macro counts as long as the name that it may stand for.
func (d *cardData) checkTextSize() error {
	longestName := max(len(d.Name), len(d.OldName), len(d.Nickname))
	if longestName > 100*MaxName {
		return fault(longName, MaxName)
	}
	size := 0
	add := func(texts ...string) {
		for _, text := range texts {
			size += len(text) + longestName*(strings.Count(text, "{{")+strings.Count(text, "<"))
		}
	}
	add(d.Description, d.Personality, d.Scenario, d.Greeting, d.Examples, d.Rules, d.Reminder)
	add(d.OldPersona, d.OldGreeting, d.OldScenario, d.OldExamples)
	add(slices.Concat(d.Alternates, d.GroupGreetings)...)
	if d.Book != nil {
		for _, e := range d.Book.Entries {
			if e.isEnabled() {
				add(e.Content)
				add(e.allKeys()...)
			}
		}
	}
	if size > maxRawText {
		return fault(tooMuchText, MaxCardText>>20, maxLore)
	}
	return nil
}

// checkKeys refuses lore whose keys would be costly to search for, and reports each bad key.
func (im *Imported) checkKeys() error {
	macros := Macros{Char: cmp.Or(im.Nickname, im.Name)}
	var count, size, bytes int
	for _, entry := range im.Lore {
		for _, key := range slices.Concat(entry.Keys, entry.SecondaryKeys) {
			for item := range keyItems(macros.Fill(key)) {
				count++
				if count > maxLoreKeys {
					return fault(tooManyKeys, maxLoreKeys)
				}
				bytes += len(item)
				if bytes > maxKeyText {
					return fault(longKeys, maxKeyText>>10)
				}
				size += im.sizeOfKey(item, maxPatternSize-size)
				if size > maxPatternSize {
					return fault(costlyKeys, maxPatternSize)
				}
			}
		}
	}
	return nil
}

// sizeOfKey returns zero for a key of words. It does not parse a pattern that is
// longer than the room that is left.
func (im *Imported) sizeOfKey(key string, room int) int {
	expression, isPattern := expressionOf(key)
	if !isPattern {
		return 0
	}
	length := utf8.RuneCountInString(key)
	if length > room {
		return length
	}
	p, err := parsePattern(expression)
	if err == nil {
		return max(length, p.size)
	}
	if len(im.LeftOut) < reportKeysUpTo {
		im.leaveOut(leftRegex, clip.To(key, quoteLength))
	}
	return length
}
