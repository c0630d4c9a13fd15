package command

import (
	"errors"
	"strings"

	"omen/agent/internal/manage"
	"omen/agent/persona"
	"omen/internal/i18n"
)

// This file has /persona, by which a server keeps characters of its own.

var (
	ownOption    = Option{Name: "persona", Required: true, Suggested: true, About: i18n.Text{EN: "One of this server's own", JA: "このサーバーのキャラクター"}}
	avatarOption = Option{Name: "avatar", Kind: File, About: i18n.Text{EN: "A picture of its face", JA: "アイコンの画像"}}
	skillsOption = Option{Name: "skills", About: i18n.Text{EN: "Built-in skills, such as get_weather, web_search; or none", JA: "組み込みスキル（例：get_weather, web_search）。なしは none"}}

	personaCommand = Command{
		Name:  "persona",
		About: i18n.Text{EN: "Make, import and edit this server's own characters", JA: "このサーバーのキャラクターを作成・読み込み・編集します"},
		needs: ManageServer, ServerOnly: true,
		Subcommands: []Command{
			{Name: "create", About: i18n.Text{EN: "Write a new character", JA: "新しいキャラクターを作ります"}, run: createPersona},
			{
				Name: "edit", About: i18n.Text{EN: "Change a character's text, avatar or skills", JA: "キャラクターの設定、アイコン、スキルを変更します"},
				Options: []Option{ownOption, avatarOption, skillsOption, nsfwOption}, run: onServerPersona(editPersona),
			},
			personaLifeCommand,
			{
				Name: "import", About: i18n.Text{EN: "Add a character card", JA: "キャラクターカードを読み込みます"},
				Options: []Option{{Name: "file", Kind: File, Required: true, About: i18n.Text{EN: "A card as PNG, JSON or CHARX", JA: "PNG、JSON、CHARX のカード"}}}, run: importPersona,
			},
			{Name: "export", About: i18n.Text{EN: "Download a character as a card", JA: "キャラクターをカードとして書き出します"}, Options: []Option{ownOption}, run: onServerPersona(exportPersona)},
			{Name: "delete", About: i18n.Text{EN: "Delete a character", JA: "キャラクターを削除します"}, Options: []Option{ownOption}, run: onServerPersona(deletePersona)},
		},
	}
)

var (
	notOwn        = i18n.Text{EN: "This server has no such character of its own. /persona create or /persona import adds one.", JA: "このサーバーには、そのキャラクターがいません。/persona create か /persona import で追加できます。"}
	personaSaved  = i18n.Text{EN: "✅ **%s** is saved. `/mode %s` has them speak.", JA: "✅ **%s** を保存しました。`/mode %s` で話せます。"}
	addMore       = i18n.Text{EN: "\n`/persona edit` also takes an avatar and skills.", JA: "\n`/persona edit` で、アイコンとスキルも設定できます。"}
	replacedOld   = i18n.Text{EN: "\nIt replaces the character of the same name.", JA: "\n同じ名前のキャラクターを置き換えました。"}
	nameRefused   = i18n.Text{EN: "\n⚠️ Discord refuses that name for a webhook, so they post under the bot's name and face.", JA: "\n⚠️ この名前は Discord のウェブフックで使えないため、ボットの名前とアイコンで投稿します。"}
	leftOut       = i18n.Text{EN: "\nLeft out:", JA: "\n取り込まなかったもの："}
	cardReady     = i18n.Text{EN: "Here is **%s** as a card.", JA: "**%s** のカードです。"}
	confirmDelete = i18n.Text{EN: "Delete **%s**? This cannot be undone, so export a card first if you may want one.", JA: "**%s** を削除しますか？元には戻せません。必要なら先にカードを書き出してください。"}
	personaGone   = i18n.Text{EN: "🧹 **%s** is deleted. Channels where they spoke go back to the default.", JA: "🧹 **%s** を削除しました。話していたチャンネルは、既定のキャラクターに戻ります。"}
)

// saySaved answers the saving of a persona. more follows if that worked.
func (r *request) saySaved(name, more string, err error) (Answer, error) {
	if err != nil {
		return r.sayFault(err)
	}
	text := personaSaved.In(r.Lang, name, name)
	if persona.NameRefused(name) {
		text += nameRefused.In(r.Lang)
	}
	return Answer{Text: text + more}, nil
}

func (r *request) savePersona(p manage.ServerPersona, avatar []byte) (Answer, error) {
	return r.saySaved(p.Name, r.noteIfNSFW(p.NSFW), r.do.Personas.Save(r.ctx, r.state, p, avatar))
}

// onServerPersona hands a subcommand the persona that its option names.
func onServerPersona(run func(*request, manage.ServerPersona) (Answer, error)) func(*request) (Answer, error) {
	return func(r *request) (Answer, error) {
		p, err := r.do.Personas.Find(r.ctx, r.state, r.args["persona"])
		if errors.Is(err, manage.ErrNotOwn) {
			return r.say(notOwn)
		}
		if err != nil {
			return Answer{}, err
		}
		return run(r, p)
	}
}

func importPersona(r *request) (Answer, error) {
	file, err := r.download("file", persona.MaxCardFile)
	if err != nil {
		return r.sayFault(err)
	}
	imported, err := r.do.Personas.Import(r.ctx, r.state, file)
	more := r.noteIfNSFW(imported.NSFW)
	if imported.Replaced {
		more += replacedOld.In(r.Lang)
	}
	if imported.LeftOut != nil {
		more += leftOut.In(r.Lang)
	}
	for _, left := range imported.LeftOut {
		more += "\n- " + persona.OneLine(left.Text.In(r.Lang, left.Args...))
	}
	return r.saySaved(imported.Name, more, err)
}

func exportPersona(r *request, p manage.ServerPersona) (Answer, error) {
	name, data, err := r.do.Personas.Export(r.ctx, r.state, p)
	return Answer{Text: cardReady.In(r.Lang, p.Name), File: &Download{Name: name, Data: data}}, err
}

func deletePersona(r *request, p manage.ServerPersona) (Answer, error) {
	if !r.isConfirmed() {
		r.args["persona"] = p.ID
		return r.confirm(confirmDelete.In(r.Lang, p.Name))
	}
	return Answer{Text: personaGone.In(r.Lang, p.Name)}, r.do.Personas.Delete(r.ctx, r.state, p.ID)
}

// applyPersonaOptions sets a persona's avatar, skills and NSFW mark, which a form cannot take.
func (r *request) applyPersonaOptions(p manage.ServerPersona) (Answer, error) {
	var avatar []byte
	if _, given := r.args["avatar"]; given {
		var err error
		if avatar, err = r.download("avatar", persona.MaxPicture); err != nil {
			return r.sayFault(err)
		}
		if err := p.SetFace(avatar); err != nil {
			return r.sayFault(err)
		}
	}
	if list, given := r.args["skills"]; given {
		isSeparator := func(r rune) bool { return strings.ContainsRune(",、， 　", r) }
		if err := p.SetSkills(strings.FieldsFunc(list, isSeparator)); err != nil {
			return r.sayFault(err)
		}
	}
	if nsfw := r.flag("nsfw"); nsfw != nil {
		p.NSFW = *nsfw
	}
	return r.savePersona(p, avatar)
}
