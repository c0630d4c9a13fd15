package storage

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"omen/internal/disk"
	"omen/internal/wait"
	"omen/store"
	"omen/store/bolt"
)

const (
	backupsKept = 7
	// dailyName is the time layout that names a day's backup. The names sort by date.
	dailyName = "omen-2006-01-02.db"
	// requestedName names a backup that the owner asks for. Such a backup is never pruned.
	requestedName = "omen-2006-01-02-150405.db"
	// draftSuffix marks a backup that is still being written.
	draftSuffix = ".part"
)

// BackUp copies a store to a new bbolt file, which holds no erased bytes. The
// file appears only once it is whole.
func (o Opener) BackUp(ctx context.Context, source store.Store, path string) error {
	draft := path + draftSuffix
	os.Remove(draft) // A crash may have left a draft.
	defer os.Remove(draft)
	target, err := o.OpenTarget(draft)
	if err != nil {
		return err
	}
	err = source.CopyTo(ctx, target.Store, func(string, int) {})
	// Records are copied unread. Checking them in the copy keeps no write to the source waiting.
	if err == nil {
		if err = target.Verify(); err != nil {
			err = cmp.Or(bolt.Verify(source), err)
		}
	}
	if err = errors.Join(err, target.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// BackUpNow writes a backup in dir, and returns its whole path.
func (o Opener) BackUpNow(ctx context.Context, source store.Store, dir string, now time.Time) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, now.Format(requestedName)))
	if err := cmp.Or(err, os.MkdirAll(dir, 0o700)); err != nil {
		return "", err
	}
	return path, o.BackUp(ctx, source, path)
}

// BackUpDaily keeps a backup for each of the last days in dir, until ctx ends.
// It tries each hour, so that neither a failure nor a restart skips a day.
func (o Opener) BackUpDaily(ctx context.Context, source store.Store, dir string, zone *time.Location) {
	for {
		err := o.backUpDay(ctx, source, dir, time.Now().In(zone))
		if err != nil && ctx.Err() == nil {
			o.Log.Error("the daily backup failed; check that OMEN_BACKUP_DIR is writable and has room", "error", err)
		}
		if !wait.Sleep(ctx, time.Hour) {
			return
		}
	}
}

func (o Opener) backUpDay(ctx context.Context, source store.Store, dir string, day time.Time) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(dir, day.Format(dailyName))
	if !disk.Exists(path) {
		if err := o.BackUp(ctx, source, path); err != nil {
			return err
		}
		o.Log.Info("backed the store up", "file", path)
	}
	return pruneBackups(dir)
}

// pruneBackups removes the oldest daily backups, and drafts that a crash left.
// The owner's other files stay.
func pruneBackups(dir string) error {
	entries, err := os.ReadDir(dir)
	var backups, unwanted []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case fitsLayout(name, dailyName):
			backups = append(backups, name)
		case fitsLayout(name, dailyName+draftSuffix):
			unwanted = append(unwanted, name)
		}
	}
	surplus := max(len(backups)-backupsKept, 0)
	unwanted = append(unwanted, backups[:surplus]...)
	for _, name := range unwanted {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return err
}

func fitsLayout(name, layout string) bool {
	_, err := time.Parse(layout, name)
	return err == nil
}
