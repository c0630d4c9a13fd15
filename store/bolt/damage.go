package bolt

import (
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"go.etcd.io/bbolt"

	"omen/internal/i18n"
	"omen/store"
	"omen/store/internal/seal"
	"omen/store/internal/tables"
)

// This file keeps a damaged file from crashing the program, and from being changed.

var textDamaged = i18n.Text{
	EN: "%s is damaged: %s. Omen leaves it as it is. With Omen stopped, replace it with a backup, or move it away to start with an empty store",
	JA: "%s が壊れています（%s）。ファイルには手を加えていません。Omen を止めてバックアップと入れ替えるか、別の場所に移して空の状態から始めてください",
}

// damageError tells the owner what is wrong with a file, and what to do.
type damageError struct {
	path  string
	cause i18n.Text
}

func (e *damageError) Error() string { return e.In(i18n.English) }

func (e *damageError) In(lang string) string { return textDamaged.With(e.path, e.cause).In(lang) }

func isDamage(err error) bool {
	_, is := errors.AsType[*damageError](err)
	return is
}

// errPanicked marks a panic in a transaction. Its cause is either damage or a bug.
var errPanicked = errors.New("a transaction of the store panicked")

// suggestsDamage reports whether an error is a reason to inspect the file.
func suggestsDamage(err error) bool {
	return errors.Is(err, errPanicked) || errors.Is(err, seal.ErrUnreadable)
}

// Verify reads every page and record of a store's file, and returns an error that
// names any damage. Writes wait meanwhile. It does nothing for another kind of store.
func Verify(s store.Store) error {
	if opened, ok := s.(*tables.Store); ok {
		if f, ok := opened.Backend.(*file); ok {
			return f.lockAndInspect()
		}
	}
	return nil
}

func (f *file) lockAndInspect() error {
	f.writes.committing.Lock()
	defer f.writes.committing.Unlock()
	return f.inspect()
}

// inspect reads the whole file. It needs the commit lock.
func (f *file) inspect() error {
	if err := f.knownDamage(); err != nil {
		return err
	}
	return f.noteDamage(checkPages(f.path, f.isReadable))
}

// readableWith returns a check of the records. It also passes plain records, as a
// store is inspected before a new key encrypts it.
func readableWith(codec seal.Codec) recordCheck {
	holdsRecords := map[string]bool{}
	for _, table := range slices.Concat(tables.ByFormat()...) {
		holdsRecords[table.Name] = table.Sealed
	}
	return func(bucket string, value []byte) bool {
		return !holdsRecords[bucket] || codec.Decode(value, new(json.RawMessage)) == nil || json.Valid(value)
	}
}

func anyRecord(string, []byte) bool { return true }

func (f *file) knownDamage() error {
	if damage := f.damage.Load(); damage != nil {
		return damage
	}
	return nil
}

// noteDamage returns its argument. If that names damage, all later transactions
// fail with it, as a write could spread the damage.
func (f *file) noteDamage(err error) error {
	damage, ok := errors.AsType[*damageError](err)
	if ok && f.damage.CompareAndSwap(nil, damage) && f.inService {
		f.log.Error("the store cannot be used", "error", damage)
	}
	return err
}

// guard runs a use of bbolt, and turns a panic or a memory fault into an error.
func (f *file) guard(use func() error) (err error) {
	if err := f.knownDamage(); err != nil {
		return err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		err = fmt.Errorf("%w: %v", errPanicked, cause)
		// A panic over the headers leaves bbolt locked. Others must learn of it before they wait there.
		if damage := checkHeaders(f.path); isDamage(damage) {
			err = f.noteDamage(damage)
		}
	}()
	return use()
}

func (f *file) view(read func(*bbolt.Tx) error) error {
	return f.guard(func() error { return f.db.View(read) })
}

func (f *file) update(write func(*bbolt.Tx) error) error {
	return f.guard(func() error { return f.db.Update(write) })
}
