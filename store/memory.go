package store

import "time"

// Origin says where words came from that a reply, summary or fact repeats, so
// that erasing them there erases it too.
type Origin struct {
	Channel string `json:"channel"`
	// First and Last are the stored messages that the words came from, if any.
	First int64 `json:"first,omitempty"`
	Last  int64 `json:"last,omitempty"`
	// Person and ID stand for words that are in no stored message: an overheard
	// or quoted one, or a fact that the person wrote.
	Person string `json:"person,omitempty"`
	ID     string `json:"id,omitempty"`
	// Terms are the words repeated, by which a further repetition is known.
	Terms []string `json:"terms,omitempty"`
}

// Summary stands for the messages from First to Last.
type Summary struct {
	First  int64     `json:"first"`
	Last   int64     `json:"last"`
	Time   time.Time `json:"time"` // of the last message
	Text   string    `json:"text"`
	People []string  `json:"people,omitempty"` // ids of the members who spoke
	// Personas are those who spoke. Only a story's summary has them.
	Personas []string `json:"personas,omitempty"`
	Echoes   []Origin `json:"echoes,omitempty"`
	// Revised is the channel's Revision from which the summary has had this text. The store sets it.
	Revised int64 `json:"revised,omitempty"`
}

// Fact is one thing known about a person, a persona or the room.
type Fact struct {
	ID int64 `json:"id"`
	// About is a person's id, a PersonaEntity or RoomEntity.
	About   string    `json:"about"`
	Name    string    `json:"name"`
	Text    string    `json:"text"`
	Time    time.Time `json:"time"`
	Expires time.Time `json:"expires,omitzero"`

	// First and Last are the messages that it came from.
	First  int64    `json:"first,omitempty"`
	Last   int64    `json:"last,omitempty"`
	People []string `json:"people,omitempty"`
	Echoes []Origin `json:"echoes,omitempty"`
	// Pinned marks one that a person wrote, who is then its only People. No
	// model replaces it.
	Pinned bool `json:"pinned,omitempty"`
}

// RoomEntity is the About of a fact about the channel or server as a group. The fact's
// Name and its only People are those of the member who said it.
const RoomEntity = "room:"

// PersonaEntity keeps a persona's id apart from people's.
func PersonaEntity(id string) string { return "persona:" + id }

// Entity returns the author's id, or the PersonaEntity for a reply.
func (m Message) Entity() string {
	if m.IsReply() {
		return PersonaEntity(m.Persona)
	}
	return m.Author
}

// FactChanges removes facts by id, and adds others, which get new ids.
type FactChanges struct {
	Drop []int64
	Add  []Fact
}

// Correction is a person's change to what is remembered.
type Correction struct {
	Facts FactChanges
	// Summaries replace those with the same Last. One with no text is removed.
	Summaries []Summary
	// Corrected are the Seqs of the messages to mark as Corrected.
	Corrected []int64
	// Withheld are the Seqs of the messages to mark as Withheld.
	Withheld []int64
}

// Embedding is the meaning of one message, by one model.
type Embedding struct {
	Seq    int64  `json:"seq"`
	Model  string `json:"model"`
	Vector []byte `json:"vector"`
}

// JobKind says what a job does.
type JobKind string

// The kinds of job.
const (
	// SummaryJob writes the summary and the facts of some messages.
	SummaryJob JobKind = ""
	// AdviceJob has a persona's last replies reviewed.
	AdviceJob JobKind = "advice"
	// LifeJob has the model choose what a persona does next.
	LifeJob JobKind = "life"
	// OpeningJob lets a persona speak first, if the moment is right.
	OpeningJob JobKind = "opening"
	// ReminderJob delivers a Reminder.
	ReminderJob JobKind = "reminder"
	// ResearchJob finds what a Reminder is to bring.
	ResearchJob JobKind = "research"
)

// Job is work that is to be done later. It holds no one's words.
type Job struct {
	Place
	// First and Last are the messages that a summary is to cover.
	First    int64     `json:"first"`
	Last     int64     `json:"last"`
	Due      time.Time `json:"due,omitzero"`
	Attempts int       `json:"attempts,omitempty"`

	Kind JobKind `json:"kind,omitempty"`
	// Persona is the id of the persona who is advised, or whose life goes on.
	Persona string `json:"persona,omitempty"`
	// Lang and Talked are the language and the time of the last talk with a living persona.
	Lang   string    `json:"lang,omitempty"`
	Talked time.Time `json:"talked,omitzero"`
	// Reminder is the id of the reminder that is delivered or researched.
	Reminder string `json:"reminder,omitempty"`
}

// Subject names what a job works on. Jobs with the same subject must not run at once.
func (j Job) Subject() string {
	switch j.Kind {
	case SummaryJob:
		return j.Channel
	case LifeJob: // A life belongs to the whole server.
		return string(j.Kind) + " " + j.ServerKey() + " " + j.Persona
	case ReminderJob, ResearchJob:
		return string(j.Kind) + " " + j.Channel + " " + j.Reminder
	}
	return string(j.Kind) + " " + j.Channel
}
