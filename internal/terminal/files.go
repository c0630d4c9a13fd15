package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"omen/agent"
	"omen/internal/i18n"
)

// This file stands in for uploads and downloads: a file option takes a path, and a file that
// a command gives is saved in the working folder.

var (
	textNotRead  = i18n.Text{EN: "The file could not be read: %v", JA: "ファイルを読めませんでした：%v"}
	textSaved    = i18n.Text{EN: "Saved as %s.", JA: "%s に保存しました。"}
	textNotSaved = i18n.Text{EN: "The file could not be saved: %v", JA: "ファイルを保存できませんでした：%v"}
)

// filesOf returns the files that a command's arguments name, as agent.Caller holds them.
func filesOf(command agent.Command, args agent.Args) (map[string]agent.Attachment, error) {
	files := map[string]agent.Attachment{}
	for _, option := range command.Options {
		value, given := args[option.Name]
		if option.Kind != agent.File || !given && !option.Required {
			continue
		}
		path := strings.Trim(value, `"'`) // A terminal quotes the path of a file that is dropped on it.
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		open := func(context.Context) (io.ReadCloser, error) { return os.Open(path) }
		files[value] = agent.Attachment{Name: info.Name(), Size: int(info.Size()), Open: open}
	}
	return files, nil
}

// saveDownload returns a line that says what became of a file.
func saveDownload(file *agent.Download, lang string) string {
	name, err := saveAsNew(filepath.Base(file.Name), file.Data)
	if err != nil {
		return textNotSaved.In(lang, err)
	}
	return textSaved.In(lang, name)
}

// saveAsNew numbers the name if it is taken.
func saveAsNew(wanted string, data []byte) (name string, _ error) {
	extension := filepath.Ext(wanted)
	name = wanted
	for n := 2; ; n++ {
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_, err = f.Write(data)
			return name, errors.Join(err, f.Close())
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		name = fmt.Sprint(strings.TrimSuffix(wanted, extension), "-", n, extension)
	}
}
