package hearing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/pion/opus/pkg/oggreader"

	"omen/agent/internal/media/oggopus"
	"omen/internal/testkit"
)

// page returns an Ogg page whose granule position claims that no time has passed.
func page(flags byte, index int, sizes, data []byte) []byte {
	p := append([]byte("OggS\x00"), flags)
	p = append(p, make([]byte, 12)...)
	p = binary.LittleEndian.AppendUint32(p, uint32(index))
	p = append(p, 0, 0, 0, 0, byte(len(sizes)))
	p = slices.Concat(p, sizes, data)
	var sum uint32
	for _, b := range p {
		sum ^= uint32(b) << 24
		for range 8 {
			sum = sum<<1 ^ sum>>31*0x04c11db7
		}
	}
	binary.LittleEndian.PutUint32(p[22:], sum)
	return p
}

// oggOf returns a sound file of packets that are each shorter than 255 bytes.
func oggOf(packets ...[]byte) []byte {
	head := []byte("OpusHead\x01\x01\x00\x00\x80\xbb\x00\x00\x00\x00\x00")
	tags := []byte("OpusTags\x00\x00\x00\x00\x00\x00\x00\x00")
	ogg := slices.Concat(page(2, 0, []byte{byte(len(head))}, head), page(0, 1, []byte{byte(len(tags))}, tags))
	index := 2
	for some := range slices.Chunk(packets, 255) {
		var sizes []byte
		for _, packet := range some {
			sizes = append(sizes, byte(len(packet)))
		}
		ogg = append(ogg, page(0, index, sizes, slices.Concat(some...))...)
		index++
	}
	return ogg
}

func packetsOf(t testing.TB, name string) (packets [][]byte) {
	reader, _, err := oggreader.NewWith(bytes.NewReader(testkit.Clip(t, name)))
	testkit.Must(t, err)
	for {
		packet, _, err := reader.ParseNextPacket()
		if err != nil {
			return packets[1:] // The first has the tags.
		}
		packets = append(packets, packet)
	}
}

func openAndDecode(ogg []byte) (Clip, error) {
	file, err := Open(ogg)
	if err != nil {
		return Clip{}, err
	}
	return Decode(file)
}

func repeated(n int, packet ...byte) [][]byte { return slices.Repeat([][]byte{packet}, n) }

func TestEachModeOfOpusIsDecoded(t *testing.T) {
	for _, name := range []string{"english", "japanese", "celt"} {
		audio, err := openAndDecode(testkit.Clip(t, name))
		testkit.Must(t, err)
		testkit.Equal(t, audio.Length, time.Duration(len(packetsOf(t, name)))*20*time.Millisecond)
		testkit.Equal(t, len(audio.WAV), wavHeaderSize+int(audio.Length.Milliseconds())*32)
	}
}

func TestAFewLostPacketsBecomeSilence(t *testing.T) {
	packets := packetsOf(t, "japanese")
	packets[5] = []byte{0b01001_0_01, 1, 2, 3} // Two frames of one size cannot share three bytes.
	_, err := openAndDecode(oggOf(packets...))
	testkit.Must(t, err)
}

func TestPausesThatWereNotTransmittedAreNoDamage(t *testing.T) {
	for _, name := range []string{"english", "japanese"} {
		packets := packetsOf(t, name)
		_, err := openAndDecode(oggOf(slices.Concat(packets, repeated(200, packets[10][0]))...))
		testkit.Must(t, err)
	}
}

// badClip is a file with the error that refuses it, and the MiB that doing so may allocate.
type badClip struct {
	ogg  []byte
	want error
	mib  int
}

func badClips(t testing.TB) map[string]badClip {
	speech := testkit.Clip(t, "english")
	flipped := slices.Clone(speech)
	flipped[len(flipped)/2] ^= 1
	endless := oggOf()
	for index := 2; len(endless) < MaxBytes-70000; index++ {
		isContinued := byte(min(index-2, 1))
		endless = append(endless, page(isContinued, index, bytes.Repeat([]byte{255}, 255), make([]byte, 255*255))...)
	}
	const sixtyMilliseconds = 0b00011_0_00
	return map[string]badClip{
		"empty":                  {nil, ErrDamaged, 1},
		"text":                   {[]byte("こんにちは"), ErrDamaged, 1},
		"cut short":              {speech[:len(speech)-7], ErrDamaged, 1},
		"a flipped bit":          {flipped, ErrDamaged, 1},
		"an empty packet":        {oggOf([]byte{}), ErrDamaged, 1},
		"a packet of 3.8 s":      {oggOf([]byte{sixtyMilliseconds | 3, 63}), ErrDamaged, 1},
		"undecodable packets":    {oggOf(repeated(100, sixtyMilliseconds|1, 1, 2, 3)...), ErrDamaged, 1},
		"one endless packet":     {endless, ErrDamaged, 32},
		"too large":              {make([]byte, MaxBytes+1), ErrTooLong, 1},
		"an hour in 60 kB":       {oggOf(repeated(30000, sixtyMilliseconds|1)...), ErrTooLong, 2},
		"a flood of tiny frames": {oggOf(repeated(200000, 0b10000_0_00)...), ErrTooLong, 32},
		"silence":                {testkit.Clip(t, "silence"), ErrSilent, 1},
		"no audio":               {oggOf(), ErrSilent, 1},
	}
}

func TestBadClipsAreRefusedInLittleMemory(t *testing.T) {
	for name, c := range badClips(t) {
		var err error
		allocated := testkit.Allocated(t, func() { _, err = openAndDecode(c.ogg) })
		if !errors.Is(err, c.want) || allocated > c.mib<<20 {
			t.Errorf("%s: got %v after allocating %d KiB, want %v within %d MiB", name, err, allocated>>10, c.want, c.mib)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	for name, c := range badClips(b) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				openAndDecode(c.ogg)
			}
		})
	}
}

func BenchmarkLongestClip(b *testing.B) {
	packets := packetsOf(b, "english")
	ogg := oggOf(slices.Repeat(packets, int(MaxLength/(20*time.Millisecond))/len(packets))...)
	b.ReportAllocs()
	for b.Loop() {
		_, err := openAndDecode(ogg)
		testkit.Must(b, err)
	}
}

// FuzzDecode also wraps its input in sound pages, as a changed file seldom passes their checksums.
func FuzzDecode(f *testing.F) {
	for _, name := range []string{"english", "japanese", "celt", "silence"} {
		f.Add(testkit.Clip(f, name), uint8(40))
		packet := packetsOf(f, name)[10]
		f.Add(slices.Repeat(packet, 5), uint8(len(packet)))
	}
	f.Fuzz(func(t *testing.T, data []byte, packetSize uint8) {
		packets := slices.Collect(slices.Chunk(data, int(min(max(packetSize, 1), 254))))
		for _, ogg := range [][]byte{data, oggOf(packets...)} {
			audio, err := openAndDecode(ogg)
			isWhole := len(audio.WAV) == wavHeaderSize+int(audio.Length/oggopus.SampleTime)*bytesPerSample
			if err == nil && (!isWhole || audio.Length > MaxLength) {
				t.Fatalf("got %d bytes for %v", len(audio.WAV), audio.Length)
			}
		}
	})
}
