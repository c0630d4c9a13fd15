// Package cards imports character cards into the personas file.
package cards

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omen"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/disk"
	"omen/internal/i18n"
	"omen/internal/textfile"
)

var (
	textAdded   = i18n.Text{EN: "added %s (%s) in %s, with %d pieces of lore", JA: "%s（%s）を %s に追加しました（ロア%d件）"}
	textUpdated = i18n.Text{
		EN: "updated %s (%s) in %s, with %d pieces of lore",
		JA: "%[3]s の %[1]s（%[2]s）を更新しました（ロア%[4]d件）",
	}
	textLeftOut = i18n.Text{EN: "left out: %v", JA: "取り込まなかったもの：%v"}
	textNSFW    = i18n.Text{
		EN: "the card is marked NSFW, so the character speaks only in age-restricted channels",
		JA: "NSFW のカードなので、年齢制限のあるチャンネルでだけ話します",
	}
	textNameRefused = i18n.Text{
		EN: "Discord refuses this name for a webhook, so the character posts as the bot",
		JA: "この名前は Discord の Webhook に使えないため、ボットの名前で投稿します",
	}
	textNoCards  = i18n.Text{EN: "%s has no PNG, JSON or CHARX files", JA: "%s に、PNG、JSON、CHARX のファイルがありません"}
	textTooLarge = i18n.Text{
		EN: "%s would be larger than the limit of %d MiB; nothing was changed",
		JA: "%s が上限の %d MiB を超えてしまうため、何も変更していません",
	}
)

// avatarFolder lies beside the personas file.
const avatarFolder = "avatars"

var cardExtensions = []string{".png", ".apng", ".json", ".charx", ".jpg", ".jpeg"}

// Find returns the path of a file, or the paths of a folder's files that are named like cards.
func Find(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && isCardName(entry.Name()) {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	if len(paths) == 0 {
		return nil, i18n.Errorf(textNoCards, path)
	}
	return paths, nil
}

func isCardName(name string) bool {
	isHidden := strings.HasPrefix(name, ".")
	return !isHidden && slices.Contains(cardExtensions, strings.ToLower(filepath.Ext(name)))
}

// Importer collects cards, and changes no file until Write.
type Importer struct {
	personasPath string
	draft        *persona.Draft
	// avatars holds pictures by their path relative to the personas file.
	avatars map[string][]byte
}

// NewImporter starts from the personas file, or from Omen's own personas if there is no file.
func NewImporter(personasPath string, environment persona.Environment) (*Importer, error) {
	text, err := textfile.Read(personasPath, persona.MaxFile)
	if errors.Is(err, fs.ErrNotExist) {
		text = omen.Personas
	} else if err != nil {
		return nil, err
	}
	draft, err := persona.NewDraft(personasPath, text, environment)
	if err != nil {
		return nil, err
	}
	return &Importer{personasPath: personasPath, draft: draft, avatars: map[string][]byte{}}, nil
}

// Add reads a card, and returns lines that tell the owner what became of it. An
// empty id is derived from the character's name.
func (im *Importer) Add(path, id string) (report i18n.Text, err error) {
	card, err := readCard(path)
	if err != nil {
		return i18n.Text{}, err
	}
	if id == "" {
		id = im.draft.IDFor(card.Name)
	}
	var avatarPath string
	if card.Avatar != nil {
		avatarPath = avatarFolder + "/" + id + "." + persona.Extension(card.Avatar)
		im.avatars[avatarPath] = card.Avatar
	}
	outcome := textAdded
	if replaced := im.draft.Add(id, card.Card, avatarPath); replaced {
		outcome = textUpdated
	}

	lines := []i18n.Text{outcome.With(id, card.Name, im.personasPath, len(card.Lore))}
	for _, part := range card.LeftOut {
		lines = append(lines, textLeftOut.With(part))
	}
	if card.NSFW {
		lines = append(lines, textNSFW)
	}
	if persona.NameRefused(card.Name) {
		lines = append(lines, textNameRefused)
	}
	return i18n.Join(lines, "\n  "), nil
}

func readCard(path string) (persona.Imported, error) {
	file, err := os.Open(path)
	if err != nil {
		return persona.Imported{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, persona.MaxCardFile+1))
	if err != nil {
		return persona.Imported{}, err
	}
	return persona.ReadCard(data, skill.Names())
}

// Write saves the avatars and then the personas file, which keeps its line ends.
func (im *Importer) Write() error {
	text, err := im.draft.Text()
	if err != nil {
		return err
	}
	if len(text) > persona.MaxFile {
		return i18n.Errorf(textTooLarge, im.personasPath, persona.MaxFile>>20)
	}
	if err := disk.ReplaceBeside(im.personasPath, im.avatars); err != nil {
		return err
	}
	return disk.ReplaceText(im.personasPath, text)
}
