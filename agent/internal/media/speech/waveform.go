package speech

import (
	"errors"
	"slices"
	"time"

	"omen/agent/internal/media/oggopus"
)

// This file measures an Ogg Opus file, for the duration and the waveform of a voice message.

const (
	// A waveform has a level for each levelTime, or fewer if that makes more than maxLevels.
	levelTime = 100 * time.Millisecond
	maxLevels = 256
	// quietestSound is the peak, out of 32,767, below which a file is silence.
	quietestSound = 16
)

func readOpus(data []byte) (Audio, error) {
	file, err := oggopus.Open(data, maxDuration)
	if errors.Is(err, oggopus.ErrTooLong) {
		return Audio{}, ErrTooLong
	}
	if err != nil {
		return Audio{}, ErrDamaged
	}
	audio := Audio{Data: data, Extension: ".ogg", Type: "audio/ogg", Duration: file.Duration}
	var meter peakMeter
	if file.Decode(meter.add) != nil { // The pages are whole, so a fuller decoder may well play the file.
		return audio, nil
	}
	if len(meter.peaks) == 0 || slices.Max(meter.peaks) < quietestSound {
		return Audio{}, ErrSilent
	}
	audio.Levels = meter.levels()
	return audio, nil
}

// peakMeter keeps the loudest sample of each levelTime, so that the sound itself need not be kept.
type peakMeter struct {
	peaks   []int
	samples int
}

func (m *peakMeter) add(samples []int16) {
	const samplesPerPeak = int(levelTime / oggopus.SampleTime)
	for _, sample := range samples {
		if m.samples%samplesPerPeak == 0 {
			m.peaks = append(m.peaks, 0)
		}
		last := &m.peaks[len(m.peaks)-1]
		*last = max(*last, int(sample), -int(sample))
		m.samples++
	}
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
