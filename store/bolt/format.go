package bolt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"go.etcd.io/bbolt"

	"omen/internal/i18n"
	"omen/store/internal/tables"
)

var (
	textForeignFile = i18n.Text{EN: "this bbolt file belongs to another program", JA: "この bbolt ファイルは、ほかのプログラムのものです"}
	textNewerFormat = i18n.Text{
		EN: "a newer Omen wrote this store (format %d; this one reads up to %d): upgrade Omen",
		JA: "このデータストアは、新しいバージョンの Omen で作られています（形式 %d。この Omen が読めるのは %d まで）。Omen を更新してください",
	}
	textNotMigrated = i18n.Text{EN: "migrate to format %d: %w", JA: "形式 %d に移行できません：%w"}
)

var (
	metaBucket = []byte("meta")
	versionKey = []byte("version")
	// dirtyKey is there while erased bytes may remain in the file.
	dirtyKey = []byte("dirty")
)

// migrations[n] brings a file from format n to n+1. A new file is format 0.
var migrations = listMigrations()

func listMigrations() []func(*bbolt.Tx) error {
	list := []func(*bbolt.Tx) error{createRootBuckets}
	// A table's bucket is made with its first row, so a format that adds tables changes only the number.
	for range tables.ByFormat()[1:] {
		list = append(list, func(*bbolt.Tx) error { return nil })
	}
	return list
}

func createRootBuckets(tx *bbolt.Tx) error {
	_, errMeta := tx.CreateBucket(metaBucket)
	_, errChannels := tx.CreateBucket(channelsBucket)
	return errors.Join(errMeta, errChannels)
}

func (f *file) format() (version int, _ error) {
	err := f.view(func(tx *bbolt.Tx) error {
		if first, _ := tx.Cursor().First(); first == nil {
			return nil
		}
		if meta := tx.Bucket(metaBucket); meta != nil {
			version, _ = strconv.Atoi(string(meta.Get(versionKey)))
		}
		if version <= 0 {
			return i18n.Errorf(textForeignFile)
		}
		if version > len(migrations) {
			return i18n.Errorf(textNewerFormat, version, len(migrations))
		}
		return nil
	})
	return version, err
}

// copyPath is where the file is kept as it was in an earlier format.
func (f *file) copyPath(version int) string { return fmt.Sprintf("%s.v%d", f.path, version) }

// removeOldFormats deletes the copies that migrations have left, as they hold what has since been erased.
func (f *file) removeOldFormats() error {
	for version := 1; version < len(migrations); version++ {
		if err := os.Remove(f.copyPath(version)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// migrate copies the file first, unless it is new.
func (f *file) migrate(version int) error {
	if version == len(migrations) {
		return nil
	}
	if version > 0 {
		if err := f.view(func(tx *bbolt.Tx) error { return tx.CopyFile(f.copyPath(version), 0o600) }); err != nil {
			return err
		}
	}
	return f.update(func(tx *bbolt.Tx) error {
		for ; version < len(migrations); version++ {
			if err := migrations[version](tx); err != nil {
				return i18n.Errorf(textNotMigrated, version+1, err)
			}
		}
		return tx.Bucket(metaBucket).Put(versionKey, []byte(strconv.Itoa(version)))
	})
}
