package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"omen/internal/disk"
	"omen/internal/i18n"
	"omen/internal/setup/settings"
	"omen/internal/setup/storage"
	"omen/internal/terminal"
	"omen/store"
)

var (
	textNoBackupFile = i18n.Text{EN: "give the file to write the backup to", JA: "バックアップの保存先のファイルを指定してください"}
	textBadTarget    = i18n.Text{
		EN: "--to takes the path of a file or a postgres:// address",
		JA: "--to には、ファイルのパスか postgres:// のアドレスを指定してください",
	}
	textTargetIsSource = i18n.Text{EN: "--to names the store that is being copied", JA: "--to に、コピー元と同じデータストアが指定されています"}
)

// sourceStore is the open store that a backup or a copy reads.
type sourceStore struct {
	store.Store
	address string
	// opener opens the target, with the source's key.
	opener storage.Opener
}

// withSourceStore runs work on the store that OMEN_STORE names, which must exist already.
func withSourceStore(work func(context.Context, sourceStore) error) error {
	a, err := load(slog.LevelWarn)
	if err != nil {
		return err
	}
	address := a.settings.Store
	if storage.IsAbsentFile(address) {
		return fmt.Errorf("there is no store at %s; OMEN_STORE names it", address)
	}
	opened, err := a.openStore()
	if errors.Is(err, store.ErrInUse) {
		return fmt.Errorf("%w. With OMEN_BACKUP_DIR set, the running bot makes its own copies", err)
	}
	if err != nil {
		return err
	}
	if err := opened.Verify(); err != nil {
		opened.Close() // Its error would name the same damage again.
		return err
	}
	ctx, cancel := terminal.Interruptible()
	defer cancel()
	err = work(ctx, sourceStore{Store: opened.Store, address: address, opener: a.storeOpener()})
	return errors.Join(err, opened.Close())
}

func backUpStore(args []string) error {
	files, err := parseFlags(newFlags(), args, 1)
	if err != nil {
		return err
	}
	if len(files) == 0 || strings.Contains(files[0], "://") {
		return usagef(textNoBackupFile)
	}
	path := files[0]
	if disk.Exists(path) {
		return fmt.Errorf("%s is there already; choose another name, or remove it first", path)
	}
	return withSourceStore(func(ctx context.Context, source sourceStore) error {
		if err := source.opener.BackUp(ctx, source.Store, path); err != nil {
			return err
		}
		fmt.Printf("backed %s up to %s\n", storage.Redact(source.address), path)
		return nil
	})
}

func copyStore(args []string) error {
	flags := newFlags()
	to := flags.String("to", "", "")
	if _, err := parseFlags(flags, args, 0); err != nil {
		return err
	}
	address, err := settings.ParseStoreAddress(*to)
	if err != nil || address == "" {
		return usagef(textBadTarget)
	}
	return withSourceStore(func(ctx context.Context, source sourceStore) error {
		if address == source.address {
			return usagef(textTargetIsSource)
		}
		target, err := source.opener.OpenTarget(address)
		if err != nil {
			return err
		}
		err = source.CopyTo(ctx, target.Store, func(table string, rows int) {
			fmt.Fprintf(os.Stderr, "copied %d of %s\n", rows, table)
		})
		if err = errors.Join(err, target.Close()); err != nil {
			return fmt.Errorf("copy to %s: %w", storage.Redact(address), err)
		}
		fmt.Printf("copied %s to %s, and verified it. Set OMEN_STORE to the copy to use it\n", storage.Redact(source.address), storage.Redact(address))
		return nil
	})
}
