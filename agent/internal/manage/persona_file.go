package manage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"go.yaml.in/yaml/v4"

	"omen/agent/internal/sheet"
	"omen/agent/internal/yamltext"
	"omen/agent/persona"
	"omen/internal/disk"
	"omen/internal/textfile"
	"omen/internal/wait"
)

// These refuse a change to the personas file.
var (
	ErrChangedOnDisk = errors.New("the persona has been changed in the file since it was read")
	ErrWouldHarm     = errors.New("the change would reach further than the persona, through an anchor")
	ErrInBraces      = errors.New("the personas are written in braces, so a change would lay all of them out afresh")
	ErrLayout        = errors.New("the persona is laid out in a way that cannot be changed line by line")
	ErrReadOnly      = errors.New("the personas file is read-only")
	ErrFileTooLarge  = errors.New("the personas file would be larger than its limit")
	ErrDefault       = errors.New("the file's default persona cannot be removed")
)

// readAheadInterval is how often ReadAhead looks for a change of the file.
const readAheadInterval = time.Second

// Absent is the Version of a persona that is not in the file.
var Absent = sheet.Read(nil).Version()

// PersonaFile reads and changes one persona of the owner's file at a time. It is safe for concurrent use.
type PersonaFile struct {
	File *persona.File

	mu sync.Mutex
	// personas is the section of that name, as parsed while the File had the Set parsedFor.
	personas  *yaml.Node
	parsedFor *persona.Set
}

// Sheet returns a persona as it is in the file. The sheet is empty if there is no such persona.
func (m *PersonaFile) Sheet(id string) (*sheet.Entry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.parseIfChanged(); err != nil {
		return nil, err
	}
	return sheet.Read(yamltext.Get(m.personas, id)), nil
}

// ReadAhead parses the file now and soon after each change, until ctx ends, so that Sheet seldom
// has to. Parsing 500 personas takes half a second.
func (m *PersonaFile) ReadAhead(ctx context.Context) {
	var seen *persona.Set
	for {
		if current := m.File.Current(); current != seen {
			seen = current
			m.mu.Lock()
			m.parseIfChanged() // Sheet meets any error again, and reports it.
			m.mu.Unlock()
		}
		if !wait.Sleep(ctx, readAheadInterval) {
			return
		}
	}
}

// parseIfChanged needs mu to be held.
func (m *PersonaFile) parseIfChanged() error {
	current := m.File.Current()
	if current == m.parsedFor {
		return nil
	}
	text, _, err := m.File.Text()
	if err != nil {
		return err
	}
	if m.personas, err = personasIn(text); err != nil {
		return err
	}
	m.parsedFor = current
	return nil
}

func personasIn(text string) (*yaml.Node, error) {
	top, err := yamltext.Parse(text)
	return yamltext.Get(top, "personas"), err
}

// PersonaChange adds, replaces or removes a persona.
type PersonaChange struct {
	ID string
	// Sheet is empty to remove the persona.
	Sheet *sheet.Entry
	// Base is the Version of the persona that the author began from.
	Base string
	// Pictures are files to write too, by their paths from the personas file.
	Pictures map[string][]byte
}

// Save changes the lines of one persona, and keeps whatever else the file has on disk now.
// It writes the file in one step, and only if the result is valid.
func (m *PersonaFile) Save(change PersonaChange) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	text, before, err := m.File.Text()
	if err != nil {
		return err
	}
	if change.Sheet.IsEmpty() && before.Default.ID == change.ID {
		return ErrDefault
	}
	// The file is replaced by a new one, which its own permissions would not prevent.
	if info, err := os.Stat(m.File.Path()); err == nil && info.Mode().Perm()&0o222 == 0 {
		return ErrReadOnly
	}
	edited, err := editedFile(text, change)
	if err != nil {
		return err
	}
	personas, err := personasIn(edited)
	if err != nil {
		return whyEditFailed(text, change.ID)
	}
	after, err := m.File.Parse(edited)
	if err != nil || !hasSameOthers(before, after, change.ID) || !readsBackAs(personas, change) {
		return whyEditFailed(text, change.ID)
	}
	if err := disk.ReplaceBeside(m.File.Path(), change.Pictures); err != nil {
		return fmt.Errorf("save the picture: %w", err)
	}
	// Checking a large file takes long enough for an editor to save it meanwhile.
	if again, _, err := m.File.Text(); err != nil || again != text {
		return ErrChangedOnDisk
	}
	if err := disk.ReplaceText(m.File.Path(), edited); err != nil {
		return err
	}
	m.keepParsed(edited, personas)
	return nil
}

// keepParsed spares the next Sheet from parsing a text that has just been saved,
// unless an editor has replaced that text already. It needs mu to be held.
func (m *PersonaFile) keepParsed(saved string, personas *yaml.Node) {
	current := m.File.Current()
	if onDisk, err := textfile.Read(m.File.Path(), persona.MaxFile); err == nil && onDisk == saved {
		m.personas = personas
		m.parsedFor = current
	}
}

func editedFile(text string, change PersonaChange) (string, error) {
	var refusal error
	edited, err := yamltext.Edit(text, func(top *yaml.Node) *yaml.Node {
		personas := yamltext.Get(top, "personas")
		old := yamltext.Get(personas, change.ID)
		switch {
		case sheet.Read(old).Version() != change.Base:
			refusal = ErrChangedOnDisk
		case !yamltext.IsBlockMapping(top) || !yamltext.IsBlockMapping(personas):
			refusal = ErrInBraces
		}
		return yamltext.With(top, "personas", yamltext.With(personas, change.ID, change.Sheet.Over(old)))
	})
	switch {
	case refusal != nil:
		return "", refusal
	case len(edited) > persona.MaxFile:
		return "", ErrFileTooLarge
	}
	return edited, err
}

// whyEditFailed tells why an edit of a persona did not come out as it was meant to.
func whyEditFailed(text, id string) error {
	personas, _ := personasIn(text) // The text has been parsed before.
	old := yamltext.Get(personas, id)
	if old != nil && slices.ContainsFunc(yamltext.WithDescendants(old), func(n *yaml.Node) bool { return n.Anchor != "" }) {
		return ErrWouldHarm
	}
	return ErrLayout
}

// hasSameOthers reports whether two sets differ in no persona but one.
func hasSameOthers(before, after *persona.Set, id string) bool {
	others := func(set *persona.Set) string {
		data, _ := json.Marshal(slices.DeleteFunc(slices.Clone(set.Personas), func(p *persona.Persona) bool { return p.ID == id }))
		return string(data)
	}
	return before.Default.ID == after.Default.ID && others(before) == others(after)
}

// readsBackAs reports whether a file's personas read back as the change meant them to.
func readsBackAs(personas *yaml.Node, change PersonaChange) bool {
	return sheet.Read(yamltext.Get(personas, change.ID)).Version() == sheet.Read(change.Sheet.Over(nil)).Version()
}
