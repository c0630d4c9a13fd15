package persona

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"sync"

	"omen/internal/textfile"
)

// MaxFile is in bytes.
const MaxFile = 32 << 20

// File is a personas file that is read again whenever it has been saved.
type File struct {
	path string
	env  Environment
	log  *slog.Logger

	mu   sync.Mutex
	read fs.FileInfo // of the last version read, good or not
	set  *Set
}

// Open reads the file at path. If there is none and builtIn is not empty, that
// text serves until the file appears.
func Open(path, builtIn string, env Environment, log *slog.Logger) (*File, error) {
	f := &File{path: path, env: env, log: log}
	var err error
	switch f.read, err = os.Stat(path); {
	case err == nil:
		f.set, err = f.parse()
	case errors.Is(err, fs.ErrNotExist) && builtIn != "":
		f.set, err = Parse("the built-in personas", builtIn, env)
	default:
		err = fmt.Errorf("read the personas: %w", err)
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
	if err == nil {
		for _, warning := range set.Warnings {
			f.log.Warn(warning)
		}
	}
	return set, err
}

// Current returns the last good state of the file. A broken one is logged once.
func (f *File) Current() *Set {
	f.mu.Lock()
	defer f.mu.Unlock()
	info, err := os.Stat(f.path)
	// An editor may remove the file for a moment as it saves.
	if err != nil || f.read != nil && os.SameFile(info, f.read) && info.ModTime().Equal(f.read.ModTime()) && info.Size() == f.read.Size() {
		return f.set
	}
	f.read = info
	if set, err := f.parse(); err != nil {
		f.log.Error("the personas file has a fault, so the last good one stays in use", "error", err)
	} else {
		f.set = set
		f.log.Info("reloaded the personas", "file", f.path, "count", len(set.Personas))
	}
	return f.set
}
