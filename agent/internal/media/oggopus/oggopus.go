// Package oggopus measures and decodes Ogg Opus, the format of Discord's voice messages.
package oggopus

import (
	"bytes"
	"errors"
	"time"

	"github.com/pion/opus"
)

// Sound is decoded to one channel at SampleRate, which every transcription server reads.
const (
	SampleRate = 16000
	SampleTime = time.Second / SampleRate
)

// A file may have one part in lossTolerance that cannot be decoded.
const lossTolerance = 10

// These refuse a file.
var (
	ErrDamaged = errors.New("the audio is damaged, or is not Ogg Opus")
	ErrTooLong = errors.New("the audio is too long or too large")
)

// File is an Ogg Opus file whose pages are whole.
type File struct {
	data []byte
	// Length is that of all the sound that Decode gives.
	Length time.Duration
	// Duration is how long the file plays, which is without the encoder's padding.
	Duration time.Duration
}

// Open measures a file without decoding it. It adds up the packets' lengths, as a sender may state
// any length in the file's pages.
func Open(data []byte, maxLength time.Duration) (File, error) {
	if !bytes.HasPrefix(data, []byte("OggS")) || !endsWithAWholePage(data) {
		return File{}, ErrDamaged
	}
	var total time.Duration
	stated, err := eachPacket(data, func(packet []byte) error {
		length := lengthOf(packet)
		if length == 0 || length > longestPacket {
			return ErrDamaged
		}
		total += length
		if total > maxLength {
			return ErrTooLong
		}
		return nil
	})
	if err != nil {
		return File{}, err
	}
	file := File{data: data, Length: total, Duration: total}
	// The stated length is wrong for chained streams, and is believed only if it is close.
	if padding := total - stated; stated > 0 && padding > 0 && padding <= longestPacket {
		file.Duration = stated
	}
	return file, nil
}

// Decode gives the file's sound to visit, a packet at a time. The samples last only for that call.
// Silence takes the place of the odd packet that cannot be decoded.
func (f File) Decode(visit func(samples []int16)) (err error) {
	// The decoder is a young library, and anyone can send it a file.
	defer func() {
		if recover() != nil {
			err = ErrDamaged
		}
	}()
	decoder, err := opus.NewDecoderWithOutput(SampleRate, 1)
	if err != nil {
		return err
	}
	buffer := make([]int16, longestPacket/SampleTime)
	var lost time.Duration
	_, err = eachPacket(f.data, func(packet []byte) error {
		samples := buffer[:lengthOf(packet)/SampleTime]
		if _, err := decoder.DecodeToInt16(packet, samples); err != nil {
			clear(samples)
			lost += lengthOf(packet)
		}
		if lost > f.Length/lossTolerance {
			return ErrDamaged
		}
		visit(samples)
		return nil
	})
	return err
}
