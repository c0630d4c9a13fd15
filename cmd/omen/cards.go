package main

import (
	"bytes"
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

	file := s.personasFile()
	text, err := textfile.Read(file, persona.MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		text, err = omen.Personas, nil
	}
	im := importer{path: file, avatars: map[string][]byte{}}
	if err == nil {
		im.draft, err = persona.NewDraft(file, text, s.personaEnvironment())
	}
	if err != nil {
		return usageError{err}
	}
	var refused error
	for _, path := range paths {
		if err := im.add(path, id); err != nil {
			fmt.Fprintf(os.Stderr, "omen: %s: %v; nothing was changed for it\n", path, err)
			refused = errReported
		}
	}
	if im.report == "" {
		return refused
	}
	return cmp.Or(im.write(), refused)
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

// importer writes nothing until all the cards have been read.
type importer struct {
	path    string
	draft   *persona.Draft
	avatars map[string][]byte // by their path from the personas file
	report  string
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
	id = cmp.Or(id, im.draft.IDFor(card.Name))
	avatar, verb := "", "added"
	if card.Avatar != nil {
		avatar = avatarFolder + "/" + id + "." + persona.Extension(card.Avatar)
		im.avatars[avatar] = card.Avatar
	}
	if im.draft.Add(id, card.Card, avatar) {
		verb = "updated"
	}
	im.report += fmt.Sprintf("%s %s (%s) in %s, with %d pieces of lore\n", verb, id, card.Name, im.path, len(card.Lore))
	for _, left := range card.LeftOut {
		im.report += "  left out: " + left.Error() + "\n"
	}
	if persona.NameRefused(card.Name) {
		im.report += "  Discord refuses this name for a webhook, so the character posts as the bot\n"
	}
	return nil
}

func (im *importer) write() error {
	text, err := im.draft.Text()
	if err != nil {
		return err
	} else if len(text) > persona.MaxFile {
		return fmt.Errorf("%s would be larger than the limit of %d MiB; nothing was changed", im.path, persona.MaxFile>>20)
	}
	for path, data := range im.avatars {
		path = filepath.Join(filepath.Dir(im.path), path)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), replaceFile(path, data, 0o644)); err != nil {
			return err
		}
	}
	if old, _ := os.ReadFile(im.path); bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if err := replaceFile(im.path, []byte(text), 0o644); err != nil {
		return err
	}
	fmt.Print(printable(im.report))
	return nil
}
