package speech

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/pion/opus"
	"github.com/pion/opus/pkg/oggreader"
)

// This file measures an Ogg Opus file, for the duration and the waveform of a voice message.

const (
	// granulesPerSecond is the rate at which Ogg Opus counts time, whatever the rate of the sound.
	granulesPerSecond = 48000
	// decodeRate is enough to tell loudness, in samples a second.
	decodeRate = 16000
	// longestPacket is the most sound that Opus puts in one packet.
	longestPacket = 120 * time.Millisecond

	// A waveform has a level for each levelTime, or fewer if that makes more than maxLevels.
	levelTime = 100 * time.Millisecond
	maxLevels = 256
	// quietestSound is the peak, out of 32,767, below which a file is silence.
	quietestSound = 16
)

func readOpus(data []byte) (Audio, error) {
	reader, header, err := oggreader.NewWith(bytes.NewReader(data))
	if err != nil || !endsWithAWholePage(data) {
		return Audio{}, ErrDamaged
	}
	var meter peakMeter
	decoder, decodeErr := opus.NewDecoderWithOutput(decodeRate, 1)
	samples := make([]int16, decodeRate*longestPacket/time.Second)
	var granules int64
	for {
		packet, page, err := reader.ParseNextPacket()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return Audio{}, ErrDamaged
		}
		granules = max(granules, int64(page.GranulePosition))
		if granules > int64(maxDuration/time.Second)*granulesPerSecond || meter.duration() > maxDuration {
			return Audio{}, ErrTooLong
		}
		// Streams may be chained, each with its own two headers.
		isHeader := bytes.HasPrefix(packet, []byte("OpusHead")) || bytes.HasPrefix(packet, []byte("OpusTags"))
		if !isHeader && decodeErr == nil {
			var n int
			n, decodeErr = decoder.DecodeToInt16(packet, samples)
			meter.add(samples[:n])
		}
	}

	stated := time.Duration(max(granules-int64(header.PreSkip), 0)) * time.Second / granulesPerSecond
	audio := Audio{Data: data, Extension: ".ogg", Type: "audio/ogg", Duration: stated}
	if decodeErr != nil { // The pages are whole, so a fuller decoder may well play the file.
		return audio, nil
	}
	if len(meter.peaks) == 0 || slices.Max(meter.peaks) < quietestSound {
		return Audio{}, ErrSilent
	}
	// The stated length leaves out the encoder's padding, but is wrong for chained streams.
	if stated == 0 || (meter.duration()-stated).Abs() > longestPacket {
		audio.Duration = meter.duration()
	}
	audio.Levels = meter.levels()
	return audio, nil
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

// peakMeter keeps the loudest sample of each levelTime, so that the sound itself need not be kept.
type peakMeter struct {
	peaks   []int
	samples int
}

func (m *peakMeter) add(samples []int16) {
	const samplesPerPeak = int(decodeRate * levelTime / time.Second)
	for _, sample := range samples {
		if m.samples%samplesPerPeak == 0 {
			m.peaks = append(m.peaks, 0)
		}
		last := &m.peaks[len(m.peaks)-1]
		*last = max(*last, int(sample), -int(sample))
		m.samples++
	}
}

func (m *peakMeter) duration() time.Duration {
	return time.Duration(m.samples) * time.Second / decodeRate
}

// levels scales the peaks so that the loudest is 255. There must be some sound.
func (m *peakMeter) levels() []byte {
	loudest := slices.Max(m.peaks)
	levels := make([]byte, min(len(m.peaks), maxLevels))
	for i, peak := range m.peaks {
		at := i * len(levels) / len(m.peaks)
		levels[at] = max(levels[at], byte(peak*255/loudest))
	}
	return levels
}
