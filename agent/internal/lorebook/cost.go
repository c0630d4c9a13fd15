package lorebook

import (
	"slices"
	"unicode/utf8"

	"omen/agent/internal/intake"
	"omen/internal/i18n"
)

// These bound the keys of one import.
const (
	MaxKeys = 50_000
	// MaxKeyText is in bytes. Folding a key for the search costs far more than reading it.
	MaxKeyText = 512 << 10
	// MaxPatternSize bounds the sum of the sizes of the regular expressions.
	MaxPatternSize = 10_000
)

var (
	// TooManyKeys takes MaxKeys.
	TooManyKeys = i18n.Text{EN: "the lore has more than %d keys", JA: "ロアのキーが%d個を超えています"}
	longKeys    = i18n.Text{EN: "the lore's keys come to more than %d KiB", JA: "ロアのキーが合計%d KiB を超えています"}
	costlyKeys  = i18n.Text{
		EN: "the lore's regular expressions come to more than %d characters, with their repeats written out",
		JA: "ロアの正規表現が、繰り返しを展開すると合計%d文字を超えます",
	}
)

// KeyCost adds up what keys cost to compile and to search for.
type KeyCost struct {
	Keys, Bytes, PatternSize int
	// Unreadable has the regular expressions that Go cannot read.
	Unreadable []string
}

// Add counts a trigger's keys, and returns an intake.Fault as soon as a limit is passed. fill
// replaces the macros in a key.
func (c *KeyCost) Add(trigger Trigger, fill func(string) string) error {
	for _, key := range slices.Concat(trigger.Keys, trigger.SecondaryKeys) {
		for item := range keyItems(fill(key)) {
			c.Keys++
			if c.Keys > MaxKeys {
				return intake.Faultf(TooManyKeys, MaxKeys)
			}
			c.Bytes += len(item)
			if c.Bytes > MaxKeyText {
				return intake.Faultf(longKeys, MaxKeyText>>10)
			}
			c.PatternSize += c.sizeOfKey(item)
			if c.PatternSize > MaxPatternSize {
				return intake.Faultf(costlyKeys, MaxPatternSize)
			}
		}
	}
	return nil
}

// sizeOfKey returns zero for a key of words. It does not parse a pattern that is
// longer than the room that is left.
func (c *KeyCost) sizeOfKey(key string) int {
	expression, isPattern := expressionOf(key)
	if !isPattern {
		return 0
	}
	length := utf8.RuneCountInString(key)
	if length > MaxPatternSize-c.PatternSize {
		return length
	}
	p, err := parsePattern(expression)
	if err != nil {
		c.Unreadable = append(c.Unreadable, key)
		return length
	}
	return max(length, p.size)
}
