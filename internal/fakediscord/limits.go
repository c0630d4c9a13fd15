package fakediscord

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// This file has the limits that Discord puts on what a bot sends.

func within(text string, least, most int) bool {
	n := utf8.RuneCountInString(text)
	return n >= least && n <= most
}

type messageBody struct {
	Content      string
	Embeds       []Embed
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

func (s *Server) readMessage(data []byte) (body messageBody, _ *refusal) {
	switch err := json.Unmarshal(data, &body); {
	case err != nil:
		return body, malformed("%v", err)
	case strings.TrimSpace(body.Content) == "" && body.Embeds == nil:
		s.t.Error("the bot sent an empty message")
		return body, &refusal{status: http.StatusBadRequest, Code: 50006, Message: "Cannot send an empty message"}
	case !within(body.Content, 0, 2000) || !within(body.Nonce, 0, 25):
		return body, malformed("the content or nonce is too long")
	}
	if m := body.Mentions; m == nil || m.RepliedUser || len(m.Parse)+len(m.Users)+len(m.Roles) > 0 {
		s.t.Errorf("the bot sent a message that can ping: %s", data)
	}
	return body, nil
}

func checkResponse(r Response) *refusal {
	if r.Type == 8 && r.Choices == nil || len(r.Choices) > 25 || len(r.Components) > 5 {
		return malformed("choices are required, and limited to 25; rows are limited to 5")
	}
	if r.Type == 9 && (!within(r.Title, 1, 45) || !within(r.CustomID, 1, 100) || len(r.Components) == 0) {
		return malformed("bad modal %+v", r)
	}
	for _, c := range r.Choices {
		if !within(c.Name, 1, 100) || !within(c.Value, 0, 100) {
			return malformed("bad choice %+v", c)
		}
	}
	for _, e := range r.Embeds {
		name, attached := strings.CutPrefix(e.Thumbnail.URL, "attachment://")
		all, fits := e.Title+e.Description, within(e.Title, 0, 256) && within(e.Description, 0, 4096) && len(e.Fields) <= 25
		for _, f := range e.Fields {
			all, fits = all+f.Name+f.Value, fits && within(f.Name, 1, 256) && within(f.Value, 1, 1024)
		}
		if !fits || !within(all, 1, 6000) || attached && r.Files[name] == nil {
			return malformed("bad embed %+v", e)
		}
	}
	ids := map[string]bool{}
	for _, row := range r.Components {
		if row.Type != 1 || len(row.Components) == 0 || len(row.Components) > 5 {
			return malformed("bad row %+v", row)
		}
		for _, c := range row.Components {
			button, menu, input := c.Type == 2, c.Type == 3, c.Type == 4
			if ids[c.CustomID] || !within(c.CustomID, 1, 100) || button && !within(c.Label, 1, 80) || input && (!within(c.Label, 1, 45) || !within(c.Value, 0, 4000)) ||
				menu && (len(c.Options) == 0 || len(c.Options) > 25 || len(row.Components) > 1 || !within(c.Placeholder, 0, 150)) {
				return malformed("bad component %+v", c)
			}
			ids[c.CustomID] = true
			for _, o := range c.Options {
				if !within(o.Label, 1, 100) || !within(o.Value, 1, 100) || !within(o.Description, 0, 100) {
					return malformed("bad option %+v", o)
				}
			}
		}
	}
	return nil
}

// slashCommand is a slash command or one of its options.
type slashCommand struct {
	Type         int
	Name         string
	Description  string
	Localized    map[string]string `json:"description_localizations"`
	Autocomplete bool
	Choices      []struct{ Name string }
	Options      []slashCommand
}

var commandName = regexp.MustCompile(`^[-_\p{Ll}\p{Lo}\pN]{1,32}$`)

func checkCommands(commands []slashCommand) *refusal {
	for _, c := range commands {
		descriptions := append(slices.Collect(maps.Values(c.Localized)), c.Description)
		if !commandName.MatchString(c.Name) || len(c.Choices) > 25 || len(c.Options) > 25 || c.Autocomplete && len(c.Choices) > 0 ||
			slices.ContainsFunc(descriptions, func(d string) bool { return !within(d, 1, 100) }) {
			return malformed("bad command or option %+v", c)
		}
		if refused := checkCommands(c.Options); refused != nil {
			return refused
		}
	}
	return nil
}
