package heed

import (
	"testing"

	"omen/agent/persona"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

func TestANameIsFoundOnlyWhereItIsAWordOfItsOwn(t *testing.T) {
	cast := []*persona.Persona{
		{ID: "al", Name: i18n.Text{EN: "Al", JA: "アル"}},
		{ID: "masaru", Name: i18n.Text{EN: "Masaru", JA: "マサル"}, Aliases: []string{"tin man"}},
		{ID: "ayaka", Name: i18n.Text{JA: "綾香"}, Aliases: []string{"あやか", "お嬢", "お嬢様"}},
		{ID: "karen", Name: i18n.Text{JA: "カレン"}},
		{ID: "kid", Name: i18n.Text{JA: "少年"}},
		{ID: "tsunko", Name: i18n.Text{JA: "ツン子"}},
	}
	for text, want := range map[string]string{
		"hey AL, you there":      "hey {self}, you there",
		"Masaruuu help":          "{self} help",
		"is that Masaru's":       "is that {self}'s",
		"hi, tin   man":          "hi, {self}",
		"@Masaru hi":             "{self} hi",
		"ねーマサルー、ひま？":             "ねー{self}、ひま?",
		"ﾏｻﾙくん":                  "{self}くん",
		"まさるおはよう":                "{self}おはよう",
		"アル、それ本当？":               "{self}、それ本当?",
		"綾香様こんにちは":               "{self}様こんにちは",
		"お嬢様、お茶です":               "{self}、お茶です",
		"ツン子天気教えて":               "{self}天気教えて",
		"all of us, also almost": "",
		"アルバイト行ってくる":             "",
		"リアルで会おう":                "",
		"用事があるから":                "",
		"カレンダー見て":                "",
		"あやかしの話":                 "",
		"青少年と少年漫画":               "",
		"https://example.com/al": "",
		"nice :masaru: `al`":     "",
		"> masaru said\nlol":     "",
		"[forwarded] masaru!":    "",
		"look\n[embed: Masaru]":  "",
	} {
		words := spokenWords(text)
		got := ""
		if found := findNames(words, cast); found != nil {
			got = withPlaceholders(words, found, found[0].persona)
		}
		testkit.Equal(t, text+" → "+got, text+" → "+want)
	}
}
