package bot

import (
	"strconv"
	"strings"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/agent/persona"
	"omen/internal/clip"
)

const (
	cardColour = 0xe8543f

	embedTitleLimit = 256
	embedTextLimit  = 1024
	// embedLimit applies to all of an embed's texts together.
	embedLimit = 6000
)

// upload is a file that goes with a message.
type upload struct {
	ID          string `json:"id"`
	Name        string `json:"filename"`
	Description string `json:"description,omitempty"`
	// Seconds and Waveform are for a voice message.
	Seconds  float64 `json:"duration_secs,omitempty"`
	Waveform []byte  `json:"waveform,omitempty"`

	data []byte
	// mediaType is guessed from the data if it is empty.
	mediaType string
}

func (body *answerBody) attach(name string, data []byte) {
	body.Files = append(body.Files, upload{ID: strconv.Itoa(len(body.Files)), Name: name, data: data})
}

func (body *answerBody) embed(card agent.Card) {
	embed := &discordgo.MessageEmbed{
		Title:       shorten(card.Title, embedTitleLimit),
		Description: shorten(strings.TrimSpace(card.Text), embedTextLimit),
		Color:       cardColour,
	}
	room := embedLimit - clip.UTF16Length(embed.Title+embed.Description)
	for _, f := range card.Fields {
		field := &discordgo.MessageEmbedField{
			Name:   shorten(f.Name, embedTitleLimit),
			Value:  shorten(f.Text, embedTextLimit),
			Inline: f.Short,
		}
		room -= clip.UTF16Length(field.Name + field.Value)
		if room >= 0 {
			embed.Fields = append(embed.Fields, field)
		}
	}
	if address := card.Picture.Address; address != "" {
		embed.Thumbnail = &discordgo.MessageEmbedThumbnail{URL: address}
	} else if data := card.Picture.Data; data != nil {
		name := "picture." + persona.Extension(data)
		embed.Thumbnail = &discordgo.MessageEmbedThumbnail{URL: "attachment://" + name}
		body.attach(name, data)
	}
	body.Embeds = append(body.Embeds, embed)
}
