package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omen/store"
)

const backupsKept = 7

func backUpStore(args []string) error {
	files, err := parseFlags(args, 1, func(*flag.FlagSet) {})
	if err != nil {
		return err
	}
	if len(files) == 0 || strings.Contains(files[0], "://") {
		return usagef("give the file to write the backup to")
	}
	if exists(files[0]) {
		return fmt.Errorf("%s is there already; choose another name, or remove it first", files[0])
	}
	return withStore(func(ctx context.Context, a *app, s store.Store) error {
		if err := a.backUp(ctx, s, files[0]); err != nil {
			return err
		}
		fmt.Printf("backed %s up to %s\n", shown(a.store), files[0])
		return nil
	})
}

// backUp writes a bbolt store that has no erased bytes, and appears only once whole.
func (a *app) backUp(ctx context.Context, s store.Store, path string) error {
	draft := path + ".part"
	os.Remove(draft) // a crash may have left one
	defer os.Remove(draft)
	target, err := a.openAt(draft)
	if err != nil {
		return err
	}
	if err := errors.Join(s.CopyTo(ctx, target.Store, func(string, int) {}), target.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// backUpDaily tries each hour, so that neither a failure nor a restart skips a day.
func (a *app) backUpDaily(ctx context.Context, s store.Store) {
	for {
		if err := a.backUpToday(ctx, s, time.Now().In(a.zone)); err != nil && ctx.Err() == nil {
			a.log.Error("the daily backup failed; check that OMEN_BACKUP_DIR is writable and has room", "error", err)
		}
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
			return
		}
	}
}

func (a *app) backUpToday(ctx context.Context, s store.Store, now time.Time) error {
	const name = "omen-2006-01-02.db"
	if err := os.MkdirAll(a.backupDir, 0o700); err != nil {
		return err
	}
	if path := filepath.Join(a.backupDir, now.Format(name)); !exists(path) {
		if err := a.backUp(ctx, s, path); err != nil {
			return err
		}
		a.log.Info("backed the store up", "file", path)
	}
	files, err := os.ReadDir(a.backupDir)
	for _, f := range files {
		if _, notOurs := time.Parse(name+".part", f.Name()); notOurs == nil { // a crash left it
			err = errors.Join(err, os.Remove(filepath.Join(a.backupDir, f.Name())))
		}
	}
	files = slices.DeleteFunc(files, func(f os.DirEntry) bool { _, err := time.Parse(name, f.Name()); return err != nil })
	for _, old := range files[:max(len(files)-backupsKept, 0)] {
		err = errors.Join(err, os.Remove(filepath.Join(a.backupDir, old.Name())))
	}
	return err
}
