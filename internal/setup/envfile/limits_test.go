package envfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omen/internal/testkit"
)

func TestTenTimesTheLimitIsRefused(t *testing.T) {
	_, err := readEnv(t, strings.Repeat("A=1\n", 10*maxSize/4))
	testkit.Contains(t, fmt.Sprint(err), "limit of 1 MiB")
}

func TestAValueFullOfQuotesTakesLinearWork(t *testing.T) {
	text := "A=" + strings.Repeat(`"あ`, 10_000)
	if allocated := testkit.Allocated(t, func() { readEnv(t, text) }); allocated > 50*len(text) {
		t.Errorf("%d bytes allocated %d", len(text), allocated)
	}
}

func FuzzEnvFile(f *testing.F) {
	for _, seed := range []string{"A=1\r\nexport B='x # y' # z", "\ufeffＫＥＹ＝“神奈川県”　＃ メモ", `A='"a" #b'`, "$env:A=\"\"\"", "A=\x93\x8c\x8b\x9e"} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), ".env")
	f.Fuzz(func(t *testing.T, text string) {
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
		assignments, err := Read(path)
		if err != nil {
			testkit.Contains(t, err.Error(), ", line ")
			return
		}
		// Whatever was read can be written so that it reads the same.
		for _, a := range assignments {
			again, err := readEnv(t, format(Assignment{Name: "A", Value: a.Value}, ""))
			testkit.Must(t, err)
			testkit.Equal(t, again, map[string]string{"A": a.Value})
		}
	})
}
