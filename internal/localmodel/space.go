package localmodel

import (
	"fmt"
	"path/filepath"

	"omen/internal/i18n"
)

var (
	textSpaceUnknown = i18n.Text{EN: "measure the free space in %s: %w", JA: "%s の空き容量を調べられません：%w"}
	textNoSpace      = i18n.Text{
		EN: "the download needs %s in %s, and only %s is free; free some space, or name another folder in OMEN_MODEL_DIR",
		JA: "ダウンロードには %[2]s に %[1]s の空きが必要ですが、%[3]s しかありません。空き容量を増やすか、OMEN_MODEL_DIR で別のフォルダーを指定してください",
	}
)

// spareSpace leaves room for the unpacked program and for the store.
const spareSpace = 300_000_000

// checkSpace refuses a download that would fill the disk. The folder need not exist yet.
func checkSpace(dir string, bytes int64) error {
	nearest := dir
	for !exists(nearest) && nearest != filepath.Dir(nearest) {
		nearest = filepath.Dir(nearest)
	}
	free, err := freeSpace(nearest)
	if err != nil {
		return i18n.Errorf(textSpaceUnknown, nearest, err)
	}
	if needed := bytes + spareSpace; free < uint64(needed) {
		return i18n.Errorf(textNoSpace, Gigabytes(needed), dir, Gigabytes(int64(free)))
	}
	return nil
}

// Gigabytes writes a size for people.
func Gigabytes(bytes int64) string { return fmt.Sprintf("%.1f GB", float64(bytes)/gigabyte) }
