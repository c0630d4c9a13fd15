package fakediscord

import (
	"bytes"
	"net/http"
	"strings"
)

// This file has the files and voice messages that the bot posts.

const (
	isVoiceMessage = 1 << 13
	maxUpload      = 10 << 20
)

// File is the file of one of the bot's posts.
type File struct {
	Name, Type, Description string
	Data                    []byte
	// IsVoice marks a voice message, which has Seconds and a Waveform.
	IsVoice  bool
	Seconds  float64
	Waveform []byte
}

// attachmentBody describes an uploaded file in a message's JSON.
type attachmentBody struct {
	ID, Filename, Description string
	Seconds                   float64 `json:"duration_secs"`
	Waveform                  []byte
}

func badRequest(code int, message string) *refusal {
	return &refusal{status: http.StatusBadRequest, Code: code, Message: message}
}

// readFile returns the file of a new post, or nil if it has none.
func (s *Server) readFile(x exchange, body messageBody) (*File, *refusal) {
	isVoice := body.Flags&isVoiceMessage != 0
	if len(body.Attachments) == 0 && len(x.files) == 0 && !isVoice {
		return nil, nil
	}
	if len(body.Attachments) != 1 || len(x.files) != 1 {
		return nil, malformed("a post must describe and upload one file")
	}
	a := body.Attachments[0]
	file := &File{
		Name: a.Filename, Type: x.fileTypes[a.Filename], Description: a.Description, Data: x.files[a.Filename],
		IsVoice: isVoice, Seconds: a.Seconds, Waveform: a.Waveform,
	}
	channel := x.PathValue("channel")
	isByWebhook := x.PathValue("hook") != ""
	switch {
	case a.ID != "0" || len(file.Data) == 0 || !lengthIn(a.Description, 0, 1024):
		return nil, malformed("bad attachment %q", a.Filename)
	case len(file.Data) > maxUpload:
		return nil, &refusal{status: http.StatusRequestEntityTooLarge, Code: 40005, Message: "Request entity too large"}
	case !isByWebhook && !s.may(channel, AttachFiles):
		return nil, missingPermissions
	case !isVoice:
		return file, nil
	case s.faults.NoVoiceMessages || !isByWebhook && !s.may(channel, SendVoiceMessages):
		return nil, badRequest(50173, "You cannot send voice messages in this channel")
	case body.Content != "" || body.Embeds != nil || body.Components != nil:
		return nil, malformed("voice messages do not support additional content")
	case !strings.HasPrefix(file.Type, "audio/") || !bytes.HasPrefix(file.Data, []byte("OggS")):
		return nil, malformed("voice messages must have a single audio attachment, in Ogg")
	case a.Seconds <= 0 || len(a.Waveform) == 0 || len(a.Waveform) > 256:
		return nil, malformed("voice messages must have supporting metadata")
	}
	return file, nil
}

// attachTo adds the file, if there is one, to a post and its message.
func (f *File) attachTo(post *Post, m Object) {
	if f == nil {
		return
	}
	post.File = f
	m["attachments"] = []Object{{"id": post.ID, "filename": f.Name, "size": len(f.Data), "content_type": f.Type}}
	if f.IsVoice {
		m["flags"] = isVoiceMessage
	}
}
