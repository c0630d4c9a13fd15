package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omen"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/textfile"
)

const avatarFolder = "avatars"

func importCards(args []string) error {
	var id string
	paths, err := parseFlags(args, 1, func(flags *flag.FlagSet) { flags.StringVar(&id, "id", "", "") })
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return usagef("the card, or the folder of cards, is missing")
	}
	if id != "" && !persona.ValidID(id) {
		return usagef("--id must be up to 64 letters, digits, _ and -")
	}
	s, err := loadSettings()
	if err != nil {
		return err
	}
	if paths, err = cardsAt(paths[0]); err != nil {
		return err
	} else if id != "" && len(paths) > 1 {
		return usagef("--id names one persona, so it takes one card")
	}

	im := importer{path: s.personasFile(), env: s.personaEnvironment(), taken: map[string]bool{}}
	if im.text, err = textfile.Read(im.path, persona.MaxFile); errors.Is(err, fs.ErrNotExist) {
		im.text, err = omen.Personas, nil
	}
	if err == nil {
		_, err = persona.Parse(im.path, im.text, im.env)
	}
	if err != nil {
		return usageError{err}
	}
	for _, path := range paths {
		if failed := im.add(path, id); failed != nil {
			fmt.Fprintf(os.Stderr, "omen: %s: %v; nothing was changed for it\n", path, failed)
			err = errReported
		}
	}
	return err
}

// cardsAt returns the file, or those of a folder that are named like cards.
func cardsAt(path string) (paths []string, _ error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		kind := strings.ToLower(filepath.Ext(entry.Name()))
		if !entry.IsDir() && entry.Name()[0] != '.' && slices.Contains([]string{".png", ".apng", ".json", ".charx", ".jpg", ".jpeg"}, kind) {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && paths == nil {
		err = fmt.Errorf("%s has no PNG, JSON or CHARX files", path)
	}
	return paths, err
}

type importer struct {
	path, text string
	env        persona.Environment
	// taken has the ids given in this run, as two cards may bear one name.
	taken map[string]bool
}

func readCard(path string) (persona.Imported, error) {
	f, err := os.Open(path)
	if err != nil {
		return persona.Imported{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, persona.MaxCardFile+1))
	if err != nil {
		return persona.Imported{}, err
	}
	return persona.ReadCard(data, skill.Names())
}

func (im *importer) add(path, id string) error {
	card, err := readCard(path)
	if err != nil {
		return err
	}
	if base := persona.IDFor(card.Name, 60); id == "" {
		id = base
		for n := 2; im.taken[id]; n++ {
			id = fmt.Sprint(base, "_", n)
		}
	}
	avatar := ""
	if card.Avatar != nil {
		avatar = avatarFolder + "/" + id + "." + persona.Extension(card.Avatar)
	}
	text, updated, err := persona.Insert(im.path, im.text, id, card.Card, avatar, im.env)
	if err != nil {
		return err
	} else if len(text) > persona.MaxFile {
		return fmt.Errorf("%s would be larger than the limit of %d MiB", im.path, persona.MaxFile>>20)
	}
	if file := filepath.Join(filepath.Dir(im.path), avatar); avatar != "" {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o755), replaceFile(file, card.Avatar, 0o644)); err != nil {
			return err
		}
	}
	written := text
	if old, _ := os.ReadFile(im.path); strings.Contains(string(old), "\r\n") {
		written = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if err := replaceFile(im.path, []byte(written), 0o644); err != nil {
		return err
	}
	im.text, im.taken[id] = text, true

	verb := "added"
	if updated {
		verb = "updated"
	}
	fmt.Printf("%s %s (%s) in %s, with %d pieces of lore\n", verb, id, printable(card.Name), im.path, len(card.Lore))
	for _, left := range card.LeftOut {
		fmt.Println("  left out:", printable(left.Error()))
	}
	if persona.NameRefused(card.Name) {
		fmt.Println("  Discord refuses this name for a webhook, so the character posts as the bot")
	}
	return nil
}

// replaceFile writes in one step, through a link, and with a file's own mode if it has one.
func replaceFile(path string, data []byte, mode fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil && mode != 0o600 {
		mode = info.Mode().Perm()
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close(), os.Chmod(draft.Name(), mode)); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
