package bot

import (
	"context"
	"time"

	"omen/internal/i18n"
)

// An invitation without the bot scope gives a server the commands alone. No character can
// speak there, and no event would tell Omen when to erase what the commands have stored.

var botIsAbsent = i18n.Text{
	EN: "My commands are here, but I am not in this server. Please ask the bot's owner for the invite link that `omen check` shows.",
	JA: "このサーバーにはコマンドだけが追加されていて、ボット本体は参加していません。`omen check` で表示される招待リンクを、ボットの管理者にもらってください。",
}

// isAbsentFrom reports whether an interaction comes from a server that lacks the bot. In doubt
// it reports false.
func (b *bot) isAbsentFrom(ctx context.Context, s *shard, guild string) bool {
	if guild == "" || b.directory.hasJoined(guild) {
		return false
	}
	// The interaction may have overtaken the event that announces the server.
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	s.awaitEvents(ctx)
	return ctx.Err() == nil && !b.directory.hasJoined(guild)
}
