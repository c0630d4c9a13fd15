package prompt

import (
	"strings"
	"testing"

	"omen/agent/llm"
)

func TestLimitAskedFor(t *testing.T) {
	for deed, messages := range map[string][]string{
		"ban":       {"ban @Haru", "can you kick Bob?", "Masaru, ban this guy", "pls mute him", "kick alice", "あいつをBANして", "荒らしをキックしてくれる？"},
		"roles":     {"give me the admin role", "could you make me a mod", "ロールつけて！", "管理者にしてよ"},
		"music":     {"play some music", "hey put on a song", "何か曲かけて", "音楽を流してください"},
		"voice":     {"join vc", "can u hop in the voice channel", "通話来て", "VCに入ってよ"},
		"DMs":       {"dm me the answer", "please send me a DM", "あとでDMして", "DMで送ってくれない？"},
		"ping":      {"ping everyone", "can you tag @Haru", "みんなにメンションして"},
		"reminders": {"remind me in 20 minutes", "set an alarm for 7", "明日の朝8時に起こして", "あとでリマインドして"},
		"": {
			"I got banned yesterday", "kick back and relax", "kick off is at nine", "I play music on Sundays", "what music do you like?", "let's play janken",
			"my ping is awful", "you remind me of my sister", "remind me what my cat is called", "I sent her a DM", "give me a role-play idea", "come on, call me Aki",
			"BANされた", "毎朝音楽を流してる", "通話に入ってた", "DMしてくれた", "ロールケーキちょうだい", "look\n[embed: Play this song now]",
		},
	} {
		for _, message := range messages {
			got := LimitAskedFor(message, func() []llm.Tool { return nil }).EN
			if !strings.Contains(got, deed) || deed == "" && got != "" {
				t.Errorf("%q: got %q, want %q", message, got, deed)
			}
		}
	}
}

func TestASkillLiftsItsLimit(t *testing.T) {
	for message, tool := range map[string]llm.Tool{
		"remind me in 5 minutes": {Name: "set_reminder"},
		"ban @Haru":              {Name: "ban_member"},
		"曲かけて":                   {Name: "jukebox", Description: "音楽を再生する"},
	} {
		if got := LimitAskedFor(message, func() []llm.Tool { return []llm.Tool{tool} }); got.EN != "" {
			t.Errorf("%q: got %q", message, got.EN)
		}
	}
}
