package sheet

import (
	"errors"

	"omen/agent/internal/yamltext"
	"omen/agent/persona"
	"omen/internal/fault"
	"omen/internal/i18n"
)

// Fault is something wrong with a sheet.
type Fault struct {
	// Path is that of the entry at fault, or empty for the persona as a whole.
	Path  string
	Cause i18n.Text
}

// Checked is what the persona parser makes of a sheet.
type Checked struct {
	Faults []Fault
	// Warnings do not keep the sheet from being saved.
	Warnings []Fault
	// File is the personas file as it would be with the sheet saved. It is nil if there are Faults.
	File *persona.File
}

// These are the Causes for a required field that is empty, and for the name of a Map's item.
var (
	Missing   = i18n.Text{EN: "This is needed.", JA: "この欄は必須です。"}
	Unnamed   = i18n.Text{EN: "Fill in this item's first field.", JA: "この項目の最初の欄を入力してください。"}
	NameTaken = i18n.Text{EN: "An earlier item has the same in its first field.", JA: "最初の欄が、前にある項目と重複しています。"}
)

// Check tries a sheet as the persona with an id, and changes no file.
func (e *Entry) Check(id string, file *persona.File) (Checked, error) {
	if faults := e.faultsOfForm(); faults != nil {
		return Checked{Faults: faults}, nil
	}
	text, entryAt, err := e.asText(id)
	if err != nil {
		return Checked{}, err
	}
	place := func(faults fault.List) (placed []Fault) {
		for _, f := range faults {
			placed = append(placed, Fault{Path: entryAt(f.Line).Path, Cause: f.Cause})
		}
		return placed
	}
	tried, err := file.Trying(text)
	if faults, isFaults := errors.AsType[fault.List](err); isFaults {
		return Checked{Faults: place(faults)}, nil
	}
	return Checked{Warnings: place(tried.Current().MinorFaults), File: tried}, err
}

// faultsOfForm finds what the parser would tell of only in terms of YAML, such as by a line's number.
func (e *Entry) faultsOfForm() (faults []Fault) {
	names := map[string]bool{}
	for _, child := range e.Children {
		switch {
		case child.IsEmpty() && child.Required:
			faults = append(faults, Fault{Path: child.Path, Cause: Missing})
		case child.IsEmpty(): // It is never written.
		case e.Kind == Map && child.Name == "":
			faults = append(faults, Fault{Path: child.Path, Cause: Unnamed})
		case e.Kind == Map && names[child.Name]:
			faults = append(faults, Fault{Path: child.Path, Cause: NameTaken})
		default:
			faults = append(faults, child.faultsOfForm()...)
		}
		names[child.Name] = true
	}
	return faults
}

// asText writes the sheet afresh, a value to a line. entryAt tells which entry a line belongs to.
func (e *Entry) asText(id string) (text string, entryAt func(line int) *Entry, err error) {
	entryOf := writer{}
	written := yamltext.With(nil, id, entryOf.write(e, nil))
	text, err = yamltext.Encode(written)
	if err != nil {
		return "", nil, err
	}
	// Only nodes that have been parsed know their lines. They come in the same order.
	parsed, err := yamltext.Parse(text)
	if err != nil {
		return "", nil, err
	}
	nodes := yamltext.WithDescendants(written)
	byLine := map[int]*Entry{}
	for i, n := range yamltext.WithDescendants(parsed) {
		if entry := entryOf[nodes[i]]; entry != nil {
			byLine[n.Line] = entry
		}
	}
	return text, func(line int) *Entry {
		for ; line > 0; line-- {
			if byLine[line] != nil {
				return byLine[line]
			}
		}
		return e
	}, nil
}
