package chat

import (
	"context"

	"omen/agent/internal/diag"
	"omen/agent/persona"
	"omen/store"
)

// Faces finds personas' pictures.
type Faces struct {
	Store store.Store
	Log   *diag.Log
}

// Speaker returns the persona who speaks, as people see it.
func (f Faces) Speaker(s State) Speaker {
	return Speaker{
		ID:      s.Persona.ID,
		Name:    s.Persona.Name.In(s.Session.Lang),
		Face:    persona.Stamp(s.Persona.Avatar),
		Avatar:  func(ctx context.Context) Picture { return f.Picture(ctx, s, s.Persona.Avatar) },
		InScene: s.HasScene(),
	}
}

// Picture returns one of the speaker's pictures, or an empty Picture if it cannot be read.
func (f Faces) Picture(ctx context.Context, s State, name string) Picture {
	var data []byte
	var err error
	switch {
	case name == "" || persona.IsAddress(name):
		return Picture{Address: name}
	case s.Persona.Own:
		data, err = f.Store.Avatar(ctx, s.Session.ServerKey(), s.Persona.ID)
	default:
		data, err = persona.ReadPicture(name)
	}
	if err != nil {
		f.Log.WarnOnce(name, "a picture could not be read", "persona", s.Persona.ID, "error", err)
		return Picture{}
	}
	return Picture{Data: data}
}
