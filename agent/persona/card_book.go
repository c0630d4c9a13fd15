package persona

import (
	"cmp"

	"omen/agent/internal/lorebook"
	"omen/internal/clip"
	"omen/internal/i18n"
)

// This file turns a card's lorebook into lore.

var (
	leftEntries = i18n.Text{EN: "%d pieces of lore that are disabled, empty or without keys", JA: "無効、空、またはキーのないロア%d件"}
	leftSetting = i18n.Text{EN: "the lore's %s", JA: "ロアの %s"}
	leftRegex   = i18n.Text{EN: "the key %s, a regular expression that Go cannot read", JA: "キー %s（Go では読めない正規表現です）"}
)

func (im *Imported) readBook(book *lorebook.BookJSON) {
	if book == nil {
		return
	}
	im.Book = Book{LoreBudget: lorebook.Count(book.Budget), LoreDepth: lorebook.Count(book.Depth), LoreRecursive: bool(book.Recursive)}
	unusable := 0
	for _, e := range book.Entries {
		entry := CardEntry{Trigger: e.Trigger(), Text: e.Text()}
		canTrigger := (entry.Keys != nil || entry.Constant) && e.Probability() > 0
		if !e.IsEnabled() || !canTrigger || entry.Text == "" {
			unusable++
			continue
		}
		im.Lore = append(im.Lore, entry)
		im.reportUnusedSettings(e)
	}
	if unusable > 0 {
		im.leaveOut(leftEntries, unusable)
	}
}

func (im *Imported) reportUnusedSettings(e lorebook.EntryJSON) {
	if e.Extensions.Sticky+e.Extensions.Cooldown+e.Extensions.Delay > 0 {
		im.leaveOut(leftSetting, "sticky, cooldown, delay")
	}
	if e.Extensions.Position > 1 {
		im.leaveOut(leftSetting, "position")
	}
	if e.Decorators() != nil {
		im.leaveOut(leftSetting, "@@decorators")
	}
}

// checkKeys refuses lore whose keys would be costly to search for, and reports each bad key.
func (im *Imported) checkKeys() error {
	var cost lorebook.KeyCost
	for _, entry := range im.Lore {
		if err := cost.Add(entry.Trigger, Macros{Char: cmp.Or(im.Nickname, im.Name)}.Fill); err != nil {
			return err
		}
	}
	for _, key := range cost.Unreadable {
		if len(im.LeftOut) < reportKeysUpTo {
			im.leaveOut(leftRegex, clip.To(key, quoteLength))
		}
	}
	return nil
}
