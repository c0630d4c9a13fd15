package persona

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"sync"

	"omen/internal/i18n"
	"omen/internal/textfile"
)

var textUnreadable = i18n.Text{EN: "read the personas: %w", JA: "キャラクターのファイルを読み込めません：%w"}

// MaxFile is the largest size of a personas file, in bytes.
const MaxFile = 32 << 20

// File is a personas file that is read again whenever it has been saved.
type File struct {
	path string
	// builtIn stands in for the file while there is none.
	builtIn string
	env     Environment
	log     *slog.Logger

	mu sync.Mutex
	// lastRead describes the last version that was read, whether or not it was valid.
	lastRead fs.FileInfo
	set      *Set
}

// Open reads the file at path. If there is none and builtIn is not empty, the
// personas in builtIn are used until the file appears.
func Open(path, builtIn string, env Environment, log *slog.Logger) (*File, error) {
	f := &File{path: path, builtIn: builtIn, env: env, log: log}
	info, err := os.Stat(path)
	switch {
	case err == nil:
		f.lastRead = info
		f.set, err = f.parse()
	case errors.Is(err, fs.ErrNotExist) && builtIn != "":
		f.set, err = Parse("the built-in personas", builtIn, env)
	default:
		err = i18n.Errorf(textUnreadable, err)
	}
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) parse() (*Set, error) {
	text, err := textfile.Read(f.path, MaxFile)
	if err != nil {
		return nil, err
	}
	set, err := Parse(f.path, text, f.env)
	if err != nil {
		return nil, err
	}
	for _, warning := range set.Warnings {
		f.log.Warn(warning)
	}
	return set, nil
}

// Current returns the last valid version of the file. A broken version is logged once.
func (f *File) Current() *Set {
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := os.Stat(f.path)
	if err != nil {
		return f.set // An editor may remove the file for a moment as it saves.
	}
	if f.lastRead != nil && sameVersion(info, f.lastRead) {
		return f.set
	}
	f.lastRead = info
	set, err := f.parse()
	if err != nil {
		f.log.Error("the personas file has a fault, so the last good one stays in use", "error", err)
		return f.set
	}
	f.set = set
	f.log.Info("reloaded the personas", "file", f.path, "count", len(set.Personas))
	return set
}

func sameVersion(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}
