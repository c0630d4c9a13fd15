// Package hearing turns a voice message into text. It decodes Ogg Opus to the 16 kHz WAV
// that every transcription server reads, and sends that to one.
package hearing

import (
	"encoding/binary"
	"errors"
	"time"

	"omen/agent/internal/media/oggopus"
)

// These limit a clip. Five minutes from Discord's apps take less than half of MaxBytes.
const (
	MaxLength = 5 * time.Minute
	MaxBytes  = 4 << 20
)

// A clip is silent unless its samples pass audibleLevel, which is 50 dB below full scale, for
// shortestSound in all. Whisper makes words up when it is given silence.
const (
	audibleLevel  = 100
	shortestSound = 50 * time.Millisecond
)

// These refuse a clip.
var (
	ErrTooLong = oggopus.ErrTooLong
	ErrDamaged = oggopus.ErrDamaged
	ErrSilent  = errors.New("the clip has no speech")
)

// Clip is decoded audio.
type Clip struct {
	WAV    []byte
	Length time.Duration
}

// Open checks the size and the length of an Ogg Opus file, and decodes none of its audio.
func Open(ogg []byte) (oggopus.File, error) {
	if len(ogg) > MaxBytes {
		return oggopus.File{}, ErrTooLong
	}
	return oggopus.Open(ogg, MaxLength)
}

// Decode returns the audio of a file that Open has checked.
func Decode(file oggopus.File) (Clip, error) {
	wav := newWAV(int(file.Length / oggopus.SampleTime))
	var audible time.Duration
	err := file.Decode(func(samples []int16) {
		for _, sample := range samples {
			wav = binary.LittleEndian.AppendUint16(wav, uint16(sample))
			if sample > audibleLevel || sample < -audibleLevel {
				audible += oggopus.SampleTime
			}
		}
	})
	if err != nil {
		return Clip{}, err
	}
	if audible < shortestSound {
		return Clip{}, ErrSilent
	}
	return Clip{WAV: wav, Length: file.Length}, nil
}
