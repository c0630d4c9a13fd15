package terminal

import (
	"context"
	"path/filepath"

	"omen/agent"
)

// MayPostFiles implements agent.FilePoster.
func (*Screen) MayPostFiles() bool { return true }

// PostFile saves a character's file in the working folder, and prints its name where a reply's notes go.
func (s *Screen) PostFile(_ context.Context, file agent.FilePost) (agent.Posted, error) {
	name, err := saveAsNew(filepath.Base(file.Name), file.Data)
	if err != nil {
		return agent.Posted{}, err
	}
	s.printNote("📎 " + name)
	return agent.Posted{IDs: []string{name}}, nil
}
