package fakemodel

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
)

// maxEncodedPicture bounds a picture in base64. Hosted servers allow as little as 4 or 5 MB.
const maxEncodedPicture = 4 << 20

// checkPictures refuses what the strictest servers do: a large picture, and one whose bytes
// are not the PNG or JPEG that its address says. Some cannot read a WebP.
func checkPictures(req Request) error {
	for _, m := range req.Messages {
		for _, address := range m.Images {
			statedType, encoded, _ := strings.Cut(strings.TrimPrefix(address, "data:"), ";base64,")
			if len(encoded) > maxEncodedPicture {
				return errors.New("image exceeds 4 MB maximum")
			}
			data, err := base64.StdEncoding.DecodeString(encoded)
			kind := http.DetectContentType(data)
			if err != nil || kind != statedType || kind != "image/png" && kind != "image/jpeg" {
				return errors.New("failed to load image or audio file")
			}
		}
	}
	return nil
}
