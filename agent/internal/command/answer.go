package command

import (
	"omen/agent/internal/chat"
)

// Answer is what a command says back.
type Answer struct {
	// Text is empty if a button on a post has worked, as the post shows that.
	Text string
	// Public marks news for the whole channel. The rest is for the caller alone.
	Public  bool
	Buttons []Button
	Picker  *Picker
	Card    *Card
	File    *Download
	// Form, if set, comes in place of all the rest.
	Form *Form
}

// Download is a file for the caller.
type Download struct {
	Name string
	Data []byte
}

// Card sets facts out under a heading.
type Card struct {
	Title, Text string
	Fields      []Field
	Picture     chat.Picture
}

// Field is one fact of a card. Short fields may stand side by side.
type Field struct {
	Name, Text string
	Short      bool
}

// Form asks for texts, and runs the same command again with them beside Args.
type Form struct {
	// Title, if set, stands above the form in place of the command's name.
	Title  string
	Args   Args
	Inputs []Input
}

// Input is one text of a form.
type Input struct {
	Option, Label, Text string
	Limit               int
	Optional            bool
}

// Button runs the same command again with other arguments.
type Button struct {
	Label string
	Args  Args
	// Danger marks a button that confirms what cannot be undone.
	Danger bool
}

// Picker runs the same command again with one argument chosen from a list.
type Picker struct {
	Prompt  string
	Args    Args
	Option  string
	Choices []Choice
}
