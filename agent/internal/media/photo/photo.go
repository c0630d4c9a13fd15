// Package photo puts a picture that a member sent into a form that every model server takes.
package photo

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	_ "image/png" // This and webp register their formats with package image.
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp"
	"golang.org/x/sync/semaphore"
)

const (
	// maxUnconverted bounds a picture that Omen cannot convert, and leaves to the server.
	maxUnconverted = 8 << 20
	// maxPixels keeps a decoded picture near 100 MB. It is halved for the formats that take more.
	maxPixels = 25_000_000

	// Model servers differ in what they take, but a PNG or JPEG within these limits suits them all.
	maxSentBytes = 1 << 20
	maxSentSide  = 2048
	// shrunkSide is the longest side of a converted picture. Models gain little from more.
	shrunkSide  = 1568
	jpegQuality = 85
)

// Types are the media types that Prepare reads.
var Types = []string{"image/png", "image/jpeg", "image/webp"}

var errDamaged = errors.New("the picture is damaged or animated")

// File is an encoded picture.
type File struct {
	// Type is one of Types.
	Type string
	Data []byte
}

// converting lets one picture at a time be decoded.
var converting = semaphore.NewWeighted(1)

// Prepare turns a large picture or a WebP into a small JPEG where it can. Its errors are worded for the model.
func Prepare(ctx context.Context, f File) (File, error) {
	// A header that cannot be read gives a size of zero. The server may still read such a picture.
	config, _, _ := image.DecodeConfig(bytes.NewReader(f.Data))
	if f.Type != "image/webp" && len(f.Data) <= maxSentBytes && max(config.Width, config.Height) <= maxSentSide {
		return f, nil
	}
	converted, err := convert(ctx, f, config)
	if err != nil && ctx.Err() == nil && len(f.Data) <= maxUnconverted {
		return f, nil
	}
	return converted, err
}

// convert decodes a picture only if its header shows that this is affordable.
func convert(ctx context.Context, f File, config image.Config) (File, error) {
	if config.Width == 0 || config.Height == 0 {
		return File{}, errDamaged
	}
	if limit := pixelLimit(f, config); int64(config.Width)*int64(config.Height) > limit {
		return File{}, fmt.Errorf("it is larger than the limit of %g megapixels", float64(limit)/1e6)
	}
	return asSmallJPEG(ctx, f.Data)
}

func pixelLimit(f File, config image.Config) int64 {
	const (
		progressiveMarker = "\xff\xc2"
		interlaceOffset   = 28
	)
	isCostly := true
	switch f.Type {
	case "image/jpeg":
		isCostly = config.ColorModel == color.CMYKModel || bytes.Contains(f.Data, []byte(progressiveMarker))
	case "image/png":
		isDeep := config.ColorModel == color.RGBA64Model || config.ColorModel == color.NRGBA64Model || config.ColorModel == color.Gray16Model
		isCostly = isDeep || f.Data[interlaceOffset] != 0
	}
	if isCostly {
		return maxPixels / 2
	}
	return maxPixels
}

func asSmallJPEG(ctx context.Context, data []byte) (File, error) {
	if err := converting.Acquire(ctx, 1); err != nil {
		return File{}, err
	}
	defer converting.Release(1)
	original, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return File{}, errDamaged
	}
	size := original.Bounds().Size()
	longest := max(size.X, size.Y, shrunkSide)
	width := max(size.X*shrunkSide/longest, 1)
	height := max(size.Y*shrunkSide/longest, 1)

	// JPEG has no transparency, so the picture goes on white.
	small := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(small, small.Bounds(), image.White, image.Point{}, draw.Src)
	// Transform gives what Scale would, without a buffer that grows with the original.
	scale := f64.Aff3{float64(width) / float64(size.X), 0, 0, 0, float64(height) / float64(size.Y), 0}
	draw.BiLinear.Transform(small, scale, original, original.Bounds(), draw.Over, nil)

	var file bytes.Buffer
	if err := jpeg.Encode(&file, small, &jpeg.Options{Quality: jpegQuality}); err != nil {
		return File{}, err
	}
	// A camera stores a photo on its side, and says in Exif which way is up.
	return File{Type: "image/jpeg", Data: slices.Insert(file.Bytes(), len(jpegStart), exifSegment(data)...)}, nil
}

const jpegStart = "\xff\xd8"

// exifSegment returns the part of a JPEG that holds its Exif data, or nil.
func exifSegment(file []byte) []byte {
	const (
		headerSize  = 4 // A marker of two bytes is followed by the size of the rest.
		exifMarker  = 0xe1
		startOfScan = 0xda
	)
	rest, isJPEG := bytes.CutPrefix(file, []byte(jpegStart))
	for isJPEG && len(rest) >= headerSize && rest[0] == 0xff && rest[1] != startOfScan {
		size := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if size < headerSize || size > len(rest) {
			break
		}
		if rest[1] == exifMarker && bytes.HasPrefix(rest[headerSize:size], []byte("Exif\x00")) {
			return rest[:size]
		}
		rest = rest[size:]
	}
	return nil
}
