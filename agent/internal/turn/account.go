package turn

import (
	"encoding/json"
	"slices"
	"time"

	"omen/agent/internal/report"
	"omen/agent/llm"
	"omen/store"
)

// This file gathers a speech's report, which is stored by the write that closes the speech.

// recordRequest has the speech's report describe the request that has just been built.
func (t *turn) recordRequest(room llm.Room) {
	account := &t.speech().account
	account.Parts = t.lastPrompt.Parts
	account.Lang = t.Session.Lang
	account.Route = report.Route{Reason: t.reasonToSpeak(), ToolMode: t.toolMode(room), Decisions: t.decisions}
	account.Request.Provider = t.runner.Models.ProviderName(t.Cast.Set, t.Persona, room.Route())
	account.Request.Model = room.Route().Model
	account.Request.Context = room.Context
}

func (t *turn) toolMode(room llm.Room) report.ToolMode {
	switch {
	case t.IsLean:
		return report.Routed
	case room.WritesCallsAsText():
		return report.InPrompt
	}
	return report.Native
}

// recordFirstWord records how long members waited for a speech's first word. Later calls do nothing.
func (t *turn) recordFirstWord(s *speech) {
	if request := &s.account.Request; request.FirstWord == 0 {
		request.FirstWord = max(t.runner.Now().Sub(t.waitingSince), time.Nanosecond)
		t.runner.Stats.Waits.Add(1)
		t.runner.Stats.WaitedMilliseconds.Add(request.FirstWord.Milliseconds())
	}
}

// recordUsage estimates the counts if the server gave none, or the request was stopped. room is that of the request.
func (s *speech) recordUsage(room llm.Room, reply llm.Reply) {
	request := &s.account.Request
	request.PromptTokens = reply.Usage.Prompt
	request.CompletionTokens = reply.Usage.Completion
	request.IsEstimated = reply.Usage.Prompt == 0
	if !request.IsEstimated {
		return
	}
	for _, part := range s.account.Parts {
		if part.Outcome != report.Cut {
			request.PromptTokens += part.Tokens
		}
	}
	request.CompletionTokens = room.Tokens(reply.Thought + reply.Text + s.draft)
}

// reportOf returns nil for a speech for which no model was asked, such as a greeting,
// and for one that has said and done nothing.
func (t *turn) reportOf(s *speech) (json.RawMessage, error) {
	account := s.account
	record := s.snapshot()
	if account.Parts == nil || record.Text == "" && record.Steps == nil {
		return nil, nil
	}
	account.Length = len(record.Said())
	account.Parts = report.Condense(account.Parts)
	for i := range account.Parts {
		pointer := &account.Parts[i].Source.Pointer
		if at := slices.IndexFunc(t.searched, func(s store.Session) bool { return s.Channel == pointer.Channel }); at >= 0 {
			pointer.Revision = t.searched[at].Revision
		}
	}
	return json.Marshal(account)
}
