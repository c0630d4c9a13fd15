package route

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed cues.yaml
var cuesFile []byte

// evidence is what the wording of a message says about one move.
type evidence int

const (
	// absent means that the subject does not come up.
	absent evidence = iota
	// dismissed means that it comes up only in talk that asks for nothing.
	dismissed
	mentioned
	asked
)

// cue has the patterns for one move. cues.yaml explains them.
type cue struct {
	mentions, ignores, asks, asksOfPerformer *regexp.Regexp
}

// read also returns the text without what the cue ignores.
func (c cue) read(text string) (evidence, string) {
	rest := c.ignores.ReplaceAllString(text, "…")
	switch {
	case c.asks.MatchString(rest):
		return asked, rest
	case c.mentions.MatchString(rest):
		return mentioned, rest
	case c.mentions.MatchString(text):
		return dismissed, rest
	}
	return absent, rest
}

// cueBook is cues.yaml, compiled.
type cueBook struct {
	moves map[kind]cue
	// asking matches any wording of a question or a request.
	asking *regexp.Regexp
	// notWanted matches a plain request not to do something.
	notWanted *regexp.Regexp
	// notPlace matches words that a model gives for a place, and that are none.
	notPlace  *regexp.Regexp
	hands     map[string]*regexp.Regexp
	giftKinds []*regexp.Regexp
	// corrections has the word that each typo stands for.
	corrections map[string]string
	followUps   struct{ again, same, unwanted, instead, offer, yes, no *regexp.Regexp }
}

// cues compiles the file at its first use, which a hosted model never makes.
var cues = sync.OnceValue(func() *cueBook {
	var file struct {
		Phrases phrases
		Moves   map[kind]struct {
			Mentions, Ignores, Asks []string
			AsksOfPerformer         []string `yaml:"asks_of_performer"`
		}
		FollowUps struct{ Again, Same, Unwanted, Instead, Offer, Yes, No []string } `yaml:"follow_ups"`
		Mistyped  []string                                                          `yaml:"often_mistyped"`
		GiftKinds []string                                                          `yaml:"gift_kinds"`
	}
	if err := yaml.Unmarshal(cuesFile, &file); err != nil {
		panic(err) // The file is part of the program.
	}
	file.Phrases["self"] = []string{string(selfMark)}
	file.Phrases["other"] = []string{fmt.Sprintf("[%c-%c]", firstOtherMark, firstOtherMark+mostNamed-1)}
	compile := file.Phrases.compile

	book := &cueBook{moves: map[kind]cue{}, asking: compile("{asking}"), hands: map[string]*regexp.Regexp{}}
	book.notWanted = compile("{not_wanted}")
	book.notPlace = compile("{not_place}")
	for kind, move := range file.Moves {
		book.moves[kind] = cue{compile(move.Mentions...), compile(move.Ignores...), compile(move.Asks...), compile(move.AsksOfPerformer...)}
	}
	for _, hand := range []string{"rock", "paper", "scissors"} {
		book.hands[hand] = compile("{" + hand + "}")
	}
	for _, pattern := range file.GiftKinds {
		book.giftKinds = append(book.giftKinds, compile(pattern))
	}
	book.corrections = swappedLetters(file.Mistyped)
	book.followUps.again = compile(file.FollowUps.Again...)
	book.followUps.same = compile(file.FollowUps.Same...)
	book.followUps.unwanted = compile(file.FollowUps.Unwanted...)
	book.followUps.instead = compile(file.FollowUps.Instead...)
	book.followUps.offer = compile(file.FollowUps.Offer...)
	book.followUps.yes = compile(file.FollowUps.Yes...)
	book.followUps.no = compile(file.FollowUps.No...)
	return book
})

func swappedLetters(words []string) map[string]string {
	corrections := map[string]string{}
	for _, word := range words {
		for i := 1; i < len(word)-1; i++ {
			typo := []byte(word)
			typo[i], typo[i+1] = typo[i+1], typo[i]
			corrections[string(typo)] = word
		}
	}
	return corrections
}

// phrases has the alternatives that each {name} in a pattern stands for.
type phrases map[string][]string

var phraseName = regexp.MustCompile(`\{[a-z_]+\}`)

// compile returns an expression that matches wherever one of the patterns does.
func (p phrases) compile(patterns ...string) *regexp.Regexp {
	if len(patterns) == 0 {
		return regexp.MustCompile(`[^\s\S]`)
	}
	return regexp.MustCompile(strings.Map(toHiragana, p.expand(patterns)))
}

func (p phrases) expand(patterns []string) string {
	alternatives := "(?:" + strings.Join(patterns, "|") + ")"
	return phraseName.ReplaceAllStringFunc(alternatives, func(reference string) string {
		phrase, known := p[strings.Trim(reference, "{}")]
		if !known {
			panic("cues.yaml has no phrase " + reference)
		}
		return p.expand(phrase)
	})
}
