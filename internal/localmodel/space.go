package localmodel

import (
	"fmt"
	"path/filepath"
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
		return fmt.Errorf("measure the free space in %s: %w", nearest, err)
	}
	if needed := bytes + spareSpace; free < uint64(needed) {
		return fmt.Errorf("the download needs %s in %s, and only %s is free; free some space, or name another folder in OMEN_MODEL_DIR", Gigabytes(needed), dir, Gigabytes(int64(free)))
	}
	return nil
}

// Gigabytes writes a size for people.
func Gigabytes(bytes int64) string { return fmt.Sprintf("%.1f GB", float64(bytes)/gigabyte) }
