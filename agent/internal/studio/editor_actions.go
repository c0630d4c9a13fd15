package studio

import (
	"errors"
	"net/url"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	drafting "omen/agent/internal/draft"
	"omen/agent/internal/manage"
	"omen/agent/internal/sheet"
	"omen/agent/internal/yamltext"
	"omen/agent/persona"
	"omen/internal/i18n"
)

// nameSuffix follows an item's path in the name of the input for its Name.
const nameSuffix = ":name"

// change takes what has been typed into the draft, and then does what the pressed button says.
func (e editor) change(v *visit) error {
	return e.drafts.edit(v.PathValue("key"), func(d *draft) error {
		d.take(v.PostForm)
		here := v.URL.RequestURI()
		action, path, _ := strings.Cut(v.PostFormValue("do"), " ")
		switch entry := d.sheet.At(path); {
		case action != "discard" && d.lacksItemOf(v.PostForm):
			return refuse("An item on this page is no longer in the draft, as after a restart. Copy what you typed in it, and reload.",
				"再起動などのため、このページの項目の一部が下書きに残っていません。入力した内容をコピーしてから、再読み込みしてください。")
		case action == "add" && entry != nil && entry.HasItems():
			d.added = entry.AddItem().Path
			_, address := locate(d, d.added)
			return v.goTo(address)
		case action == "remove":
			d.sheet.Remove(path)
		case action == "discard":
			d.isClosed = true
			if d.isNew {
				return v.goTo("/characters")
			}
		case action == "overwrite":
			inFile, err := e.drafts.file.Sheet(d.key)
			if err != nil {
				return err
			}
			d.base = inFile.Version()
			return e.save(v, d)
		case action == "save":
			return e.save(v, d)
		}
		return v.goTo(here)
	})
}

// take copies a form's values into the draft. A form has only the fields of one tab,
// and the script sends only those that have been edited.
func (d *draft) take(form url.Values) {
	// A page from before a change on disk must not pass for an edit of the new version.
	if form.Has("base") && !d.isNew {
		d.base = form.Get("base")
	}
	if form.Has(idPath) {
		d.typedID = strings.TrimSpace(form.Get(idPath))
	}
	for entry := range d.sheet.All() {
		if form.Has(entry.Path + nameSuffix) {
			entry.Name = persona.OneLine(form.Get(entry.Path + nameSuffix))
		}
		values, isSent := form[entry.Path]
		switch {
		case !isSent || entry.Item != nil || entry.Children != nil:
		case entry.Kind == sheet.Checks:
			entry.Set(strings.Join(inEarlierOrder(values, entry.Lines()), "\n"))
		default: // A checkbox follows a hidden input of the same name, which stands for "off".
			entry.Set(values[len(values)-1])
		}
	}
}

// lacksItemOf reports whether a form has text for an item that the draft does not have.
func (d *draft) lacksItemOf(form url.Values) bool {
	for name, values := range form {
		field, _, _ := strings.Cut(name, ".")
		isGone := d.sheet.At(field) != nil && d.sheet.At(strings.TrimSuffix(name, nameSuffix)) == nil
		if isGone && strings.Join(values, "") != "" {
			return true
		}
	}
	return false
}

// inEarlierOrder keeps the order of the words that were there before, and puts new words last.
func inEarlierOrder(words, earlier []string) []string {
	kept := slices.DeleteFunc(slices.Clone(earlier), func(word string) bool { return !slices.Contains(words, word) })
	return append(kept, slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(earlier, word) })...)
}

func (e editor) save(v *visit, d *draft) error {
	d.hasTriedSaving = true
	checked, p, err := d.check(e.personas)
	if err != nil {
		return err
	}
	if p == nil {
		_, address := locate(d, checked.Faults[0].Path)
		return v.goTo(address)
	}
	change := manage.PersonaChange{ID: p.ID, Sheet: d.sheet, Base: d.base}
	if picture := d.unsavedFace(); picture != nil {
		change.Pictures = map[string][]byte{d.facePath: picture}
	}
	err = e.drafts.file.Save(change)
	if errors.Is(err, manage.ErrChangedOnDisk) { // The page says so, and offers the choices.
		return v.goTo(v.URL.EscapedPath() + "#notices")
	}
	if err != nil {
		return refusalToSave(err)
	}
	d.isClosed = true
	saved := url.URL{Path: "/characters/" + p.ID + "/" + v.PathValue("tab"), RawQuery: v.URL.RawQuery}
	return v.report(saved.String(), "Saved. The bot uses it from its next reply.", "保存しました。次の返事から反映されます。")
}

func refusalToSave(err error) error {
	switch {
	case errors.Is(err, manage.ErrWouldHarm):
		return refuse("Nothing was saved: other characters share this part through a YAML anchor. Change it in the file.",
			"保存していません。この部分は YAML のアンカーでほかのキャラクターと共有されています。ファイルを直接編集してください。")
	case errors.Is(err, manage.ErrInBraces):
		return refuse("Nothing was saved: the file has its characters in braces, as JSON does. Write it as indented YAML, or change it by hand.",
			"保存していません。キャラクターが JSON のように波かっこで書かれています。インデント形式の YAML に直すか、ファイルを直接編集してください。")
	case errors.Is(err, manage.ErrLayout):
		return refuse("Nothing was saved: the Studio cannot safely rewrite this part as the file has it laid out. Change it in the file.",
			"保存していません。この部分は、スタジオでは安全に書き換えられない書き方になっています。ファイルを直接編集してください。")
	case errors.Is(err, manage.ErrReadOnly):
		return refuse("Nothing was saved: the personas file is read-only.", "保存していません。キャラクターのファイルが読み取り専用になっています。")
	case errors.Is(err, manage.ErrDefault):
		return refuse("This is the default character. Name another as default: in the file first.",
			"「最初の話し相手」のキャラクターは削除できません。先にファイルの default: に別のキャラクターを指定してください。")
	case errors.Is(err, manage.ErrFileTooLarge):
		return refuse("Nothing was saved: the file would be larger than %d MiB.", "保存していません。ファイルが %d MiB を超えてしまいます。", persona.MaxFile>>20)
	case errors.Is(err, manage.ErrChangedOnDisk):
		return refuse("The character has been changed in the file. Reload this page first.", "このキャラクターは、ファイル側で変更されています。先にページを再読み込みしてください。")
	}
	return refuse("Nothing was saved: %v", "保存できませんでした：%v", err)
}

func (e editor) delete(v *visit) error {
	return e.drafts.edit(v.PathValue("key"), func(d *draft) error {
		if err := e.drafts.file.Save(manage.PersonaChange{ID: d.key, Sheet: sheet.Read(nil), Base: v.PostFormValue("base")}); err != nil {
			return refusalToSave(err)
		}
		d.isClosed = true
		return v.report("/characters", "The character is deleted.", "キャラクターを削除しました。")
	})
}

func (e editor) uploadFace(v *visit) error {
	picture, err := v.upload(persona.MaxPicture)
	if err != nil {
		return err
	}
	if !persona.IsPicture(picture) {
		return refuse("That is not a PNG, JPEG, WebP or GIF picture.", "PNG、JPEG、WebP、GIF の画像を選んでください。")
	}
	return e.drafts.edit(v.PathValue("key"), func(d *draft) error {
		d.setFace(picture)
		return v.goTo(pathOf("characters", d.key, sheet.Parts[0].Key))
	})
}

// draftLife holds no lock while the model writes.
func (e editor) draftLife(v *visit) error {
	key := v.PathValue("key")
	casting, _, err := e.valid(key, v.lang)
	if err != nil {
		return err
	}
	p := casting.Persona
	lang := chat.LanguageOf(p.Prompt.In(v.lang), v.lang, i18n.English)
	drafted, err := drafting.Life(v.Context(), e.models.Speaking(casting.File.Current(), p), lang, p)
	if err != nil {
		return err
	}
	life, err := yamltext.Parse(drafted.YAML)
	if err != nil {
		return err
	}
	return e.drafts.edit(key, func(d *draft) error {
		present := d.sheet.At("life")
		if !present.IsEmpty() {
			return refuse("The character has a life by now, so the model's draft was not used.", "すでに暮らしが入力されているため、モデルの下書きは使いませんでした。")
		}
		present.Replace(life)
		return v.goTo(pathOf("characters", key, lifeTab))
	})
}
