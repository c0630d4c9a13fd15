// Package hearing turns a voice message into text. It decodes Ogg Opus to the 16 kHz WAV
// that every transcription server reads, and sends that to one.
package hearing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/pion/opus"
	"github.com/pion/opus/pkg/oggreader"
)

// These limit a clip. Five minutes from Discord's apps take less than half of MaxBytes.
const (
	MaxLength = 5 * time.Minute
	MaxBytes  = 4 << 20
)

const (
	sampleRate     = 16000
	sampleTime     = time.Second / sampleRate
	bytesPerSample = 2
	// longestPacket is the most that Opus allows.
	longestPacket = 120 * time.Millisecond
	// A clip may have one packet in lossTolerance that cannot be decoded.
	lossTolerance = 10
	// A clip is silent unless its samples pass audibleLevel, which is 50 dB below full
	// scale, for shortestSound in all. Whisper makes words up when it is given silence.
	audibleLevel  = 100
	shortestSound = 50 * time.Millisecond
)

// These refuse a clip.
var (
	ErrTooLong = errors.New("the clip is too long or too large")
	ErrDamaged = errors.New("the clip is damaged, or is not Ogg Opus")
	ErrSilent  = errors.New("the clip has no speech")
)

// Clip is decoded audio.
type Clip struct {
	WAV    []byte
	Length time.Duration
}

// Decode reads an Ogg Opus file. Its size and its length are checked before any audio is decoded.
func Decode(ogg []byte) (Clip, error) {
	if len(ogg) > MaxBytes {
		return Clip{}, ErrTooLong
	}
	length, err := measure(ogg)
	if err != nil {
		return Clip{}, err
	}
	wav, err := decodeToWAV(ogg, length)
	if err != nil {
		return Clip{}, err
	}
	if isSilent(wav[wavHeaderSize:]) {
		return Clip{}, ErrSilent
	}
	return Clip{WAV: wav, Length: length}, nil
}

// measure adds up the packets' lengths, as the sender may put any length in the file's pages.
func measure(ogg []byte) (total time.Duration, _ error) {
	err := eachPacket(ogg, func(packet []byte) error {
		length := lengthOf(packet)
		if length == 0 || length > longestPacket {
			return ErrDamaged
		}
		total += length
		if total > MaxLength {
			return ErrTooLong
		}
		return nil
	})
	return total, err
}

// eachPacket visits a file's audio packets, until visit returns an error.
func eachPacket(ogg []byte, visit func(packet []byte) error) error {
	reader, header, err := oggreader.NewWith(bytes.NewReader(ogg))
	if err != nil || header.Channels > 2 {
		return ErrDamaged
	}
	tags, _, err := reader.ParseNextPacket()
	if err != nil || !bytes.HasPrefix(tags, []byte("OpusTags")) {
		return ErrDamaged
	}
	for {
		packet, _, err := reader.ParseNextPacket()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return ErrDamaged
		}
		if err := visit(packet); err != nil {
			return err
		}
	}
}

// frameMicroseconds has the length of a frame in each of Opus's 32 configurations.
var frameMicroseconds = [32]time.Duration{
	10000, 20000, 40000, 60000, 10000, 20000, 40000, 60000, 10000, 20000, 40000, 60000, // SILK
	10000, 20000, 10000, 20000, // hybrid
	2500, 5000, 10000, 20000, 2500, 5000, 10000, 20000, 2500, 5000, 10000, 20000, 2500, 5000, 10000, 20000, // CELT
}

// lengthOf reads a packet's table of contents (RFC 6716, section 3.1). It returns zero if there is none.
func lengthOf(packet []byte) time.Duration {
	if len(packet) == 0 {
		return 0
	}
	frame := frameMicroseconds[packet[0]>>3] * time.Microsecond
	switch code := packet[0] & 0b11; {
	case code == 0:
		return frame
	case code < 3:
		return 2 * frame
	case len(packet) < 2:
		return 0
	}
	return time.Duration(packet[1]&0b111111) * frame
}

// decodeToWAV puts silence in place of the odd packet that cannot be decoded.
func decodeToWAV(ogg []byte, length time.Duration) (wav []byte, err error) {
	// The decoder is a young library, and anyone can send it a file.
	defer func() {
		if recover() != nil {
			err = ErrDamaged
		}
	}()
	decoder, err := opus.NewDecoderWithOutput(sampleRate, 1)
	if err != nil {
		return nil, err
	}
	wav = newWAV(int(length / sampleTime))
	buffer := make([]int16, longestPacket/sampleTime)
	var lost time.Duration
	err = eachPacket(ogg, func(packet []byte) error {
		samples := buffer[:lengthOf(packet)/sampleTime]
		if _, err := decoder.DecodeToInt16(packet, samples); err != nil {
			clear(samples)
			lost += lengthOf(packet)
		}
		if lost > length/lossTolerance {
			return ErrDamaged
		}
		for _, sample := range samples {
			wav = binary.LittleEndian.AppendUint16(wav, uint16(sample))
		}
		return nil
	})
	return wav, err
}

func isSilent(pcm []byte) bool {
	var audible time.Duration
	for i := 0; i < len(pcm) && audible < shortestSound; i += bytesPerSample {
		if sample := int16(binary.LittleEndian.Uint16(pcm[i:])); sample > audibleLevel || sample < -audibleLevel {
			audible += sampleTime
		}
	}
	return audible < shortestSound
}
