package studio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"omen/agent/internal/manage"
	"omen/agent/internal/sheet"
	"omen/agent/persona"
	"omen/internal/i18n"
)

const (
	// maxDrafts bounds the unsaved characters in RAM.
	maxDrafts = 50
	// maxDerivedID leaves room in an id for a suffix such as _2.
	maxDerivedID = 58
	// idPath is where a fault of a new character's id is shown.
	idPath = "id"
)

// draft is a character as the owner has edited it. Every tab of the editor works on the same draft.
type draft struct {
	// key names the draft in addresses. It is the persona's id, unless the character is new.
	key   string
	isNew bool
	// typedID may be empty, for an id that follows the name.
	typedID string
	sheet   *sheet.Entry
	// base is the version in the file that the owner began from.
	base string
	// face is an uploaded picture, which is written to facePath at saving.
	face     []byte
	facePath string
	// leftOut has what an imported card had, and Omen does not use.
	leftOut []i18n.Text
	// added is the path of the item that the next page is to open.
	added string
	// hasTriedSaving keeps a blank form from being marked as wrong until then.
	hasTriedSaving bool
	// isClosed is set once the character is saved, discarded or deleted.
	isClosed bool
}

func (d *draft) isUnsaved() bool { return d.isNew || d.sheet.Version() != d.base }

func (d *draft) name(lang string) string { return d.sheet.At("name").In(lang) }

// id returns the id under which the character is tried and saved.
func (d *draft) id(set *persona.Set) string {
	if !d.isNew {
		return d.key
	}
	return cmp.Or(d.typedID, freeID(set, persona.IDFor(cmp.Or(d.name(i18n.English), "character"), maxDerivedID)))
}

func freeID(set *persona.Set, wanted string) string {
	id := wanted
	for n := 2; set.ByID(id) != nil; n++ {
		id = fmt.Sprint(wanted, "_", n)
	}
	return id
}

// setFace names the picture by its content, so that saving replaces no other file.
func (d *draft) setFace(picture []byte) {
	d.face = picture
	d.facePath = "avatars/" + persona.IDFor(d.name(i18n.English), maxDerivedID) + "-" + persona.Digest(picture) + "." + persona.Extension(picture)
	d.sheet.At("avatar").Set(d.facePath)
}

// unsavedFace returns nil unless the draft uses an uploaded picture.
func (d *draft) unsavedFace() []byte {
	if d.sheet.At("avatar").Text != d.facePath {
		return nil
	}
	return d.face
}

var (
	badID   = i18n.Text{EN: "An id has up to 64 letters, digits, _ and -.", JA: "ID に使えるのは、64文字までの文字、数字、_、- です。"}
	takenID = i18n.Text{EN: "Another character has this id.", JA: "この ID は、ほかのキャラクターが使っています。"}
)

// check also returns the draft as a persona, or nil if it has faults.
func (d *draft) check(file *persona.File) (sheet.Checked, *persona.Persona, error) {
	set := file.Current()
	id := d.id(set)
	switch {
	case !persona.ValidID(id):
		return sheet.Checked{Faults: []sheet.Fault{{Path: idPath, Cause: badID}}}, nil, nil
	case d.isNew && set.ByID(id) != nil:
		return sheet.Checked{Faults: []sheet.Fault{{Path: idPath, Cause: takenID}}}, nil, nil
	}
	checked, err := d.sheet.Check(id, file)
	if checked.File == nil {
		return checked, nil, err
	}
	return checked, checked.File.Current().ByID(id), nil
}

// drafts keeps edits in RAM until they are saved or discarded. It is safe for concurrent use.
type drafts struct {
	file *manage.PersonaFile

	mu    sync.Mutex
	byKey map[string]*draft
	made  int
}

// read gives use a character's draft, which it must not keep.
func (ds *drafts) read(key string, use func(*draft) error) error {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	d, err := ds.open(key)
	if err != nil {
		return err
	}
	return use(d)
}

// edit is read for changes that are to last. A draft that the change closes is dropped.
func (ds *drafts) edit(key string, change func(*draft) error) error {
	return ds.read(key, func(d *draft) error {
		if err := ds.keep(d); err != nil {
			return err
		}
		err := change(d)
		d.sheet.FollowNeeds()
		if d.isClosed {
			delete(ds.byKey, key)
		}
		return err
	})
}

func (ds *drafts) open(key string) (*draft, error) {
	kept := ds.byKey[key]
	if kept != nil && kept.isUnsaved() {
		return kept, nil
	}
	inFile, err := ds.file.Sheet(key)
	switch {
	case err != nil:
		return nil, err
	case inFile.IsEmpty():
		return nil, errNotFound
	case kept != nil && kept.base == inFile.Version(): // It may have items that are yet to be filled in.
		return kept, nil
	}
	delete(ds.byKey, key)
	inFile.FollowNeeds()
	return &draft{key: key, sheet: inFile, base: inFile.Version()}, nil
}

func (ds *drafts) keep(d *draft) error {
	if ds.byKey[d.key] == d {
		return nil
	}
	if len(ds.byKey) >= maxDrafts {
		maps.DeleteFunc(ds.byKey, func(_ string, kept *draft) bool { return !kept.isUnsaved() || kept.sheet.IsEmpty() })
	}
	if len(ds.byKey) >= maxDrafts {
		return refuse("%d characters are unsaved. Save or discard some first.", "未保存のキャラクターが%d人います。先に保存するか破棄してください。", maxDrafts)
	}
	if ds.byKey == nil {
		ds.byKey = map[string]*draft{}
	}
	ds.byKey[d.key] = d
	return nil
}

// add keeps the draft of a new character, and returns its key.
func (ds *drafts) add(d *draft) (key string, err error) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	ds.made++
	d.key = fmt.Sprint("~", ds.made) // No id has that sign.
	d.isNew = true
	d.base = manage.Absent
	return d.key, ds.keep(d)
}

// eachUnsaved visits the drafts that have something to lose, in the order of their keys.
func (ds *drafts) eachUnsaved(visit func(*draft)) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	for _, key := range slices.Sorted(maps.Keys(ds.byKey)) {
		if d := ds.byKey[key]; d.sheet.Version() != d.base {
			visit(d)
		}
	}
}
