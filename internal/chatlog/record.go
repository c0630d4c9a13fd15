package chatlog

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"omen/internal/clip"
)

// record is one line of a log. Versions of SillyTavern, and programs that export for it, give
// the fields different types, so each is decoded by itself. Swipes are not read, as mes is
// always the swipe that was chosen.
type record struct {
	Name     json.RawMessage `json:"name"`
	Text     json.RawMessage `json:"mes"`
	IsUser   json.RawMessage `json:"is_user"`
	IsSystem json.RawMessage `json:"is_system"`
	Date     json.RawMessage `json:"send_date"`
	Extra    json.RawMessage `json:"extra"`

	// These are the header's.
	UserName      json.RawMessage `json:"user_name"`
	CharacterName json.RawMessage `json:"character_name"`
	Metadata      json.RawMessage `json:"chat_metadata"`

	// Speaker belongs to Omen's own format.
	Speaker json.RawMessage `json:"speaker"`
}

const (
	// noticeName is the name under which SillyTavern shows its help and its tool calls.
	noticeName = "SillyTavern System"
	// defaultNarrator is the narrator's name until someone gives it another.
	defaultNarrator = "System"
	// narratorType is the extra.type of what /sys writes.
	narratorType = "narrator"
	// unusedName stands in the header of newer versions, in place of both names.
	unusedName = "unused"
)

func (r record) isHeader() bool {
	hasHeaderField := r.UserName != nil || r.CharacterName != nil || r.Metadata != nil
	return hasHeaderField && r.Text == nil && r.Name == nil
}

func headerName(raw json.RawMessage) string {
	name, _ := textOf(raw)
	if name == unusedName {
		return ""
	}
	return clip.To(name, MaxNameLength)
}

// message returns all of a Message but its Time and Digest. A narrator who has not been named has no Name.
func (r record) message() (Message, *Fault) {
	if r.Text == nil {
		return Message{}, fault(missingField, "mes")
	}
	var wrapped struct{ Message json.RawMessage } // Chub exports the text so.
	if err := json.Unmarshal(r.Text, &wrapped); err == nil && wrapped.Message != nil {
		r.Text = wrapped.Message
	}
	text, badText := textField("mes", r.Text, MaxTextLength)
	name, badName := textField("name", r.Name, MaxNameLength)
	isUser, badUser := flagField("is_user", r.IsUser)
	isSystem, badSystem := flagField("is_system", r.IsSystem)

	m := Message{Name: strings.Join(strings.Fields(norm.NFC.String(name)), " "), Text: text, IsHidden: isSystem}
	switch {
	case isUser:
		m.Role = User
	case r.kind() == narratorType:
		m.Role = Narrator
		if m.Name == defaultNarrator {
			m.Name = ""
		}
	}
	return m, cmp.Or(badText, badName, badUser, badSystem)
}

// kind returns extra.type, which an ordinary message lacks.
func (r record) kind() string {
	var extra struct{ Type string }
	if err := json.Unmarshal(r.Extra, &extra); err != nil {
		return ""
	}
	return extra.Type
}

// isNotice tells a comment or a notice from a hidden part of the story. All three are marked is_system.
func (r record) isNotice(m Message) bool {
	return m.Role == Character && (r.kind() != "" || m.Name == noticeName || m.Name == defaultNarrator)
}

func (r record) date() string {
	date, _ := textOf(r.Date)
	return date
}

// textOf takes a number as it is written, and null or nothing as no text.
func textOf(raw json.RawMessage) (text string, isText bool) {
	if raw == nil {
		return "", true
	}
	if raw[0] >= '0' && raw[0] <= '9' {
		return string(raw), true
	}
	err := json.Unmarshal(raw, &text)
	return strings.TrimSpace(text), err == nil
}

func textField(name string, raw json.RawMessage, maxLength int) (string, *Fault) {
	text, isText := textOf(raw)
	switch {
	case !isText:
		return "", fault(notText, name)
	case utf8.RuneCountInString(text) > maxLength:
		return "", fault(tooLong, name, maxLength)
	}
	return text, nil
}

func flagField(name string, raw json.RawMessage) (bool, *Fault) {
	switch strings.ToLower(strings.Trim(string(raw), `"`)) {
	case "true", "1":
		return true, nil
	case "false", "0", "null", "":
		return false, nil
	}
	return false, fault(notAFlag, name)
}
