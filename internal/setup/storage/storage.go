// Package storage opens the store that an address names, and backs it up. An
// address is the path of a bbolt file or a postgres:// URL.
package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"omen/internal/disk"
	"omen/internal/i18n"
	"omen/store"
	"omen/store/bolt"
	"omen/store/postgres"
)

var (
	textFolderNotWritable = i18n.Text{
		EN: "the folder of %s is not writable (%w); make a writable folder there, or change OMEN_STORE",
		JA: "%s のフォルダーに書き込めません（%w）。書き込めるフォルダーを用意するか、OMEN_STORE を変更してください",
	}
	textEmptyFile = i18n.Text{
		EN: "%s is empty. Replace it with a backup, or delete it to start with an empty store",
		JA: "%s の中身が空です。バックアップと入れ替えるか、削除して空の状態から始めてください",
	}
	textInUse = i18n.Text{
		EN: "%w; stop that one first, or set OMEN_STORE to another file",
		JA: "%w。先にそちらを止めるか、OMEN_STORE に別のファイルを指定してください",
	}
	textKeyUnset = i18n.Text{
		EN: "%s is encrypted, and OMEN_KEY is not set; nothing was changed",
		JA: "%s は暗号化されていますが、OMEN_KEY が設定されていません。データは変更していません",
	}
	textWrongKey = i18n.Text{
		EN: "%w; nothing was changed. Set OMEN_KEY to the key that it was made with",
		JA: "%w。データは変更していません。作成したときのキーを OMEN_KEY に設定してください",
	}
	textNotWritable = i18n.Text{
		EN: "%s cannot be written (%w); let Omen's user write to it and to its folder, or change OMEN_STORE",
		JA: "%s に書き込めません（%w）。Omen を実行するユーザーに、このファイルとフォルダーへの書き込みを許可するか、OMEN_STORE を変更してください",
	}
)

// IsPostgres reports whether the address names a PostgreSQL database.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// IsAbsentFile reports whether the address names a file that opening would create.
func IsAbsentFile(address string) bool { return !IsPostgres(address) && !disk.Exists(address) }

// Redact returns the address without its password, for messages.
func Redact(address string) string {
	if !IsPostgres(address) {
		return address
	}
	u, err := url.Parse(address)
	if err != nil {
		return "the PostgreSQL store"
	}
	return u.Scheme + "://" + u.Host + u.Path
}

// Opened is an open store.
type Opened struct {
	store.Store
	// Cluster is nil unless several processes can share the store.
	Cluster store.Cluster
}

// Verify reads all of a store's file, and names any damage. PostgreSQL checks its own pages.
func (o Opened) Verify() error { return bolt.Verify(o.Store) }

// CheckFolder returns an error if the address names a file in whose folder no file
// can be made. Omen needs to do that to create a store, and to compact one.
func CheckFolder(address string) error {
	if IsPostgres(address) {
		return nil
	}
	if target, err := filepath.EvalSymlinks(address); err == nil {
		address = target
	}
	probe, err := os.CreateTemp(filepath.Dir(address), ".omen-check")
	if err != nil {
		// Unwrapping drops the probe's name, which would mean nothing to the owner.
		return i18n.Errorf(textFolderNotWritable, address, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// Opener opens stores with one key. Its errors tell the owner what to do next.
type Opener struct {
	// Key is nil for a store that is not encrypted.
	Key []byte
	Log *slog.Logger
}

// Open opens a store for use. It refuses the remains of an unfinished copy, and an
// empty file, which is more likely a lost store than a new one.
func (o Opener) Open(address string) (Opened, error) {
	if info, err := os.Stat(address); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return Opened{}, i18n.Errorf(textEmptyFile, address)
	}
	opened, err := o.OpenTarget(address)
	if err != nil {
		return Opened{}, err
	}
	if err := opened.Whole(context.Background()); err != nil {
		return Opened{}, errors.Join(fmt.Errorf("%s: %w", Redact(address), err), opened.Close())
	}
	return opened, nil
}

// OpenTarget opens a store to copy into, which may hold an unfinished copy.
func (o Opener) OpenTarget(address string) (Opened, error) {
	var opened Opened
	var err error
	if IsPostgres(address) {
		opened.Store, opened.Cluster, err = postgres.Open(context.Background(), address, postgres.Options{Key: o.Key, Log: o.Log})
	} else {
		opened.Store, err = bolt.Open(address, bolt.Options{Key: o.Key, Log: o.Log})
	}
	if err != nil {
		return Opened{}, o.withRemedy(address, err)
	}
	return opened, nil
}

func (o Opener) withRemedy(address string, err error) error {
	switch {
	case errors.Is(err, store.ErrInUse):
		return i18n.Errorf(textInUse, err)
	case errors.Is(err, store.ErrKey) && o.Key == nil:
		return i18n.Errorf(textKeyUnset, Redact(address))
	case errors.Is(err, store.ErrKey):
		return i18n.Errorf(textWrongKey, err)
	case !IsPostgres(address) && (errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)):
		return i18n.Errorf(textNotWritable, address, err)
	}
	return err
}
