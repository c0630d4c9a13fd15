package persona

import (
	"errors"
	"io/fs"
	"slices"

	"omen/internal/textfile"
)

// This file has what an editor of the personas file needs.

// Path returns where the file is, or where it is awaited.
func (f *File) Path() string { return f.path }

// Text returns the file as it is on disk now, or the built-in personas if there is no file.
// Its error names any fault in the text.
func (f *File) Text() (string, *Set, error) {
	text, err := textfile.Read(f.path, MaxFile)
	if errors.Is(err, fs.ErrNotExist) && f.builtIn != "" {
		text = f.builtIn
	} else if err != nil {
		return "", nil, err
	}
	set, text, err := parseOrUnpaste(f.path, text, f.env)
	return text, set, err
}

// Parse reads a text as if it were the file's.
func (f *File) Parse(text string) (*Set, error) { return Parse(f.path, text, f.env) }

// Trying returns a File that never changes: the present one, with the personas of a text added
// or replaced. The text is what would stand under personas:. The Warnings are those of the text.
func (f *File) Trying(text string) (*File, error) {
	set := *f.Current()
	set.Personas = slices.Clone(set.Personas)
	set.Warnings = nil
	set.MinorFaults = nil
	p := &parser{document: document{filename: f.path}, env: f.env, set: &set}
	p.env.Skills = f.SkillNames()
	for key, n := range p.entries(p.load(text)) {
		tried := p.persona(key, n)
		if at := slices.Index(set.IDs(), tried.ID); at >= 0 {
			set.Personas[at] = tried
		} else {
			set.Personas = append(set.Personas, tried)
		}
	}
	set.Default = set.ByID(set.Default.ID)
	// With no path, Current finds nothing to read again.
	return &File{env: f.env, log: f.log, set: &set}, p.err()
}

// SkillNames lists the skills that a persona of the file may have.
func (f *File) SkillNames() []string {
	set := f.Current()
	names := slices.Clone(f.env.Skills)
	for name := range set.Skills {
		names = append(names, name)
	}
	for name := range set.MCP {
		names = append(names, MCPPrefix+name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
