package command

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"omen/agent/internal/chat"
	"omen/agent/internal/lore"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/store"
)

// This file shows lore: /lore list, and the suggestions for a book's name.

// These let a page, or the text of a book's only entry, fit in one Discord message.
const (
	loreLinesPerPage = 12
	loreLineLength   = 140
	loreTextLength   = 1500
)

var (
	noLore = i18n.Text{
		EN: "No lore applies here. `/lore add` writes an entry, and `/lore import` takes a World Info file.",
		JA: "ここで使われるロアはありません。`/lore add` で項目を書くか、`/lore import` でワールド情報を読み込めます。",
	}
	loreHere     = i18n.Text{EN: "**The lore that applies here**", JA: "**ここで使われるロア**"}
	loreBookIs   = i18n.Text{EN: "📚 **%s**: %s, entries: %d", JA: "📚 **%s**：%s、%d件"}
	loreEntryIs  = i18n.Text{EN: "📝 **%s**: %s", JA: "📝 **%s**：%s"}
	loreAlways   = i18n.Text{EN: "always", JA: "常に"}
	lorePageOf   = i18n.Text{EN: "Page %d of %d", JA: "%d / %d ページ"}
	lorePrevious = i18n.Text{EN: "Previous", JA: "前へ"}
	loreNext     = i18n.Text{EN: "Next", JA: "次へ"}

	forServer  = i18n.Text{EN: "the whole server", JA: "サーバー全体"}
	forChannel = i18n.Text{EN: "this channel", JA: "このチャンネル"}
	forParent  = i18n.Text{EN: "the parent channel", JA: "親チャンネル"}
	forKnower  = i18n.Text{EN: "%[1]s alone, in %[2]s", JA: "%[2]sの%[1]sだけ"}
)

func (r *request) describeLoreScope(book store.Lorebook) string {
	where := forParent
	switch book.Channel {
	case "":
		where = forServer
	case r.Channel:
		where = forChannel
	}
	if book.Persona == "" {
		return where.In(r.Lang)
	}
	name := book.Persona // The persona may have left the owner's file.
	if p := r.state.Cast.ByID(book.Persona); p != nil {
		name = p.Name.In(r.Lang)
	}
	return forKnower.In(r.Lang, name, where.In(r.Lang))
}

func (r *request) describeLorebook(book store.Lorebook) string {
	if book.Imported {
		return loreBookIs.In(r.Lang, book.Name, r.describeLoreScope(book), book.Size.Entries)
	}
	return loreEntryIs.In(r.Lang, book.Name, r.describeLoreScope(book))
}

func listLore(r *request) (Answer, error) {
	if r.args["name"] != "" {
		return onLorebook(showLorebook)(r)
	}
	books, err := r.do.Lore.List(r.ctx, r.state)
	if len(books) == 0 {
		return Answer{Text: noLore.In(r.Lang)}, err
	}
	return r.pageOfLore(loreHere.In(r.Lang), "", len(books), func(i int) string { return r.describeLorebook(books[i]) }), nil
}

func showLorebook(r *request, book store.Lorebook) (Answer, error) {
	entries, err := r.do.Lore.Entries(r.ctx, book)
	if err != nil {
		return Answer{}, err
	}
	heading := r.describeLorebook(book)
	if len(entries) == 1 {
		return Answer{Text: heading + "\n" + r.describeKeys(entries[0]) + "\n" + clip.To(entries[0].Text, loreTextLength)}, nil
	}
	return r.pageOfLore(heading, book.ID, len(entries), func(i int) string {
		entry := entries[i]
		return strings.TrimSpace(clip.To(entry.Title, loreLineLength/4) + " " + r.describeKeys(entry) + " " + lore.CleanName(entry.Text))
	}), nil
}

func (r *request) describeKeys(entry lore.Entry) string {
	if entry.Constant {
		return "[" + loreAlways.In(r.Lang) + "]"
	}
	return "[" + lore.CleanName(strings.Join(entry.Keys, ", ")) + "]"
}

// pageOfLore shows the page that was asked for, of count lines. id is that of the open book, if any.
func (r *request) pageOfLore(heading, id string, count int, line func(int) string) Answer {
	pages := max((count+loreLinesPerPage-1)/loreLinesPerPage, 1)
	page, _ := strconv.Atoi(r.args["page"])
	page = min(max(page, 1), pages)
	answer := Answer{Text: heading}
	for i := (page - 1) * loreLinesPerPage; i < min(page*loreLinesPerPage, count); i++ {
		answer.Text += "\n- " + clip.To(line(i), loreLineLength)
	}
	addButton := func(label i18n.Text, to int) {
		args := Args{"page": strconv.Itoa(to)}
		if id != "" {
			args["name"] = id
		}
		answer.Buttons = append(answer.Buttons, Button{Label: label.In(r.Lang), Args: args})
	}
	if page > 1 {
		addButton(lorePrevious, page-1)
	}
	if page < pages {
		addButton(loreNext, page+1)
	}
	if pages > 1 {
		answer.Text += "\n" + lorePageOf.In(r.Lang, page, pages)
	}
	return answer
}

func (r *request) loreChoices(books []store.Lorebook) (choices []Choice) {
	for _, book := range books[:min(len(books), MaxChoices)] {
		label := strings.ReplaceAll(r.describeLorebook(book), "**", "")
		choices = append(choices, Choice{Value: book.ID, Label: i18n.Same(label)})
	}
	return choices
}

// suggestLore offers nothing to those who may not list lore, as a name can give a secret away.
func (c *Runner) suggestLore(ctx context.Context, caller Caller, s chat.State, typed string) []Choice {
	if !caller.may(loreCommand.needs) {
		return nil
	}
	books, _ := c.Operations.Lore.List(ctx, s) // With no list, the member can still type the name.
	folded := spelling.Fold(typed)
	books = slices.DeleteFunc(books, func(book store.Lorebook) bool { return !strings.Contains(spelling.Fold(book.Name), folded) })
	r := &request{Caller: caller, state: s}
	return r.loreChoices(books)
}
