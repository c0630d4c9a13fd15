package fakediscord

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"
)

// This file has the limits that Discord puts on what a bot sends.

// lengthIn reports whether a text has from least to most characters.
func lengthIn(text string, least, most int) bool {
	n := utf8.RuneCountInString(text)
	return n >= least && n <= most
}

type messageBody struct {
	Content string
	Embeds  []Embed
	Flags   int
	// Attachments describes the uploads, and file is the upload of a new post.
	Attachments []attachmentBody
	file        *File
	// Components is nil if an edit leaves them as they are.
	Components   []Component
	Username     string
	AvatarURL    string `json:"avatar_url"`
	Nonce        string
	EnforceNonce bool `json:"enforce_nonce"`
	Mentions     *struct {
		Parse, Users, Roles []string
		RepliedUser         bool `json:"replied_user"`
	} `json:"allowed_mentions"`
	Reference *struct {
		ID        string `json:"message_id"`
		MustExist *bool  `json:"fail_if_not_exists"`
	} `json:"message_reference"`
}

func (b messageBody) canPing() bool {
	m := b.Mentions
	return m == nil || m.RepliedUser || len(m.Parse)+len(m.Users)+len(m.Roles) > 0
}

// readMessage decodes and checks a message. It fails the test if the message is
// empty or can ping anyone.
func (s *Server) readMessage(data []byte) (messageBody, *refusal) {
	return s.readPost(data, false)
}

// readPost is readMessage, but lets a new post be a reminder that pings its asker.
func (s *Server) readPost(data []byte, isNew bool) (messageBody, *refusal) {
	var body messageBody
	if err := json.Unmarshal(data, &body); err != nil {
		return body, malformed("%v", err)
	}
	switch {
	case strings.TrimSpace(body.Content) == "" && body.Embeds == nil && len(body.Attachments) == 0:
		s.t.Error("the bot sent an empty message")
		return body, &refusal{status: http.StatusBadRequest, Code: 50006, Message: "Cannot send an empty message"}
	case !lengthIn(body.Content, 0, 2000) || !lengthIn(body.Nonce, 0, 25):
		return body, malformed("the content or nonce is too long")
	}
	if len(body.Components) > 5 {
		return body, malformed("rows are limited to 5")
	}
	if refused := checkRows(body.Components); refused != nil {
		return body, refused
	}
	if body.canPing() && !(isNew && s.pingsItsAsker(body)) {
		s.t.Errorf("the bot sent a message that can ping: %s", data)
	}
	return body, nil
}

func checkResponse(r Response) *refusal {
	lacksChoices := r.Type == choicesResponse && r.Choices == nil
	if lacksChoices || len(r.Choices) > 25 || len(r.Components) > 5 {
		return malformed("choices are required, and limited to 25; rows are limited to 5")
	}
	if r.Type == modalResponse && !validModal(r) {
		return malformed("bad modal %+v", r)
	}
	for _, c := range r.Choices {
		if !lengthIn(c.Name, 1, 100) || !lengthIn(c.Value, 0, 100) {
			return malformed("bad choice %+v", c)
		}
	}
	for _, e := range r.Embeds {
		if !validEmbed(e, r.Files) {
			return malformed("bad embed %+v", e)
		}
	}
	return checkRows(r.Components)
}

func validModal(r Response) bool {
	return lengthIn(r.Title, 1, 45) && lengthIn(r.CustomID, 1, 100) && len(r.Components) > 0
}

func validEmbed(e Embed, files map[string][]byte) bool {
	if !lengthIn(e.Title, 0, 256) || !lengthIn(e.Description, 0, 4096) || len(e.Fields) > 25 {
		return false
	}
	if name, attached := strings.CutPrefix(e.Thumbnail.URL, "attachment://"); attached && files[name] == nil {
		return false
	}
	allText := e.Title + e.Description
	for _, f := range e.Fields {
		if !lengthIn(f.Name, 1, 256) || !lengthIn(f.Value, 1, 1024) {
			return false
		}
		allText += f.Name + f.Value
	}
	return lengthIn(allText, 1, 6000)
}

func checkRows(rows []Component) *refusal {
	usedIDs := map[string]bool{}
	for _, row := range rows {
		if row.Type != rowComponent || len(row.Components) == 0 || len(row.Components) > 5 {
			return malformed("bad row %+v", row)
		}
		for _, c := range row.Components {
			if usedIDs[c.CustomID] || !validComponent(c, row) {
				return malformed("bad component %+v", c)
			}
			usedIDs[c.CustomID] = true
			for _, o := range c.Options {
				if !lengthIn(o.Label, 1, 100) || !lengthIn(o.Value, 1, 100) || !lengthIn(o.Description, 0, 100) {
					return malformed("bad option %+v", o)
				}
			}
		}
	}
	return nil
}

func validComponent(c, row Component) bool {
	if !lengthIn(c.CustomID, 1, 100) {
		return false
	}
	switch c.Type {
	case buttonComponent:
		return lengthIn(c.Label, 1, 80)
	case inputComponent:
		return lengthIn(c.Label, 1, 45) && lengthIn(c.Value, 0, 4000)
	case menuComponent:
		aloneInRow := len(row.Components) == 1
		return aloneInRow && len(c.Options) >= 1 && len(c.Options) <= 25 && lengthIn(c.Placeholder, 0, 150)
	}
	return true
}

// slashCommand is a slash command or one of its options.
type slashCommand struct {
	Type          int
	Name          string
	Description   string
	Localized     map[string]string `json:"description_localizations"`
	LocalizedName map[string]string `json:"name_localizations"`
	Autocomplete  bool
	Choices       []struct{ Name string }
	Options       []slashCommand

	IntegrationTypes []int `json:"integration_types"`
}

var commandName = regexp.MustCompile(`^[-_\p{Ll}\p{Lo}\pN]{1,32}$`)

func validCommand(c slashCommand) bool {
	for _, translation := range c.Localized {
		if !lengthIn(translation, 1, 100) {
			return false
		}
	}
	if c.Autocomplete && len(c.Choices) > 0 {
		return false
	}
	listsFit := len(c.Choices) <= 25 && len(c.Options) <= 25
	return listsFit && commandName.MatchString(c.Name) && lengthIn(c.Description, 1, 100)
}

func checkCommands(commands []slashCommand) *refusal {
	for _, c := range commands {
		if !validCommand(c) {
			return malformed("bad command or option %+v", c)
		}
		if refused := checkCommands(c.Options); refused != nil {
			return refused
		}
	}
	return nil
}
