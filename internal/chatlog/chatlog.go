// Package chatlog reads the chat logs that SillyTavern saves and exports.
//
// A log is JSON Lines: a header, which older group chats lack, and then a message to a line.
package chatlog

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"omen/internal/i18n"
	"omen/internal/lazyregexp"
)

// These are the limits on a log. Lengths are in characters.
const (
	MaxMessages   = 20_000
	MaxTextLength = 50_000
	MaxNameLength = 200
	MaxCharacters = 200
)

// Role says who wrote a message.
type Role int

// The roles.
const (
	Character Role = iota
	User
	Narrator
)

// Message is one message of a log, in the swipe that was chosen.
type Message struct {
	// Digest is the same for the same message in a later copy of the log, and differs within a log.
	Digest     string
	Role       Role
	Name, Text string
	// Time is zero if the log has no date for the message that can be read.
	Time time.Time
	// IsHidden marks a message that SillyTavern keeps out of its prompts.
	IsHidden bool
}

// Log is a chat, in the order of its file.
type Log struct {
	Messages []Message
	// Characters has the names of the characters who speak, in the order in which they first do.
	Characters []string
	// LeftOut counts what is no part of the story: comments, SillyTavern's notices, and messages with no text.
	LeftOut int
}

// Fault says, in either language, why a file is not a log that can be read.
type Fault struct {
	// Line is zero for a fault of the whole file.
	Line int
	text i18n.Text
	args []any
}

func fault(text i18n.Text, args ...any) *Fault { return &Fault{text: text, args: args} }

var (
	onLine       = i18n.Text{EN: "line %d: %s", JA: "%d行目：%s"}
	notALog      = i18n.Text{EN: "this is not a SillyTavern chat log; in SillyTavern, export the chat as JSONL", JA: "SillyTavern のチャットログではありません。SillyTavern でチャットを JSONL 形式でエクスポートしてください"}
	badJSON      = i18n.Text{EN: "the JSON is damaged or cut short; each line must be one whole object", JA: "JSON が壊れているか、途中で切れています。1行に1つのオブジェクトが必要です"}
	missingField = i18n.Text{EN: "%q is missing", JA: "%q がありません"}
	notText      = i18n.Text{EN: "%q must be text", JA: "%q は文字列にしてください"}
	notAFlag     = i18n.Text{EN: "%q must be true or false", JA: "%q は true か false にしてください"}
	tooLong      = i18n.Text{EN: "%q is longer than %d characters", JA: "%q が%d文字を超えています"}
	tooMany      = i18n.Text{EN: "a log may have at most %d messages", JA: "メッセージは%d件までです"}
	tooCrowded   = i18n.Text{EN: "at most %d characters may speak in a log", JA: "登場できるキャラクターは%d人までです"}
	noMessages   = i18n.Text{EN: "the log has no messages", JA: "ログにメッセージがありません"}
)

// In returns the cause in a language.
func (f *Fault) In(lang string) string {
	cause := f.text.In(lang, f.args...)
	if f.Line == 0 {
		return cause
	}
	return onLine.In(lang, f.Line, cause)
}

func (f *Fault) Error() string { return f.In(i18n.English) }

var logKey = lazyregexp.New(`"(?:mes|is_user|user_name|chat_metadata)"\s*:`)

// IsLog reports whether a text begins as a log does, even a damaged one. A line of Omen's
// own format, which has a speaker, never does.
func IsLog(text string) bool {
	const headLength = 4096
	text = strings.TrimSpace(text)
	first, _, _ := strings.Cut(text, "\n")
	var r record
	if err := json.Unmarshal([]byte(strings.TrimSpace(first)), &r); err != nil {
		head := text[:min(len(text), headLength)]
		return logKey.MatchString(head) && !strings.Contains(head, `"speaker"`)
	}
	return r.Speaker == nil && (r.Text != nil || r.isHeader())
}

// Read reads a whole log, or returns a *Fault for its first bad line. Dates that name no
// time zone are taken to be in zone.
func Read(text string, zone *time.Location) (Log, error) {
	if !IsLog(text) {
		return Log{}, fault(notALog)
	}
	r := reader{zone: zone, repeats: map[string]int{}}
	for line := range strings.Lines(text) {
		r.line++
		if failed := r.readLine(strings.TrimSpace(line)); failed != nil {
			failed.Line = r.line
			return Log{}, failed
		}
	}
	if r.log.Messages == nil {
		return Log{}, fault(noMessages)
	}
	if failed := r.fillGreeting(); failed != nil {
		failed.Line = r.greetingLine
		return Log{}, failed
	}
	return r.log, nil
}

// reader builds a Log line by line.
type reader struct {
	zone *time.Location
	log  Log
	// userName and characterName are the header's, and then those of the latest messages.
	userName, characterName string
	// repeats counts the messages that have the same date, name and text.
	repeats map[string]int
	// records counts all lines that are not blank.
	records int
	// line is the number of the line that is being read.
	line int
	// greetingLine is the line of the first message.
	greetingLine int
	// greetingUser and greetingCharacter stand for the macros in that message.
	greetingUser, greetingCharacter string
}

func (r *reader) readLine(line string) *Fault {
	if line == "" {
		return nil
	}
	r.records++
	var rec record
	if err := json.Unmarshal([]byte(line), &rec); err != nil {
		return fault(badJSON)
	}
	if r.records > MaxMessages+1 {
		return fault(tooMany, MaxMessages)
	}
	if rec.isHeader() {
		r.userName = headerName(rec.UserName)
		r.characterName = headerName(rec.CharacterName)
		return nil
	}
	m, failed := rec.message()
	if failed != nil {
		return failed
	}
	if m.Text == "" || m.IsHidden && rec.isNotice(m) {
		r.log.LeftOut++
		return nil
	}
	m.Time = readDate(rec.date(), r.zone)
	m.Digest = r.digestOf(m, rec.date())
	return r.add(m)
}

func (r *reader) add(m Message) *Fault {
	switch m.Role {
	case User:
		m.Name = cmp.Or(m.Name, r.userName)
		r.userName = m.Name
	case Character:
		m.Name = cmp.Or(m.Name, r.characterName)
		r.characterName = m.Name
		if !slices.Contains(r.log.Characters, m.Name) {
			r.log.Characters = append(r.log.Characters, m.Name)
		}
	}
	if r.log.Messages == nil {
		r.greetingLine = r.line
		r.greetingCharacter = r.characterName
	}
	// The header of a newer log names no user, so the name may come only with the user's first line.
	r.greetingUser = cmp.Or(r.greetingUser, r.userName)
	switch {
	case m.Name == "" && m.Role != Narrator:
		return fault(missingField, "name")
	case len(r.log.Characters) > MaxCharacters:
		return fault(tooCrowded, MaxCharacters)
	case len(r.log.Messages) == MaxMessages:
		return fault(tooMany, MaxMessages)
	}
	r.log.Messages = append(r.log.Messages, m)
	return nil
}

var nameMacro = lazyregexp.New(`(?i)\{\{(?:user|char)\}\}`)

// fillGreeting puts in the names that the first message may have been saved without. Later
// messages are saved with their names in them.
func (r *reader) fillGreeting() *Fault {
	greeting := &r.log.Messages[0]
	greeting.Text = nameMacro.ReplaceAllStringFunc(greeting.Text, func(macro string) string {
		if strings.EqualFold(macro, "{{user}}") {
			return cmp.Or(r.greetingUser, macro)
		}
		return cmp.Or(r.greetingCharacter, macro)
	})
	if utf8.RuneCountInString(greeting.Text) > MaxTextLength {
		return fault(tooLong, "mes", MaxTextLength)
	}
	return nil
}

// digestOf tells a message with no date from its like in other logs by what comes before it.
func (r *reader) digestOf(m Message, date string) string {
	if date == "" && r.log.Messages != nil {
		date = r.log.Messages[len(r.log.Messages)-1].Digest
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", date, m.Name, m.Text))
	content := fmt.Sprintf("%.16x", sum)
	r.repeats[content]++
	return fmt.Sprint(content, "-", r.repeats[content])
}
