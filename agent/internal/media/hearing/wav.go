package hearing

import (
	"encoding/binary"

	"omen/agent/internal/media/oggopus"
)

const (
	wavHeaderSize  = 44
	bytesPerSample = 2
)

// newWAV returns the header of a mono 16-bit file, with room to append its samples.
func newWAV(samples int) []byte {
	const (
		formatSize = 16
		pcmFormat  = 1
		channels   = 1
	)
	dataSize := uint32(samples * bytesPerSample)
	order := binary.LittleEndian
	wav := make([]byte, 0, wavHeaderSize+dataSize)
	wav = append(wav, "RIFF"...)
	wav = order.AppendUint32(wav, wavHeaderSize-8+dataSize)
	wav = append(wav, "WAVEfmt "...)
	wav = order.AppendUint32(wav, formatSize)
	wav = order.AppendUint16(wav, pcmFormat)
	wav = order.AppendUint16(wav, channels)
	wav = order.AppendUint32(wav, oggopus.SampleRate)
	wav = order.AppendUint32(wav, oggopus.SampleRate*bytesPerSample)
	wav = order.AppendUint16(wav, bytesPerSample)
	wav = order.AppendUint16(wav, 8*bytesPerSample)
	wav = append(wav, "data"...)
	return order.AppendUint32(wav, dataSize)
}
