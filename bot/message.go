package bot

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
)

type user struct {
	ID         string
	Username   string
	GlobalName string `json:"global_name"`
	Bot        bool
	System     bool
	Member     *member // on a mention
}

type member struct {
	Nick        string
	Roles       []string
	User        *user // on an interaction
	Permissions permissionSet
	TimeoutEnds string `json:"communication_disabled_until"`
}

// displayName returns the name that Discord shows for the user. m may be nil.
func (u user) displayName(m *member) string {
	nickname := ""
	if membership := cmp.Or(m, u.Member); membership != nil {
		nickname = membership.Nick
	}
	return cmp.Or(nickname, u.GlobalName, u.Username)
}

type message struct {
	ID          string
	Type        discordgo.MessageType
	Channel     string `json:"channel_id"`
	Guild       string `json:"guild_id"`
	Webhook     string `json:"webhook_id"`
	Application string `json:"application_id"`
	Sent        string `json:"timestamp"`
	Edited      string `json:"edited_timestamp"`
	Author      user
	Member      *member

	Content      string
	Mentions     []user
	MentionRoles []string `json:"mention_roles"`
	Attachments  []attachment
	Stickers     []struct{ Name string } `json:"sticker_items"`
	Embeds       []embed
	Components   []layout
	Poll         poll
	Flags        discordgo.MessageFlags
	// preview is set if the message has just arrived, and Discord may yet add embeds.
	preview *preview

	Reference messageReference            `json:"message_reference"`
	RepliesTo *message                    `json:"referenced_message"`
	Forwarded []struct{ Message message } `json:"message_snapshots"`
}

// parseTime returns the zero time for a timestamp that is missing.
func parseTime(timestamp string) time.Time {
	t, _ := time.Parse(time.RFC3339, timestamp)
	return t
}

func (m message) sent() time.Time { return parseTime(m.Sent) }

// changed returns when the message was last edited, or else sent.
func (m message) changed() time.Time { return parseTime(cmp.Or(m.Edited, m.Sent)) }

// allAttachments includes those of a forwarded message.
func (m message) allAttachments() []attachment {
	all := slices.Clone(m.Attachments)
	for _, f := range m.Forwarded {
		all = append(all, f.Message.Attachments...)
	}
	return all
}

type attachment struct {
	Filename, URL string
	Type          string `json:"content_type"`
	Size          int
	// Title is the name that the file had, if Discord has dropped characters from Filename.
	Title string
}

// nameAsUploaded returns the file's name with its Japanese, of which Filename has none.
func (a attachment) nameAsUploaded() string {
	if a.Title == "" {
		return a.Filename
	}
	extension := path.Ext(a.Filename)
	return strings.TrimSuffix(a.Title, extension) + extension
}

func (a attachment) forAgent() agent.Attachment {
	return agent.Attachment{Name: a.Filename, Type: a.Type, Size: a.Size, Open: a.open}
}

// open downloads the attachment. Discord chose the address, not the member, so
// the fetch needs no guard against private addresses.
func (a attachment) open(ctx context.Context) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, a.URL, nil)
	if err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, errors.New(resp.Status)
	}
	return resp.Body, nil
}

// fromPerson reports whether a person wrote the message, and not a bot, a webhook
// or Discord itself.
func (m message) fromPerson() bool {
	isChat := m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply
	byHuman := m.Author.ID != "" && !m.Author.Bot && !m.Author.System
	return isChat && byHuman && m.Webhook == ""
}
