package bot

import (
	"testing"

	discord "omen/internal/fakediscord"
	model "omen/internal/fakemodel"
	"omen/internal/i18n"
	"omen/internal/testkit"
)

func TestTheLanguageOfAMessageThatShowsNone(t *testing.T) {
	for name, test := range map[string]struct {
		owners, community string
		commands          []string
		isJapanese        bool
	}{
		"the owner's in an ordinary server": {owners: "ja", isJapanese: true},
		"a Community's over the owner's":    {owners: "ja", community: "en-US"},
		"a Japanese Community's":            {owners: "en", community: "ja", isJapanese: true},
		"the admin's over a Community's":    {owners: "en", community: "en-US", commands: []string{"server language:ja"}, isJapanese: true},
		"the admin's over the owner's":      {owners: "ja", commands: []string{"server language:en"}},
		"the owner's again":                 {owners: "ja", commands: []string{"server language:en", "server language:auto"}, isJapanese: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, discord.Faults{})
			close(r.store.stall)
			r.model.Answer(model.Script(model.Say("ok")))
			r.lang = test.owners
			r.restart()
			if test.community != "" {
				r.MakeCommunity(test.community)
			}
			for _, command := range test.commands {
				r.Command(admin, general, command)
			}
			r.prompt(general, "運勢")
			testkit.Equal(t, i18n.IsJapanese(r.model.Latest().System()), test.isJapanese)

			r.Say(aki, discord.Games, at, discord.Object{"sticker_items": []discord.Object{{"name": "おはようございます"}}})
			r.await(discord.Games, "ok")
			testkit.Equal(t, i18n.IsJapanese(r.model.Latest().System()), test.isJapanese)
		})
	}
}
