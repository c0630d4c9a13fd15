// Package disk replaces the owner's files in one step, so that a crash never
// leaves a file half written.
package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Exists reports false only if the file is known to be absent. Any other fault
// is left for whoever opens the file to report.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// Replace writes a file. A file that exists keeps its permissions.
func Replace(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	return replace(path, data, mode)
}

// ReplaceText is Replace for a text with LF line ends. A file that had CRLF keeps them.
func ReplaceText(path, text string) error {
	old, _ := os.ReadFile(path) // A new file gets LF.
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return Replace(path, []byte(text))
}

// ReplaceBeside writes files whose paths start from the folder of another file, and makes their folders.
func ReplaceBeside(file string, contents map[string][]byte) error {
	for relative, data := range contents {
		path := filepath.Join(filepath.Dir(file), relative)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := Replace(path, data); err != nil {
			return err
		}
	}
	return nil
}

// ReplacePrivate writes a file that only its owner may read.
func ReplacePrivate(path string, data []byte) error { return replace(path, data, 0o600) }

func replace(path string, data []byte, mode fs.FileMode) error {
	// Renaming onto a symbolic link would replace the link instead of its target.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	err = errors.Join(err, draft.Sync(), draft.Close(), os.Chmod(draft.Name(), mode))
	if err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
