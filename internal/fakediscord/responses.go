package fakediscord

import (
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"omen/internal/wait"
)

// This file serves the bot's responses to interactions.

// responseTypes lists how each kind of interaction may be answered.
var responseTypes = map[int][]int{
	commandInteraction:      {messageResponse, deferredMessageResponse, modalResponse},
	componentInteraction:    {messageResponse, deferredMessageResponse, deferredUpdateResponse, updateResponse, modalResponse},
	autocompleteInteraction: {choicesResponse},
	modalInteraction:        {messageResponse, deferredMessageResponse, deferredUpdateResponse, updateResponse},
}

func (in *interaction) allows(responseType int) bool {
	updatesMessage := responseType == updateResponse || responseType == deferredUpdateResponse
	if updatesMessage && !in.fromMessage {
		return false
	}
	return slices.Contains(responseTypes[in.kind], responseType)
}

// uploadTime is how long files would take over a slow line, of one megabit a second.
func uploadTime(files map[string][]byte) (total time.Duration) {
	for _, data := range files {
		total += time.Duration(len(data)) * 8 * time.Microsecond
	}
	return total
}

// callback takes the first response to an interaction.
func (s *Server) callback(x exchange) (any, *refusal) {
	in := s.interactions[x.PathValue("token")]
	if in == nil || time.Since(in.began)+uploadTime(x.files) > 3*time.Second {
		return nil, &refusal{status: http.StatusNotFound, Code: 10062, Message: "Unknown interaction"}
	}
	if in.answered {
		return nil, &refusal{status: http.StatusBadRequest, Code: 40060, Message: "Interaction has already been acknowledged."}
	}
	var body struct {
		Type int
		Data json.RawMessage
	}
	if err := json.Unmarshal(x.body, &body); err != nil || !in.allows(body.Type) {
		return nil, malformed("interaction type %d cannot have response type %d", in.kind, body.Type)
	}
	in.answered = true
	if body.Type == deferredMessageResponse || body.Type == deferredUpdateResponse {
		var deferral struct{ Flags int }
		json.Unmarshal(body.Data, &deferral) // A deferral need not have data.
		in.flags = deferral.Flags
		wait.Wake(s.deferred)
		return nil, nil
	}
	return nil, s.respond(in, body.Type, body.Data, x.files)
}

// Deferred returns a channel that receives a signal when the bot defers its answer
// to an interaction.
func (s *Server) Deferred() <-chan struct{} { return s.deferred }

// respond checks an interaction's final response, and stores it for the test.
func (s *Server) respond(in *interaction, kind int, data []byte, files map[string][]byte) *refusal {
	if in.post != "" && (kind == updateResponse || kind == deferredMessageResponse) {
		s.t.Errorf("the bot put its answer to a button in the place of a post: %s", data)
	}
	response := &Response{Type: kind, Files: files, fromMessage: in.fromMessage}
	if err := json.Unmarshal(data, response); err != nil {
		return malformed("%v", err)
	}
	if kind != choicesResponse && kind != modalResponse {
		if _, refused := s.readMessage(data); refused != nil {
			return refused
		}
	}
	if refused := checkResponse(*response); refused != nil {
		return refused
	}
	response.Flags |= in.flags
	in.response = response
	return nil
}

func (s *Server) editResponse(x exchange) (any, *refusal) {
	in := s.interactions[x.PathValue("token")]
	if in == nil || !in.answered {
		return nil, unknownWebhook
	}
	return Object{"id": s.newID()}, s.respond(in, deferredMessageResponse, x.body, x.files)
}

func (s *Server) followUp(x exchange) (any, *refusal) {
	in := s.interactions[x.PathValue("token")]
	if in == nil || !in.answered {
		return nil, unknownWebhook
	}
	body, refused := s.readMessage(x.body)
	if refused != nil {
		return nil, refused
	}
	if body.Flags&ephemeralFlag != 0 {
		return Object{"id": s.newID()}, s.respond(in, messageResponse, x.body, x.files)
	}
	m := s.newPost(in.channel, body, nil)
	m["webhook_id"] = BotID
	return s.publish(m), nil
}
