package envfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"

	"omen/internal/testkit"
)

func readEnv(t *testing.T, text string) (map[string]string, error) {
	path := filepath.Join(t.TempDir(), ".env")
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	assignments, err := Read(path)
	values := map[string]string{}
	for _, a := range assignments {
		values[a.Name] = a.Value
	}
	return values, err
}

func TestEnvFileAsPeopleSaveIt(t *testing.T) {
	const clean = "OMEN_LOCATION=神奈川県\nKEY=pa$SWORD#1\n"
	encoded := func(e encoding.Encoding) string {
		text, err := e.NewEncoder().String(clean)
		testkit.Must(t, err)
		return text
	}
	for name, text := range map[string]string{
		"clean":      clean,
		"BOM":        "\ufeff" + clean,
		"CRLF":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16LE":   encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16BE":   encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"Shift_JIS":  encoded(japanese.ShiftJIS),
		"quotes":     "OMEN_LOCATION=“神奈川県” # home\nKEY='pa$SWORD#1'",
		"export":     "export OMEN_LOCATION=\"神奈川県\"\n  export KEY = pa$SWORD#1  # secret\n",
		"full-width": "　OMEN_LOCATION＝神奈川県　\n＃ メモ\nＫＥＹ=　pa$SWORD#1\t\n",
	} {
		t.Run(name, func(t *testing.T) {
			got, err := readEnv(t, text)
			testkit.Must(t, err)
			testkit.Equal(t, got, map[string]string{"OMEN_LOCATION": "神奈川県", "KEY": "pa$SWORD#1"})
		})
	}
}

func TestEnvFileFaultsNameTheLineButNoSecret(t *testing.T) {
	for _, text := range []string{"A=1\nhunter2\n", "A=1\nKEY=\"hunter2\nB=2\n", "A=1\nK\x00E\x00Y=hunter2"} {
		_, err := readEnv(t, text)
		if err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
