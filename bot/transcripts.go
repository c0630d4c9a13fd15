package bot

import (
	"context"
	"errors"
	"strings"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/internal/markdown"
)

// This file has members' voice messages, and the posts that show what was heard.

// transcriptMark begins the post of a transcript.
const transcriptMark = "🎙️ "

var _ agent.VoiceAudience = audience{}

// isVoiceMessage reports false for an audio file that was only attached or forwarded.
func (m message) isVoiceMessage() bool {
	return m.Flags&discordgo.MessageFlagsIsVoiceMessage != 0 && len(m.Attachments) == 1 && m.Content == ""
}

// ShowTranscript posts a voice message's words as a reply to it, under the bot's own name.
func (a audience) ShowTranscript(ctx context.Context, m agent.Message) (ids []string, _ error) {
	a.asReply = true
	post := agent.Post{Answers: m, Key: "transcript " + m.ID, Record: func(posted agent.Posted) { ids = posted.IDs }}
	err := a.Open(ctx, post).Close(transcriptMark+markdown.Escape(m.Text), nil)
	return ids, err
}

// FindClip asks Discord for the message again, as its clip's address is not stored.
func (a audience) FindClip(ctx context.Context, id string) (agent.Attachment, error) {
	m, err := a.bot.fetchMessage(ctx, a.place.Channel, id)
	if err != nil {
		return agent.Attachment{}, err
	}
	if len(m.Attachments) == 0 {
		return agent.Attachment{}, errors.New("the message has no clip")
	}
	return m.Attachments[0].forAgent(), nil
}

// transcribedIn returns the id of the voice message whose transcript a post shows, or "". A reply to
// the post quotes that message, so that the words stay their speaker's and are forgotten as such.
func (b *bot) transcribedIn(post message) string {
	if !b.isOwnPost(post) || !strings.HasPrefix(post.Content, transcriptMark) {
		return ""
	}
	return post.Reference.Message
}
