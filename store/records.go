package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Place identifies a channel, thread or DM.
type Place struct {
	Channel string `json:"channel"`
	Server  string `json:"server,omitempty"` // empty in a DM
	Parent  string `json:"parent,omitempty"` // set in a thread
	// Private marks a thread that only its members can see.
	Private bool `json:"private,omitempty"`
}

// ServerKey is the server's id. Each DM counts as a server of its own.
func (p Place) ServerKey() string { return cmp.Or(p.Server, "dm:"+p.Channel) }

// IsDM reports whether a ServerKey is that of a DM.
func IsDM(serverKey string) bool { return strings.HasPrefix(serverKey, "dm:") }

// Story is the Style of a channel for role-play.
const Story = "story"

// Settings are what members chose for a channel. Zero values mean the default.
type Settings struct {
	Persona string `json:"persona,omitempty"`
	Reply   string `json:"reply,omitempty"`
	Memory  string `json:"memory,omitempty"`
	Lock    bool   `json:"lock,omitempty"`
	Style   string `json:"style,omitempty"`
	Proxies bool   `json:"proxies,omitempty"`
	// Model names the provider for personas that have no model of their own.
	Model string `json:"model,omitempty"`
	// Voice says when replies are read aloud.
	Voice string `json:"voice,omitempty"`
	// SpeakFirst is not handed down to threads.
	SpeakFirst bool `json:"speak_first,omitempty"`
	// Unlocked keeps the channel open where the server's default is to lock.
	Unlocked bool `json:"unlocked,omitempty"`
}

// Session is a channel's state. Callers change its Settings, SceneCast, Openings, ReplySet,
// Missed, Pending, Turn, Lang and Active, and clear Buttons; the store keeps the rest.
type Session struct {
	Place
	Settings
	// SceneCast has the ids of the personas who share a story channel.
	SceneCast []string `json:"scene_cast,omitempty"`
	// Openings are the last times at which a persona set out to speak first.
	Openings []time.Time `json:"openings,omitempty"`
	// ReplySet is when Reply last changed. A message from before that is not answered late.
	ReplySet time.Time `json:"reply_set,omitzero"`
	// Missed is the id of a deleted persona, once people here have been told that it is gone.
	Missed string `json:"missed,omitempty"`
	// Pending is the Seq from which messages await their answer, or zero.
	Pending int64 `json:"pending,omitempty"`
	// Turn names the turn that answers the Pending messages. It begins with the id of the first
	// of them, and is the same after a restart.
	Turn string `json:"turn,omitempty"`
	// Unheeded is set while a persona has spoken first and nobody has answered.
	Unheeded bool `json:"unheeded,omitempty"`
	// TakesFrom, unless it is zero, is the Seq from which a reply may have OtherTakes.
	TakesFrom int64 `json:"takes_from,omitempty"`
	// Buttons outlasts the takes, until the buttons have been taken off the post.
	Buttons ButtonPost `json:"buttons,omitzero"`

	// Epoch rises with every erasure.
	Epoch int64 `json:"epoch,omitempty"`
	// Revision rises whenever anything stored is erased or rewritten.
	Revision int64 `json:"revision,omitempty"`
	// RevisedFrom, unless it is zero, says that the latest Revision changed no summary, no
	// fact, and no message before this Seq.
	RevisedFrom int64 `json:"revised_from,omitempty"`
	// Learnt rises with every summary and fact, and gives facts their ids.
	Learnt int64 `json:"learnt,omitempty"`
	// Oldest is no later than the time of anything remembered.
	Oldest time.Time `json:"oldest,omitzero"`
	// Borrows lists the other channels whose memory has been echoed here.
	Borrows []string `json:"borrows,omitempty"`
	// Erased holds the ids of the last messages erased, so that a replayed
	// event cannot bring one back.
	Erased []string `json:"erased,omitempty"`

	// Reports has the ids of the reports that the channel keeps, oldest first.
	Reports []int64 `json:"reports,omitempty"`

	// Last is the Seq of the newest message. Numbers are never reused.
	Last int64 `json:"last,omitempty"`
	// Messages up to Folded have a summary, written or due.
	Folded int64 `json:"folded,omitempty"`
	// Messages up to Cut have left the window.
	Cut int64 `json:"cut,omitempty"`

	// Conversation is the Seq that opened the current one, or zero.
	Conversation int64     `json:"conversation,omitempty"`
	Lang         string    `json:"lang,omitempty"`
	Active       time.Time `json:"active,omitzero"`
}

// IsTalking reports whether a conversation is open that silence would end. A
// persona's opening stays in the window, however late its answer comes.
func (s Session) IsTalking() bool { return s.Conversation != 0 && !s.Unheeded && s.Style != Story }

// Server holds the defaults for a server's channels.
type Server struct {
	Persona  string `json:"persona,omitempty"`
	Timezone string `json:"timezone,omitempty"`
	Memory   string `json:"memory,omitempty"`
	Reply    string `json:"reply,omitempty"`
	Lock     bool   `json:"lock,omitempty"`
	// ReplySet is when Reply last changed.
	ReplySet time.Time `json:"reply_set,omitzero"`
	// Lang is the language that an admin has chosen, if any.
	Lang string `json:"lang,omitempty"`
	// Left is when the bot was found to have been removed.
	Left time.Time `json:"left,omitzero"`
	// Blocked lists the members whom the bot ignores.
	Blocked []string `json:"blocked,omitempty"`
	// Cast is a version number, which changes whenever the server's own personas do.
	Cast int64 `json:"cast,omitempty"`
	// Lore is a version number, which rises whenever the server's Lorebooks change.
	Lore int64 `json:"lore,omitempty"`
}

// Persona is a character that belongs to one server.
type Persona struct {
	ID   string
	Card json.RawMessage
}

// Usage is what was spent in a day.
type Usage struct {
	Day    string `json:"day"` // as 2006-01-02
	Tokens int64  `json:"tokens"`
	// Estimated is how many of the tokens no server reported.
	Estimated int64 `json:"estimated,omitempty"`
	// Cost is in the provider's own unit, where it reports one.
	Cost float64 `json:"cost,omitempty"`
}

// Message is a member's message or a persona's reply.
type Message struct {
	Seq          int64     `json:"seq"`
	Conversation int64     `json:"conversation"`
	Time         time.Time `json:"time"`
	Speaker      string    `json:"speaker"`
	// Text is the whole of a member's message, or what a reply says after its
	// last step.
	Text string `json:"text,omitempty"`

	// ID and Author are set on a reply only if it comes from a chat log. Author then imported it.
	ID     string `json:"id,omitempty"`
	Author string `json:"author,omitempty"`
	Quotes string `json:"quotes,omitempty"` // id of the message replied to
	// Files has the text of its attachments.
	Files string `json:"files,omitempty"`
	// FileParts says how Files is made up. A line break stands between the parts.
	FileParts []FilePart `json:"file_parts,omitempty"`
	// To is the persona for whom it was meant, if not the channel's.
	To string `json:"to,omitempty"`
	// AlsoTo has the other personas of a scene who are to answer it, in order.
	AlsoTo []string `json:"also_to,omitempty"`
	// IsCue marks a message with no words, by which a member had the story go on.
	IsCue bool `json:"cue,omitempty"`
	// IsVoice marks a message whose Text is the transcript of a voice message.
	IsVoice bool `json:"voice,omitempty"`
	// Fiction marks words said in a story or under a proxy's name.
	Fiction bool `json:"fiction,omitempty"`
	// Roll is set if the member did not write the Text, but had Omen roll dice.
	Roll *Roll `json:"roll,omitempty"`
	// Hearing is set only while a voice message is parked.
	Hearing Hearing `json:"hearing,omitempty"`
	// TranscriptPosts are the ids under which a voice message's transcript was shown.
	TranscriptPosts []string `json:"transcript_posts,omitempty"`

	Persona string   `json:"persona,omitempty"` // set on replies only
	Steps   []Step   `json:"steps,omitempty"`
	Posts   []string `json:"posts,omitempty"` // ids under which it was posted
	Via     string   `json:"via,omitempty"`   // what made the posts, if not the bot itself
	// Answers is the Seq of the first message that the reply answers, if that is known.
	Answers int64 `json:"answers,omitempty"`
	// Sources are the lines from outside the conversation that the prompt showed, and that the
	// reply or its question touches on.
	Sources []Origin `json:"sources,omitempty"`
	// Echoes are the first origins of the reply's rare words, however many replies have passed them on.
	Echoes []Origin `json:"echoes,omitempty"`
	// Turn is the Session's as the reply was written. While that turn is under way, an
	// erasure blanks the reply and does not remove it. Hear takes the name of a new turn
	// from this field of its first message.
	Turn string `json:"turn,omitempty"`
	// Unprompted marks a reply that answers no message.
	Unprompted bool `json:"unprompted,omitempty"`
	// For is the id of the member to whom an unprompted reply brings a reminder.
	For string `json:"for,omitempty"`
	// CoAuthors are the ids of the members who have edited the reply, or steered it with a hint.
	// It is forgotten as if each of them had said it.
	CoAuthors []string `json:"co_authors,omitempty"`
	// EditedBy is the name of the member who last edited the reply.
	EditedBy string `json:"edited_by,omitempty"`
	// OtherTakes are the wordings that members may choose instead. The store erases them at the
	// next message. Chosen is how many of them come before the reply's own words.
	OtherTakes []Take `json:"other_takes,omitempty"`
	Chosen     int    `json:"chosen,omitempty"`
	// Report is the id of the reply's report, which may be gone by now. The store sets it.
	Report int64 `json:"report,omitempty"`

	// Revised is the channel's Revision from which the message has had these words, if it had others before.
	Revised int64 `json:"revised,omitempty"`
	// Corrected marks a line that a person has since put right. It is neither
	// recalled nor summarised.
	Corrected bool `json:"corrected,omitempty"`
	// Withheld marks a line that the model's provider refuses, or that a chat log had hidden.
	// No request shows it.
	Withheld bool `json:"withheld,omitempty"`
}

// File tells a message's attachments apart.
type File struct {
	Name string `json:"name"`
	Size int    `json:"size,omitempty"`
}

// FilePart is the share of one attachment in a message's Files.
type FilePart struct {
	File
	Bytes int `json:"bytes"`
}

// IsSetAside reports whether the line is neither recalled nor summarised.
func (m Message) IsSetAside() bool { return m.Corrected || m.Withheld }

// IsReply reports whether a persona said it.
func (m Message) IsReply() bool { return m.Persona != "" }

// Said returns all the words of the message, those around skill calls included.
func (m Message) Said() string {
	if len(m.Steps) == 0 {
		return m.Text
	}
	var parts []string
	for _, step := range m.Steps {
		parts = append(parts, step.Text)
	}
	parts = slices.DeleteFunc(append(parts, m.Text), func(s string) bool { return s == "" })
	return strings.Join(parts, "\n")
}

// IDs returns the ids under which people saw the message.
func (m Message) IDs() []string {
	if m.ID == "" {
		return m.Posts
	}
	return []string{m.ID}
}

// Shown returns the words, followed by each skill call's note.
func (m Message) Shown() string {
	text := m.Said()
	for _, step := range m.Steps {
		for _, call := range step.Calls {
			if call.Note != "" {
				text += "\n" + call.Note
			}
		}
	}
	return strings.TrimSpace(text)
}

// Step is one round of skill calls, with the words that led up to them.
type Step struct {
	Text  string `json:"text,omitempty"`
	Calls []Call `json:"calls"`
}

// Call is one use of a skill. It is stored before it runs, so an empty Result
// means that it may have been cut short.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Result    string `json:"result,omitempty"`
	Note      string `json:"note,omitempty"` // the outcome as people saw it
	// Links are the addresses that a search found.
	Links []string `json:"links,omitempty"`
	// Extra is provider data that must accompany the call in later requests.
	Extra json.RawMessage `json:"extra,omitempty"`
	// Drawing is where the picture that the call drew is posted.
	Drawing Drawing `json:"drawing,omitzero"`
	// Erased marks a call of which only the name is left, and the post of any drawing.
	Erased bool `json:"erased,omitempty"`
}

// Blank returns the call without its arguments and its outcome.
func (c Call) Blank() Call {
	return Call{ID: c.ID, Name: c.Name, Arguments: "{}", Result: "The details of this call have been erased.", Drawing: c.Drawing, Erased: true}
}
