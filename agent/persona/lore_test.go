package persona

import (
	"fmt"
	"strings"
	"testing"

	"omen/internal/spelling"
	"omen/internal/testkit"
)

// stored returns a persona as it loads from the store, where no limit of an import applies.
func stored(entries ...CardEntry) *Persona {
	card := Card{Name: "凪", Prompt: "p", Lore: entries, Book: Book{LoreRecursive: true}}
	return card.persona("nagi")
}

func triggers(trigger Trigger, message string) bool {
	_, triggered := stored(CardEntry{trigger, "text"}).LoreFor([]string{message}, "ja")
	return len(triggered) > 0
}

func keyed(key, text string) CardEntry { return CardEntry{Trigger{Keys: []string{key}}, text} }

func TestHowAKeyMatches(t *testing.T) {
	for _, test := range []struct {
		key, text string
		matches   bool
	}{
		{"リン", "ﾘﾝに会った", true}, {"リン", "りんごとプリンが好き", false}, {"ドラゴン", "どらごんだ", true},
		{"/（魔法）/", "（魔法）", true}, {"魔王、勇者", "魔王だ", true}, {"/魔王、勇者/", "魔王だ", false}, {"/魔+王/、/勇+者/", "勇者だ", true},
		{"eat", "great", false}, {"box", "two BOXES", true}, {"red boat", "a red, boat", true}, {"AI", "そのAIは", true},
		{"C++", "I write c++.", true}, {"C++", "plan C", false}, {"🐈", "a🐈", true},
	} {
		if triggers(Trigger{Keys: []string{test.key}}, test.text) != test.matches {
			t.Errorf("%q in %q should be %v", test.key, test.text, test.matches)
		}
	}
}

func TestABadPatternLeavesTheOtherKeysWorking(t *testing.T) {
	const bad = "/(?<=x)y/"
	for _, trigger := range []Trigger{
		{Keys: []string{bad, "竜"}},
		{Keys: []string{"竜、" + bad}},
		{Keys: []string{bad + "、竜"}},
		{Keys: []string{bad + "、/竜/"}},
		{Keys: []string{"竜"}, SecondaryKeys: []string{bad}},
		{Keys: []string{"竜"}, SecondaryKeys: []string{bad, "赤い"}, Logic: "all"},
	} {
		if !triggers(trigger, "赤い竜だ") || triggers(trigger, "xy") {
			t.Errorf("%+v should match by its good keys alone", trigger)
		}
	}
}

func TestCostlyKeysThatAreStoredStillLoadCheaply(t *testing.T) {
	var entries []CardEntry
	for i := range 300 {
		entries = append(entries, keyed(fmt.Sprintf("/(abcdefghij%d){1000}/", i), "repeated"))
	}
	entries = append(entries, keyed(strings.ReplaceAll(listOf(3000, "鍵#番"), ",", "、"), "listed"))
	var p *Persona
	var triggered []*Lore
	allocated := testkit.Allocated(t, func() {
		p = stored(entries...)
		_, triggered = p.LoreFor([]string{"鍵2999番です"}, "ja")
	})
	testkit.Equal(t, len(triggered), 1)
	if allocated > 16<<20 {
		t.Errorf("loading and one turn allocated %d MiB", allocated>>20)
	}
	_, triggered = stored(entries[1]).LoreFor([]string{strings.Repeat("abcdefghij1", 1000)}, "ja")
	testkit.Equal(t, len(triggered), 1)
}

// recursiveBook has a message set off half of its entries. Their texts set off one more.
func recursiveBook(n int) *Persona {
	entries := []CardEntry{keyed("/灯+台/", "last")}
	for i := range n / 2 {
		entries = append(entries, keyed("start", fmt.Sprintf("The keeper of 灯台 number %d tells of key and lock.", i)), keyed(fmt.Sprint("key", i), "unused"))
	}
	return stored(entries...)
}

func TestRecursiveLoreTakesLinearWork(t *testing.T) {
	work := func(n int) int {
		p := recursiveBook(n)
		return testkit.Allocated(t, func() {
			_, triggered := p.LoreFor([]string{"start"}, "ja")
			testkit.Equal(t, len(triggered), n/2+1)
		})
	}
	if small, large := work(500), work(5000); large > 20*small {
		t.Errorf("ten times the entries allocated %d bytes, against %d", large, small)
	}
}

func BenchmarkRecursiveLore(b *testing.B) {
	for _, n := range []int{500, 5000} {
		p := recursiveBook(n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				p.LoreFor([]string{"start"}, "ja")
			}
		})
	}
}

func FuzzLoreKey(f *testing.F) {
	for _, seed := range [][2]string{{"tower", "Two ＴＯＷＥＲＳ"}, {"リン", "プリン"}, {"魔王、/勇+者/i，/(/", "勇者"}, {"/(a{30}){30}/", "aa"}, {"C++", "c"}, {"灯台 a", "あの灯台、Aだ"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, key, text string) {
		matches := triggers(Trigger{Keys: []string{key}}, text)
		if matches && !triggers(Trigger{Keys: []string{"/(/", key}}, text) {
			t.Fatal("a bad key spoilt a good one")
		}
		// A key of plain words must agree with a plain search.
		words := strings.TrimSpace(spelling.Words(key))
		if words == "" || words != key {
			return
		}
		found := false
		for _, ending := range []string{"", "s", "es"} {
			found = found || spelling.IndexWords(spelling.Words(text), key+ending) >= 0
		}
		if isShortKatakana := strings.Trim(key, "ーヷヸヹヺ") == ""; matches != found && !isShortKatakana {
			t.Fatalf("%q in %q gave %v", key, text, matches)
		}
	})
}
