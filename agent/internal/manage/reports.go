package manage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"omen/agent/internal/chat"
	"omen/agent/internal/report"
	"omen/agent/internal/storage"
	"omen/internal/clip"
	"omen/internal/i18n"
	"omen/store"
)

const (
	// MaxRecent is the most replies that Recent lists.
	MaxRecent = 500
	// startLength is how many characters of a reply a list shows.
	startLength = 120
)

// These refuse an explanation.
var (
	ErrNoReport = errors.New("there is no such reply, or it has no report")
	ErrPrivate  = errors.New("the reply is in a DM")
)

// These are the caveats of an Explanation.
var (
	wasEdited = i18n.Text{
		EN: "A member has since edited the reply. This report is of the words that the model wrote.",
		JA: "この返事は、あとでメンバーが編集しました。このレポートは、モデルが書いた元の文面についてのものです。",
	}
	wasLengthened = i18n.Text{
		EN: "The reply has since been continued. This report is of its first part.",
		JA: "この返事には、あとで続きが書き足されました。このレポートは、最初の部分についてのものです。",
	}
)

// Reports explains recent replies. Each channel keeps store.MaxReports reports.
type Reports struct {
	Store  storage.Store
	States *chat.States
}

// RecentReply is a reply that Explain can explain.
type RecentReply struct {
	Time    time.Time
	Server  string
	Channel string
	Seq     int64
	// Persona is the id of the speaker, and Speaker is its name.
	Persona string
	Speaker string
	// Start has the first words, on one line.
	Start string
}

// Explanation is a report with the texts that its records have now.
type Explanation struct {
	RecentReply
	// Text has all the words of the reply.
	Text string
	// Caveat is set if the reply's words are no longer just those that the report is about.
	Caveat i18n.Text
	Route  report.Route
	// Request has a Provider and a Model only for the owner.
	Request report.Request
	Calls   []ExplainedCall
	// Parts are in the order of report.Kinds, and within a kind those that were cut come last.
	Parts []ExplainedPart
}

// ExplainedCall is one use of a skill.
type ExplainedCall struct {
	Name string
	// Note is the outcome as people saw it.
	Note string
	// Arguments and Result are only for the owner.
	Arguments string
	Result    string
	IsErased  bool
}

// ExplainedPart is a part of the prompt. It has no Text if it is erased or hidden, if it stands for
// several things, or if its text was never stored.
type ExplainedPart struct {
	Kind    report.Kind
	Outcome report.Outcome
	Cause   report.Cause
	// Tokens is an estimate of what the part took, or would have taken if it was cut.
	Tokens int
	// Count is how many messages, tools or entries the part stands for, and is at least one.
	Count int
	// IsErased marks a part whose record has been erased or replaced.
	IsErased bool
	// IsHidden marks a part whose record the viewer may not read.
	IsHidden bool
	Excerpt
}

// Excerpt is what a record says.
type Excerpt struct {
	// Title is who said a line, whom a fact is about, a player's name, or the name of a piece of lore.
	Title string
	// Text is the whole of the record's, even if the prompt had less.
	Text string
	// Keys are those of a lore entry.
	Keys []string
	// Time is zero for lore and for the persona's texts.
	Time time.Time
	// OtherChannel is set if the record belongs to another channel than the reply.
	OtherChannel string
}

// Recent lists the newest replies that have a report, the newest first, in one server or with ""
// in all. It lists at most MaxRecent, and none from a DM.
func (m Reports) Recent(ctx context.Context, server string, limit int) ([]RecentReply, error) {
	found, err := m.Store.RecentlyReported(ctx, server, min(limit, MaxRecent))
	if err != nil {
		return nil, fmt.Errorf("list the reports: %w", err)
	}
	recent := make([]RecentReply, len(found))
	for i, reported := range found {
		recent[i] = recentReplyOf(reported)
	}
	return recent, nil
}

func recentReplyOf(r store.Reported) RecentReply {
	return RecentReply{
		Time: r.Reply.Time, Server: r.Place.Server, Channel: r.Place.Channel, Seq: r.Reply.Seq,
		Persona: r.Reply.Persona, Speaker: r.Reply.Speaker,
		Start: clip.To(strings.Join(strings.Fields(r.Reply.Shown()), " "), startLength),
	}
}

// Explain returns what a viewer may see of a reply's report. It refuses the owner a DM with ErrPrivate.
// A member must be one who can read the channel.
func (m Reports) Explain(ctx context.Context, channel string, seq int64, viewer Viewer) (Explanation, error) {
	found, stored, err := m.Store.Report(ctx, channel, seq)
	switch {
	case err != nil:
		return Explanation{}, fmt.Errorf("read the report: %w", err)
	case viewer.IsOwner && found.Place.Channel != "" && found.Place.Server == "":
		return Explanation{}, ErrPrivate
	case stored == nil:
		return Explanation{}, ErrNoReport
	}
	var account report.Report
	if err := json.Unmarshal(stored, &account); err != nil {
		return Explanation{}, fmt.Errorf("read the report: %w", err)
	}
	parts, err := m.explainParts(ctx, found, account, viewer)
	if err != nil {
		return Explanation{}, fmt.Errorf("read the records of a report: %w", err)
	}
	if !viewer.IsOwner {
		account.Request.Provider = ""
		account.Request.Model = ""
	}
	return Explanation{
		RecentReply: recentReplyOf(found),
		Text:        found.Reply.Said(),
		Caveat:      caveatOf(found.Reply, account),
		Route:       account.Route,
		Request:     account.Request,
		Calls:       explainCalls(found.Reply, viewer),
		Parts:       parts,
	}, nil
}

func caveatOf(reply store.Message, account report.Report) i18n.Text {
	switch {
	case reply.EditedBy != "":
		return wasEdited
	case len(reply.Said()) != account.Length:
		return wasLengthened
	}
	return i18n.Text{}
}

func explainCalls(reply store.Message, viewer Viewer) (calls []ExplainedCall) {
	for _, call := range chat.CallsIn(reply.Steps) {
		explained := ExplainedCall{Name: call.Name, Note: call.Note, IsErased: call.Erased}
		if viewer.IsOwner && !call.Erased {
			explained.Arguments = call.Arguments
			explained.Result = call.Result
		}
		calls = append(calls, explained)
	}
	return calls
}
