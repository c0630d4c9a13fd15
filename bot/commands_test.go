package bot

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"testing"

	discord "omen/internal/fakediscord"
	"omen/internal/testkit"
)

func TestCommandsAreOfferedOnlyWhereTheBotIs(t *testing.T) {
	r := newRig(t, discord.Faults{})
	testkit.Equal(t, r.UserInstallCommands(), nil)
}

// noisePNG returns a square picture that takes about three bytes for each pixel.
func noisePNG(t *testing.T, side int) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		picture.Pix[alpha] = 0xff
	}
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.NoCompression}
	testkit.Must(t, encoder.Encode(&file, picture))
	return file.Bytes()
}

func TestALargeUploadNeedNotFitInThreeSeconds(t *testing.T) {
	r := newRig(t, discord.Faults{})
	r.createPersona("Nagi")
	r.Upload("face.png", noisePNG(t, 500))
	r.Command(admin, general, "persona edit persona:nagi avatar:face.png")
	exported := r.Command(admin, general, "persona export persona:nagi")
	testkit.Equal(t, len(exported.Files["nagi.png"]) > 700_000, true)
	testkit.Equal(t, exported.Private(), true)
}
