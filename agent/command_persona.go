package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/internal/spelling"
	"omen/store"
)

// This file has /persona, by which a server keeps characters of its own.

const (
	maxOwnPersonas = 250
	// maxOwnText bounds what one server's personas hold in RAM.
	maxOwnText = 32 << 20
	// ownIDLength lets an id fit in a Discord component's.
	ownIDLength = 32
)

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
				Options: []Option{ownOption, avatarOption, skillsOption}, run: withOwn(editPersona),
			},
			{
				Name: "import", About: i18n.Text{EN: "Add a character card", JA: "キャラクターカードを読み込みます"},
				Options: []Option{{Name: "file", Kind: File, Required: true, About: i18n.Text{EN: "A card as PNG, JSON or CHARX", JA: "PNG、JSON、CHARX のカード"}}}, run: importPersona,
			},
			{Name: "export", About: i18n.Text{EN: "Download a character as a card", JA: "キャラクターをカードとして書き出します"}, Options: []Option{ownOption}, run: withOwn(exportPersona)},
			{Name: "delete", About: i18n.Text{EN: "Delete a character", JA: "キャラクターを削除します"}, Options: []Option{ownOption}, run: withOwn(deletePersona)},
		},
	}
)

var (
	notOwn        = i18n.Text{EN: "This server has no such character of its own. /persona create or /persona import adds one.", JA: "このサーバーには、そのキャラクターがいません。/persona create か /persona import で追加できます。"}
	notSaved      = i18n.Text{EN: "Nothing was changed: %s.", JA: "何も変更していません：%s。"}
	notDownloaded = i18n.Text{EN: "the file could not be downloaded, or is larger than %d MiB", JA: "ファイルを取得できないか、%d MiB を超えています"}
	notAPicture   = i18n.Text{EN: "the avatar must be a PNG, JPEG, WebP or GIF picture", JA: "アイコンは PNG、JPEG、WebP、GIF の画像にしてください"}
	castFull      = i18n.Text{EN: "a server may have %d characters, with %d MiB of text in all", JA: "1サーバーのキャラクターは%d人、設定は合計 %d MiB までです"}
	nameTaken     = i18n.Text{EN: "this server already has a character of that name", JA: "同じ名前のキャラクターが、このサーバーにもういます"}
	unknownSkill  = i18n.Text{EN: "%s is not a built-in skill. They are: %s", JA: "%s は組み込みスキルではありません。使えるのは %s です"}
	personaSaved  = i18n.Text{EN: "✅ **%s** is saved. `/mode %s` has them speak.", JA: "✅ **%s** を保存しました。`/mode %s` で話せます。"}
	addMore       = i18n.Text{EN: "\n`/persona edit` also takes an avatar and skills.", JA: "\n`/persona edit` で、アイコンとスキルも設定できます。"}
	replacedOld   = i18n.Text{EN: "\nIt replaces the character of the same name.", JA: "\n同じ名前のキャラクターを置き換えました。"}
	nameRefused   = i18n.Text{EN: "\n⚠️ Discord refuses that name for a webhook, so they post under the bot's name and face.", JA: "\n⚠️ この名前は Discord のウェブフックで使えないため、ボットの名前とアイコンで投稿します。"}
	leftOut       = i18n.Text{EN: "\nLeft out:", JA: "\n取り込まなかったもの："}
	cardReady     = i18n.Text{EN: "Here is **%s** as a card.", JA: "**%s** のカードです。"}
	confirmDelete = i18n.Text{EN: "Delete **%s**? This cannot be undone, so export a card first if you may want one.", JA: "**%s** を削除しますか？元には戻せません。必要なら先にカードを書き出してください。"}
	personaGone   = i18n.Text{EN: "🧹 **%s** is deleted. Channels where they spoke go back to the default.", JA: "🧹 **%s** を削除しました。話していたチャンネルは、既定のキャラクターに戻ります。"}
)

// refusal answers a Fault in the caller's language, and passes on any other error.
func (r *request) refusal(err error) (Answer, error) {
	if f, ok := errors.AsType[persona.Fault](err); ok {
		return r.say(notSaved, f.Text.In(r.Lang, f.Args...))
	}
	return Answer{}, err
}

func fault(text i18n.Text, args ...any) error { return persona.Fault{Text: text, Args: args} }

// own is one of a server's personas, as it is stored.
type own struct {
	id string
	persona.Card
}

func withOwn(run func(*request, own) (Answer, error)) func(*request) (Answer, error) {
	return func(r *request) (Answer, error) {
		ids, cards, err := r.cardsOf(r.ctx, r.Server)
		if p := r.personas.Find(r.args["persona"]); p != nil && slices.Contains(ids, p.ID) {
			return run(r, own{p.ID, cards[slices.Index(ids, p.ID)]})
		}
		return Answer{Text: notOwn.In(r.Lang)}, err
	}
}

// idFor returns the id of the server's own persona of that name, or else a free one.
func (r *request) idFor(name string) (id string, taken bool) {
	if i := slices.IndexFunc(r.personas.Personas, func(p *persona.Persona) bool { return p.Own && strings.EqualFold(p.Name.EN, name) }); i >= 0 {
		return r.personas.Personas[i].ID, true
	}
	base := persona.IDFor(name, ownIDLength)
	if strings.ContainsFunc(base, func(r rune) bool { return r > 'z' }) {
		base = persona.Digest([]byte(name))
	}
	id = base
	for n := 2; r.personas.ByID(id) != nil; n++ {
		id = fmt.Sprint(base, "_", n)
	}
	return id, false
}

func (r *request) saveOwn(p own, avatar []byte) (Answer, error) {
	if err := p.Check(); err != nil {
		return r.refusal(err)
	}
	if id, taken := r.idFor(p.Name); taken && id != p.id {
		return r.refusal(fault(nameTaken))
	}
	card, errCard := json.Marshal(p.Card)
	others, err := r.store.Personas(r.ctx, r.Server)
	size := len(card)
	for _, other := range others {
		if other.ID != p.id {
			size += len(other.Card)
		}
	}
	if err = cmp.Or(errCard, err); err == nil && size <= maxOwnText {
		err = r.store.SavePersona(r.ctx, r.Server, store.Persona{ID: p.id, Card: card}, avatar, maxOwnPersonas)
	}
	if size > maxOwnText || errors.Is(err, store.ErrFull) {
		return r.refusal(fault(castFull, maxOwnPersonas, maxOwnText>>20))
	}
	answer, _ := r.say(personaSaved, p.Name, p.Name)
	if persona.NameRefused(p.Name) {
		answer.Text += nameRefused.In(r.Lang)
	}
	answer.saved = true
	return answer, err
}

func (r *request) download(option string, limit int) ([]byte, error) {
	if file, ok := r.Files[r.args[option]]; ok {
		if data, err := file.download(r.ctx, limit); err == nil {
			return data, nil
		}
	}
	return nil, fault(notDownloaded, limit>>20)
}

func importPersona(r *request) (Answer, error) {
	file, err := r.download("file", persona.MaxCardFile)
	if err != nil {
		return r.refusal(err)
	}
	imported, err := persona.ReadCard(file, skill.Names())
	if err != nil {
		return r.refusal(err)
	}
	id, replaces := r.idFor(imported.Name)
	answer, err := r.saveOwn(own{id, imported.Card}, imported.Avatar)
	if answer.saved && replaces {
		answer.Text += replacedOld.In(r.Lang)
	}
	if answer.saved && imported.LeftOut != nil {
		answer.Text += leftOut.In(r.Lang)
		for _, left := range imported.LeftOut {
			answer.Text += "\n- " + persona.OneLine(left.Text.In(r.Lang, left.Args...))
		}
	}
	return answer, err
}

func exportPersona(r *request, p own) (_ Answer, err error) {
	var avatar []byte
	if p.Face != "" {
		if avatar, err = r.store.Avatar(r.ctx, r.Server, p.id); err != nil {
			return Answer{}, err
		}
	}
	data, extension, err := p.Export(avatar)
	return Answer{Text: cardReady.In(r.Lang, p.Name), File: &Download{Name: p.id + "." + extension, Data: data}}, err
}

func deletePersona(r *request, p own) (Answer, error) {
	switch r.args["confirm"] {
	case "no":
		return r.say(cancelled)
	case "":
		r.args["persona"] = p.id
		return r.confirm(confirmDelete.In(r.Lang, p.Name), Args{"persona": p.id, "confirm": "no"})
	}
	return Answer{Text: personaGone.In(r.Lang, p.Name)}, r.store.SavePersona(r.ctx, r.Server, store.Persona{ID: p.id}, nil, 0)
}

// equip sets a persona's avatar and skills, which a form cannot take.
func (r *request) equip(p own) (_ Answer, err error) {
	var avatar []byte
	if _, given := r.args["avatar"]; given {
		if avatar, err = r.download("avatar", persona.MaxPicture); err != nil {
			return r.refusal(err)
		} else if !persona.IsPicture(avatar) {
			return r.refusal(fault(notAPicture))
		}
		p.Face = persona.Digest(avatar)
	}
	if list, given := r.args["skills"]; given {
		p.Skills = nil
		for _, word := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",、， 　", r) }) {
			if name := spelling.Closest(word, skill.Names()); name == "" && word != "none" {
				return r.refusal(fault(unknownSkill, clip.To(word, 40), strings.Join(skill.Names(), ", ")))
			} else if name != "" && !slices.Contains(p.Skills, name) {
				p.Skills = append(p.Skills, name)
			}
		}
	}
	return r.saveOwn(p, avatar)
}
