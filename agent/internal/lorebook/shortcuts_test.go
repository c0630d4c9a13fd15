package lorebook

import (
	"strings"
	"testing"
)

// FuzzShortcuts checks that neither the clues of a pattern nor a sieve ever hides a match.
func FuzzShortcuts(f *testing.F) {
	for _, seed := range [][2]string{
		{`(?i)\bdra(?:gon|ke)s?\b`, "DRAKE"}, {`(?i)kiss`, "\u212aiſS"}, {`竜|龍+王`, "龍龍王"}, {`(ab){0,2}c|d*`, ""},
		{`[Aa]b`, "ab"}, {`\x{fffd}`, "\xff"}, {"灯台守のマレン婆さん", "あの灯台守のマレン婆さんだ"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		term, _ := compileTerm("/"+key+"/", false, false)
		p := term.pattern
		if p != nil && p.size < MaxPatternSize && text != "" && p.matches(text) && !newSearchText([]string{text}, len(text)).has(&term) {
			t.Errorf("the clues %q of %q rule out %q", p.clues, key, text)
		}
		key = strings.ToValidUTF8(key, "")
		if key != "" && !newSieve(text+key+text).mayHave(sketchOf(key)) {
			t.Errorf("the sieve of %q rules out %q", text+key+text, key)
		}
	})
}
