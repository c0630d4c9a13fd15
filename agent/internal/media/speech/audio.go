package speech

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"
)

// maxDuration is well above what any Script takes, so that only a service that has run away reaches it.
const maxDuration = 3 * time.Minute

// Audio is a file that a service has made.
type Audio struct {
	Data []byte
	// Extension and Type are such as ".ogg" and "audio/ogg".
	Extension, Type string
	// Duration is zero if it is not known.
	Duration time.Duration
	// Levels has the loudness of up to 256 equal stretches. It is nil unless the file can be a voice message.
	Levels []byte
}

// readAudio goes by the data, as some servers ignore the format that is asked for.
func readAudio(data []byte) (Audio, error) {
	startsMPEGFrame := len(data) > 4 && data[0] == 0xFF && data[1]&0xE0 == 0xE0
	switch {
	case bytes.HasPrefix(data, []byte("OggS")):
		return readOpus(data)
	case bytes.HasPrefix(data, []byte("RIFF")):
		return readWAV(data)
	case bytes.HasPrefix(data, []byte("ID3")) || startsMPEGFrame:
		return Audio{Data: data, Extension: ".mp3", Type: "audio/mpeg"}, nil
	}
	return Audio{}, ErrDamaged
}

func readWAV(data []byte) (Audio, error) {
	const fileHeader, chunkHeader, byteRateAt = 12, 8, 8
	var byteRate uint32
	for rest := data[min(fileHeader, len(data)):]; len(rest) >= chunkHeader; {
		name := string(rest[:4])
		size := int64(binary.LittleEndian.Uint32(rest[4:]))
		rest = rest[chunkHeader:]
		// A server that streams writes the header before it knows the size.
		if size > int64(len(rest)) || size == 0 && name == "data" {
			size = int64(len(rest))
		}
		switch {
		case name == "fmt " && size >= byteRateAt+4:
			byteRate = binary.LittleEndian.Uint32(rest[byteRateAt:])
		case name == "data" && byteRate > 0:
			duration := time.Duration(size) * time.Second / time.Duration(byteRate)
			if duration > maxDuration {
				return Audio{}, ErrTooLong
			}
			if !slices.ContainsFunc(rest[:size], func(b byte) bool { return b != 0 }) {
				return Audio{}, ErrSilent
			}
			return Audio{Data: data, Extension: ".wav", Type: "audio/wav", Duration: duration}, nil
		}
		padded := size + size%2
		rest = rest[min(padded, int64(len(rest))):]
	}
	return Audio{}, ErrDamaged
}
