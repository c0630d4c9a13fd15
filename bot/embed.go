package bot

import (
	"strconv"
	"strings"

	"github.com/bwmarrin/discordgo"

	"omen/agent"
	"omen/agent/persona"
)

const (
	cardColour = 0xe8543f
	// embedLimit is that of all of an embed's texts together.
	embedLimit = 6000
)

// upload is a file that goes with a message.
type upload struct {
	ID   string `json:"id"`
	Name string `json:"filename"`
	data []byte
}

func (body *answerBody) attach(name string, data []byte) {
	body.Files = append(body.Files, upload{strconv.Itoa(len(body.Files)), name, data})
}

func (body *answerBody) embed(card agent.Card) {
	embed := &discordgo.MessageEmbed{Title: shorten(card.Title, 256), Description: shorten(strings.TrimSpace(card.Text), 1024), Color: cardColour}
	free := embedLimit - length(embed.Title+embed.Description)
	for _, f := range card.Fields {
		field := &discordgo.MessageEmbedField{Name: shorten(f.Name, 256), Value: shorten(f.Text, 1024), Inline: f.Short}
		if free -= length(field.Name + field.Value); free >= 0 {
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
