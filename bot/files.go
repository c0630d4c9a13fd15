package bot

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
)

// This file posts a character's files: its pictures, and its replies as audio.

const (
	permissionSendVoiceMessages permissionSet = 1 << 46
	// maxDescription is Discord's limit on alternative text, in characters.
	maxDescription = 1024
)

// fileBody is a message with one file.
type fileBody struct {
	messageBody
	Flags discordgo.MessageFlags `json:"flags,omitempty"`
	Files []upload               `json:"attachments"`
}

// MayPostFiles implements agent.FilePoster. A webhook needs no permission, so the bot has to
// keep to its own.
func (a audience) MayPostFiles() bool {
	return !a.IsSilenced() && a.isPermitted(discordgo.PermissionAttachFiles)
}

func (a audience) isPermitted(permission permissionSet) bool {
	return a.bot.directory.ownPermissions(a.webhookChannel()).has(permission)
}

// PostFile implements agent.FilePoster. A voice message that Discord refuses is posted as a plain
// file, and a file that the webhook cannot post goes under the bot's own name.
func (a audience) PostFile(ctx context.Context, file agent.FilePost) (agent.Posted, error) {
	if err := a.bot.awaitShard(ctx, a.place.ServerKey()); err != nil {
		return agent.Posted{}, err
	}
	if !a.MayPostFiles() {
		return agent.Posted{}, agent.ErrMayNotPostFiles
	}
	if len(file.Data) > agent.MaxFileSize {
		return agent.Posted{}, agent.ErrFileTooLarge
	}
	if !a.isPermitted(permissionSendVoiceMessages) {
		file.Voice = nil
	}
	post := agent.Post{Speaker: file.Speaker}
	if file.Key != "" {
		post.Key = "file " + file.Key // The nonce must differ from that of the reply's words.
	}
	p := a.newPosts(ctx, post)
	p.choosePoster()
	for {
		id, err := p.createWithFile(file)
		switch {
		case err == nil:
			return agent.Posted{IDs: []string{id}, Via: p.hook.ID}, nil
		case file.Voice != nil && (httpStatus(err) == http.StatusBadRequest || httpStatus(err) == http.StatusForbidden):
			file.Voice = nil
		case p.needsAnotherPoster(err, false):
			p.changePoster(err)
		default:
			return agent.Posted{}, fmt.Errorf("post a file: %w", err)
		}
	}
}

// createWithFile returns the id of the new post.
func (p *posts) createWithFile(file agent.FilePost) (string, error) {
	body := p.newFileBody(file)
	id, err := p.send(body, body.Files)
	if p.mayHavePosted(err) {
		if found := p.findUnconfirmedFile(file); found.ID != "" {
			return found.ID, nil
		}
	}
	if err == nil && id == "" {
		err = errNoPostID
	}
	return id, err
}

func (p *posts) newFileBody(file agent.FilePost) fileBody {
	attached := upload{
		ID:          "0",
		Name:        file.Name,
		Description: shorten(file.Description, maxDescription),
		data:        file.Data,
		mediaType:   file.Type,
	}
	if file.Voice == nil {
		heading := strings.TrimSpace(p.withHeading(" "))
		return fileBody{messageBody: p.newPostBody(heading), Files: []upload{attached}}
	}
	attached.Seconds = file.Voice.Duration.Seconds()
	attached.Waveform = file.Voice.Levels
	// A voice message may have no text, not even the speaker's name.
	return fileBody{messageBody: p.newPostBody(""), Flags: discordgo.MessageFlagsIsVoiceMessage, Files: []upload{attached}}
}
