package lorebook

import (
	"math/bits"
	"unicode/utf8"
)

// Nearly all of a large book's keys are absent from any one text. A sieve, which is a
// Bloom filter of the text's short substrings, rules those out without a search.

const (
	// gramLength is the longest substring that a sieve knows, in characters.
	gramLength = 6
	// bitsPerCharacter leaves at most one bit in ten set.
	bitsPerCharacter = 64
	// mostSieveWords keeps a sieve to 1 MiB. A fuller sieve only lets more keys through.
	mostSieveWords = 1 << 17
)

// sketch has the hashes of the first and the last characters of a needle.
type sketch struct{ first, last uint32 }

// probe is a sketch, and the form of text in which to seek it.
type probe struct {
	form   textForm
	sketch sketch
}

func sketchOf(needle string) sketch {
	runes := []rune(needle)
	length := min(len(runes), gramLength)
	var s sketch
	for i := range length {
		s.first = extendHash(s.first, runes[i])
		s.last = extendHash(s.last, runes[len(runes)-length+i])
	}
	return s
}

func extendHash(hash uint32, r rune) uint32 {
	const oddMixer = 0x9e3779b1
	return bits.RotateLeft32((hash^uint32(r))*oddMixer, 15)
}

// sieve is a set of bits whose length is a power of two.
type sieve []uint64

func newSieve(text string) sieve {
	words := 1 << bits.Len(uint(utf8.RuneCountInString(text)*bitsPerCharacter/64))
	s := make(sieve, min(words, mostSieveWords))
	// ending[n] is the hash of the last n characters.
	var ending [gramLength + 1]uint32
	for _, r := range text {
		for n := gramLength; n > 0; n-- {
			ending[n] = extendHash(ending[n-1], r)
			word, bit := s.place(ending[n])
			s[word] |= bit
		}
	}
	return s
}

func (s sieve) place(hash uint32) (word int, bit uint64) {
	return int(hash/64) & (len(s) - 1), 1 << (hash % 64)
}

func (s sieve) isSet(hash uint32) bool {
	word, bit := s.place(hash)
	return s[word]&bit != 0
}

// mayHave is never false of a needle that the text has.
func (s sieve) mayHave(needle sketch) bool { return s.isSet(needle.first) && s.isSet(needle.last) }
