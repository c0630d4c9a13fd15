package oggopus

import (
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/pion/opus/pkg/oggreader"
)

// This file finds a file's packets, and how much sound each holds.

const (
	// longestPacket is the most that Opus allows.
	longestPacket = 120 * time.Millisecond
	// granulesPerSecond is the rate at which Ogg Opus counts time, whatever the rate of the sound.
	granulesPerSecond = 48000
)

// eachPacket visits a file's audio packets, until visit returns an error. It returns the length
// that the file states, which may be anything.
func eachPacket(data []byte, visit func(packet []byte) error) (stated time.Duration, _ error) {
	reader, header, err := oggreader.NewWith(bytes.NewReader(data))
	if err != nil || header.Channels > 2 {
		return 0, ErrDamaged
	}
	for {
		packet, page, err := reader.ParseNextPacket()
		if errors.Is(err, io.EOF) {
			return stated, nil
		}
		if err != nil {
			return 0, ErrDamaged
		}
		// Streams may be chained, each with its own two headers.
		if bytes.HasPrefix(packet, []byte("OpusHead")) || bytes.HasPrefix(packet, []byte("OpusTags")) {
			continue
		}
		granules := int64(page.GranulePosition) - int64(header.PreSkip)
		stated = time.Duration(granules) * time.Second / granulesPerSecond
		if err := visit(packet); err != nil {
			return 0, err
		}
	}
}

// endsWithAWholePage finds a file that is cut off, which oggreader may take for its end.
func endsWithAWholePage(data []byte) bool {
	const headerSize = 27 // Its last byte counts the sizes of segments that follow it.
	for len(data) >= headerSize {
		pageSize := headerSize + int(data[headerSize-1])
		for _, segmentSize := range data[headerSize:min(pageSize, len(data))] {
			pageSize += int(segmentSize)
		}
		if pageSize > len(data) {
			return false
		}
		data = data[pageSize:]
	}
	return len(data) == 0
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
