package command

import (
	"fmt"
	"slices"

	"omen/agent/internal/lore"
	"omen/agent/internal/manage"
	"omen/internal/i18n"
	"omen/store"
)

// This file has /lore, and its subcommands that change lore.

var (
	loreScopeOption = Option{Name: "scope", About: i18n.Text{EN: "Where it is known", JA: "ロアを使う範囲"}, Choices: []Choice{
		{Value: "channel", Label: i18n.Text{EN: "channel: here and in its threads", JA: "channel：このチャンネルとそのスレッド"}},
		{Value: "server", Label: i18n.Text{EN: "server: in every channel", JA: "server：すべてのチャンネル"}},
	}}
	lorePersonaOption = Option{Name: "persona", Suggested: true, About: i18n.Text{EN: "The only character who knows it", JA: "このキャラクターだけが知っているロアにします"}}

	loreCommand = Command{
		Name:  "lore",
		About: i18n.Text{EN: "Lore (World Info) for a channel, the server or one character", JA: "チャンネル、サーバー、キャラクターのロア（ワールド情報）を管理します"},
		needs: ManageChannels,
		Subcommands: []Command{
			{
				Name: "import", About: i18n.Text{EN: "Add a lorebook, or replace the one of the same name", JA: "ロアブックを読み込みます。同じ名前のものは置き換えます"},
				Options: []Option{
					{Name: "file", Kind: File, Required: true, About: i18n.Text{EN: "SillyTavern's World Info, or a lorebook_v3", JA: "SillyTavern のワールド情報、または lorebook_v3"}},
					{Name: "name", About: i18n.Text{EN: "What to call it, if not by the file's name", JA: "ロアブックの名前。省略するとファイル名になります"}},
					loreScopeOption, lorePersonaOption,
				},
				run: inLoreScope(importLore),
			},
			{
				Name: "add", About: i18n.Text{EN: "Write one entry", JA: "項目を1件追加します"},
				Options: []Option{
					{Name: "text", Required: true, About: i18n.Text{EN: "What the characters know", JA: "キャラクターが知っていること"}},
					{Name: "keys", About: i18n.Text{EN: "Words that bring it up, between commas. Without any, it always applies", JA: "きっかけになる言葉（カンマ区切り）。省略すると常に使われます"}},
					{Name: "name", About: i18n.Text{EN: "What to call it. It replaces an entry of that name", JA: "項目の名前。同じ名前の項目は置き換えます"}},
					loreScopeOption, lorePersonaOption,
				},
				run: inLoreScope(addLore),
			},
			{
				Name: "list", About: i18n.Text{EN: "Show the lore that applies here", JA: "ここで使われるロアを表示します"},
				Options: []Option{{Name: "name", Suggested: true, About: i18n.Text{EN: "A book or an entry to look into", JA: "中身を見るロアブックまたは項目"}}},
				Inner:   []string{"page"}, run: listLore,
			},
			{
				Name: "delete", About: i18n.Text{EN: "Delete a book or an added entry", JA: "ロアブックまたは追加した項目を削除します"},
				Options: []Option{{Name: "name", Required: true, Suggested: true, About: i18n.Text{EN: "The book or the entry", JA: "削除するロアブックまたは項目"}}},
				Inner:   []string{"confirm"}, run: onLorebook(deleteLore),
			},
		},
	}
)

var (
	loreImported = i18n.Text{EN: "📚 **%s** is imported for %s. Entries: %d.", JA: "📚 **%s** を読み込みました（%s、%d件）。"}
	loreAdded    = i18n.Text{EN: "📝 **%s** is saved for %s.", JA: "📝 **%s** を保存しました（%s）。"}
	loreReplaced = i18n.Text{EN: "\nIt replaces the lore of the same name.", JA: "\n同じ名前のロアを置き換えました。"}
	loreConstant = i18n.Text{EN: "\nIt has no keys, so it always applies.", JA: "\nキーがないため、常に使われます。"}
	loreBudget   = i18n.Text{
		EN: "\nIts `token_budget` keeps it to %d tokens of a prompt.",
		JA: "\nファイルの `token_budget` により、プロンプトに入るのは%dトークンまでです。",
	}
	loreSkipped = i18n.Text{EN: "\nEntries left out:", JA: "\n取り込まなかった項目："}
	loreIgnored = i18n.Text{EN: "\nNot honoured, and in how many entries:", JA: "\n反映されない設定と、その項目数："}
	loreAndMore = i18n.Text{EN: "\n- and more", JA: "\n- ほか"}

	noSuchLore    = i18n.Text{EN: "No lore of that name applies here. `/lore list` shows what does.", JA: "その名前のロアは、ここにはありません。`/lore list` で一覧を見られます。"}
	whichLore     = i18n.Text{EN: "Several have that name. Which one?", JA: "同じ名前のロアが複数あります。どれにしますか？"}
	confirmUnlore = i18n.Text{EN: "Delete **%s**, the lore for %s? This cannot be undone.", JA: "**%s**（%s）を削除しますか？元には戻せません。"}
	loreGone      = i18n.Text{EN: "🧹 **%s** is deleted.", JA: "🧹 **%s** を削除しました。"}
	loreAtStake   = i18n.Text{EN: "\n⚠️ Lore goes too. Books and added entries: %d.", JA: "\n⚠️ ロア（ロアブックと追加した項目）%d件も消えます。"}
)

// inLoreScope hands a subcommand the scope that its options name. A character's lore goes
// with the character to every channel, unless the channel is asked for.
func inLoreScope(run func(*request, manage.LoreScope) (Answer, error)) func(*request) (Answer, error) {
	return func(r *request) (Answer, error) {
		scope := manage.LoreScope{WholeServer: r.args["scope"] == "server"}
		if name, isGiven := r.args["persona"]; isGiven {
			p := r.state.Cast.Find(name)
			if p == nil {
				return r.noSuchPersona()
			}
			scope = manage.LoreScope{WholeServer: r.args["scope"] != "channel", Persona: p.ID}
		}
		if scope.WholeServer && !r.may(ManageServer) {
			return r.refuse(ManageServer)
		}
		return run(r, scope)
	}
}

func importLore(r *request, scope manage.LoreScope) (Answer, error) {
	data, err := r.download("file", lore.MaxFile)
	if err != nil {
		return r.sayFault(err)
	}
	file := manage.LoreFile{Name: r.args["name"], FileName: r.Files[r.args["file"]].Name, Data: data}
	saved, err := r.do.Lore.Import(r.ctx, r.state, scope, r.User, file)
	if err != nil {
		return r.sayFault(err)
	}
	text := loreImported.In(r.Lang, saved.Name, r.describeLoreScope(saved.Lorebook), saved.Size.Entries)
	if saved.Replaced {
		text += loreReplaced.In(r.Lang)
	}
	if saved.Budget > 0 {
		text += loreBudget.In(r.Lang, saved.Budget)
	}
	text += r.listOmissions(loreSkipped, saved.Omissions.Skipped) + r.listOmissions(loreIgnored, saved.Omissions.Ignored)
	if saved.Omissions.HasMore {
		text += loreAndMore.In(r.Lang)
	}
	return Answer{Text: text}, nil
}

func (r *request) listOmissions(heading i18n.Text, omissions []lore.Omission) (text string) {
	if omissions == nil {
		return ""
	}
	for _, omission := range omissions {
		text += fmt.Sprintf("\n- %s × %d", omission.What.In(r.Lang), omission.Count)
	}
	return heading.In(r.Lang) + text
}

func addLore(r *request, scope manage.LoreScope) (Answer, error) {
	entry := manage.LoreEntry{Name: r.args["name"], Keys: r.args["keys"], Text: r.args["text"]}
	saved, err := r.do.Lore.Add(r.ctx, r.state, scope, r.User, entry)
	if err != nil {
		return r.sayFault(err)
	}
	text := loreAdded.In(r.Lang, saved.Name, r.describeLoreScope(saved.Lorebook))
	if saved.Replaced {
		text += loreReplaced.In(r.Lang)
	}
	if saved.Size.Keys == 0 {
		text += loreConstant.In(r.Lang)
	}
	return Answer{Text: text}, nil
}

// onLorebook hands a subcommand the book that its option names, and asks which if there are several.
func onLorebook(run func(*request, store.Lorebook) (Answer, error)) func(*request) (Answer, error) {
	return func(r *request) (Answer, error) {
		books, err := r.do.Lore.Find(r.ctx, r.state, r.args["name"])
		switch {
		case err != nil:
			return Answer{}, err
		case len(books) == 0:
			return r.say(noSuchLore)
		case len(books) > 1:
			return Answer{Text: whichLore.In(r.Lang), Picker: &Picker{Option: "name", Choices: r.loreChoices(books)}}, nil
		}
		return run(r, books[0])
	}
}

func deleteLore(r *request, book store.Lorebook) (Answer, error) {
	if book.Channel == "" && !r.may(ManageServer) {
		return r.refuse(ManageServer)
	}
	if !r.isConfirmed() {
		r.args["name"] = book.ID // Several books may have the name that was typed.
		return r.confirm(confirmUnlore.In(r.Lang, book.Name, r.describeLoreScope(book)))
	}
	return Answer{Text: loreGone.In(r.Lang, book.Name)}, r.do.Lore.Delete(r.ctx, book)
}

// warnOfLore returns what to add to the question before a /forget that would take lore.
func (r *request) warnOfLore(scope string) (warning string, err error) {
	var books []store.Lorebook
	if scope == "channel" {
		books, err = r.do.Lore.List(r.ctx, r.state)
	} else {
		books, err = r.do.Lore.WrittenBy(r.ctx, r.User)
	}
	if scope != "everywhere" {
		books = slices.DeleteFunc(books, func(book store.Lorebook) bool { return book.Channel != r.Channel })
	}
	if len(books) == 0 {
		return "", err
	}
	return loreAtStake.In(r.Lang, len(books)), err
}
