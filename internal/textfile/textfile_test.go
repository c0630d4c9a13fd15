package textfile

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"omen/internal/testkit"
)

func encoded(t *testing.T, charset, text string) []byte {
	encoding, err := htmlindex.Get(charset)
	testkit.Must(t, err)
	data, err := encoding.NewEncoder().Bytes([]byte(text))
	testkit.Must(t, err)
	return data
}

func TestUnicodeAndShiftJISAreRead(t *testing.T) {
	for _, text := range []string{"猫", "AIアイ", "OMEN_LANG=ja　\n", "name: Bobの", "# BOT設定\n", "name: 案内bot", "1,ﾔﾏﾀﾞ ﾀﾛｳ\n2,ｽｽﾞｷ ﾊﾅｺ\n", "OMEN_IDLE=2h　# idle", "# Where the characters live.\nOMEN_LOCATION=東京\n", "氏名,住所\nﾔﾏﾀﾞ,大阪\n", "明日の会議は十時からです。", "plain \x1b[1mtext"} {
		for charset, mark := range map[string]string{"utf-8": "", "utf8": "\ufeff", "utf-16le": "\ufeff", "utf-16be": "\ufeff", "shift_jis": ""} {
			got, err := Decode("f", encoded(t, charset, mark+text))
			testkit.Must(t, err)
			testkit.Equal(t, got, text)
		}
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	for charset, texts := range map[string][]string{
		"windows-1252": {"It’s fine, and we don’t mind.", "Les élèves préfèrent les crêpes.", "Price £5, 20°C", "São Paulo", "l’école des élèves", "Zürich", "Back in the ’90s", "a Škoda", "wait —what", "Les œufs", "list: •one •two", "rock ’n’roll", "I’d’ve", "that’s—that"},
		"windows-1251": {"Привет, как дела", "ПРИВЕТ"},
		"koi8-r":       {"Завтра встреча в десять.", "значит, удача"},
		"euc-jp":       {"あいさつ", "東京", "明日の会議は十時からです。"},
		"iso-2022-jp":  {"明日の会議"},
		"gbk":          {"你好", "明天的会议十点开始。", "没有找到檔案"},
		"big5":         {"你好", "明天的會議十點開始。"},
		"euc-kr":       {"안녕", "내일 회의는 열 시에 시작합니다."},
		"utf-16le":     {"no byte order mark"},
	} {
		for _, text := range texts {
			got, err := Decode("f", encoded(t, charset, "first line\n"+text))
			if err == nil {
				t.Errorf("%q in %s was read as %q", text, charset, got)
			} else if charset != "utf-16le" {
				testkit.Contains(t, err.Error(), "f, line 2", "save it as UTF-8")
			}
		}
	}
}

func TestAFileOverTheLimitIsNotRead(t *testing.T) {
	const limit = 16 << 20
	path := filepath.Join(t.TempDir(), "large")
	testkit.Must(t, os.WriteFile(path, nil, 0o600))
	testkit.Must(t, os.Truncate(path, 10*limit))
	var err error
	allocated := testkit.Allocated(t, func() { _, err = Read(path, limit) })
	testkit.Contains(t, fmt.Sprint(err), "limit of 16 MiB")
	if allocated > 1<<20 {
		t.Errorf("the refusal allocated %d MiB", allocated>>20)
	}
}
