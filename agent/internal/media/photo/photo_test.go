package photo

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"omen/internal/testkit"
)

func prepare(t *testing.T, data []byte) (File, error) {
	return Prepare(t.Context(), File{Type: http.DetectContentType(data), Data: data})
}

func encodePNG(t *testing.T, picture image.Image) []byte {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	testkit.Must(t, encoder.Encode(&file, picture))
	return file.Bytes()
}

func TestAPictureIsSentInAFormThatEveryServerTakes(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 1100, 1100))
	rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	webP, err := base64.StdEncoding.DecodeString("UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==")
	testkit.Must(t, err)
	for name, test := range map[string]struct {
		data []byte
		want image.Point
	}{
		"many bytes":  {encodePNG(t, noise), image.Pt(1100, 1100)},
		"many pixels": {encodePNG(t, image.NewGray(image.Rect(0, 0, 3136, 100))), image.Pt(1568, 50)},
		"one line":    {encodePNG(t, image.NewGray(image.Rect(0, 0, 1, 9000))), image.Pt(1, 1568)},
		"WebP":        {webP, image.Pt(1, 1)},
	} {
		t.Run(name, func(t *testing.T) {
			sent, err := prepare(t, test.data)
			testkit.Must(t, err)
			testkit.Equal(t, sent.Type, "image/jpeg")
			config, format, err := image.DecodeConfig(bytes.NewReader(sent.Data))
			testkit.Must(t, err)
			testkit.Equal(t, format, "jpeg")
			testkit.Equal(t, image.Pt(config.Width, config.Height), test.want)
			testkit.Equal(t, len(sent.Data) < 2<<20, true)
		})
	}
}

func TestShrinkingKeepsThePictureAndPutsItOnWhite(t *testing.T) {
	halfBlack := image.NewNRGBA(image.Rect(0, 0, 3136, 32))
	for i := range 1568 * 32 {
		halfBlack.Set(i%1568, i/1568, color.Black)
	}
	sent, err := prepare(t, encodePNG(t, halfBlack))
	testkit.Must(t, err)
	shrunk, _, err := image.Decode(bytes.NewReader(sent.Data))
	testkit.Must(t, err)
	grayAt := func(x int) uint8 { return color.GrayModel.Convert(shrunk.At(x, 8)).(color.Gray).Y }
	testkit.Equal(t, []uint8{grayAt(700), grayAt(900), grayAt(1567)}, []uint8{0, 255, 255})
}

func TestASmallPictureIsSentAsItIs(t *testing.T) {
	data := encodePNG(t, image.NewGray(image.Rect(0, 0, 640, 480)))
	sent, err := prepare(t, data)
	testkit.Must(t, err)
	testkit.Equal(t, sent, File{Type: "image/png", Data: data})
}

func TestTooManyPixelsAreNotDecoded(t *testing.T) {
	for side, small := range map[uint32]image.Image{
		16000: image.NewNRGBA(image.Rect(0, 0, 1, 1)),
		4000:  image.NewNRGBA64(image.Rect(0, 0, 1, 1)),
	} {
		data := encodePNG(t, small)
		header := data[12:29] // The chunk's type is followed by the width and the height.
		binary.BigEndian.PutUint32(header[4:], side)
		binary.BigEndian.PutUint32(header[8:], side)
		binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(header))

		var sent File
		var err error
		allocated := testkit.Allocated(t, func() { sent, err = prepare(t, data) })
		if err != nil || allocated > 1<<20 {
			t.Fatalf("got %v after allocating %d bytes", err, allocated)
		}
		testkit.Equal(t, sent.Data, data)

		_, err = prepare(t, append(data, make([]byte, maxUnconverted)...))
		testkit.Contains(t, fmt.Sprint(err), "megapixels")
	}
}

func TestAPictureThatCannotBeDecodedIsLeftToTheServer(t *testing.T) {
	const animated = "RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x02\x00\x00\x00\x09\x00\x00\x09\x00\x00"
	sent, err := prepare(t, []byte(animated))
	testkit.Must(t, err)
	testkit.Equal(t, sent, File{Type: "image/webp", Data: []byte(animated)})
}

func TestAShrunkPhotoStillSaysWhichWayIsUp(t *testing.T) {
	const turned = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08" +
		"\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	var file bytes.Buffer
	testkit.Must(t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 3136, 16)), nil))
	const comment = "\xff\xfe\x00\x04hi"
	sent, err := prepare(t, slices.Insert(file.Bytes(), 2, []byte(comment+turned)...))
	testkit.Must(t, err)
	testkit.Equal(t, bytes.Contains(sent.Data, []byte(turned)), true)
	shrunk, err := jpeg.Decode(bytes.NewReader(sent.Data))
	testkit.Must(t, err)
	testkit.Equal(t, shrunk.Bounds().Dx(), shrunkSide)
}
