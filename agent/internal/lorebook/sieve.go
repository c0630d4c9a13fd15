package lorebook

import "math/bits"

// Nearly all of a large book's keys are absent from any one text. A sieve, which is a
// Bloom filter of the text's short substrings, rules those out without a search.

const (
	// gramLength is the longest substring that a sieve knows, in characters.
	gramLength = 6
	// bitsPerCharacter leaves about one bit in twenty set.
	bitsPerCharacter = 128
	// mostSieveWords keeps a sieve to 1 MiB. A fuller sieve only lets more keys through.
	mostSieveWords = 1 << 17
)

// sketch has the hashes of the first and the last characters of a needle.
type sketch struct{ first, last uint32 }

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
	runes := []rune(text)
	words := 1 << bits.Len(uint(len(runes)*bitsPerCharacter/64))
	s := make(sieve, min(words, mostSieveWords))
	for start := range runes {
		var hash uint32
		for _, r := range runes[start:min(start+gramLength, len(runes))] {
			hash = extendHash(hash, r)
			word, bit := s.place(hash)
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
