package turn

import (
	"context"
	"slices"
	"strings"

	"omen/agent/internal/chat"
	"omen/internal/i18n"
	"omen/store"
)

const (
	// linesToChangeLanguage keeps one stray line from changing the prompt.
	linesToChangeLanguage = 2
	// wordsOfEnglish is more than the "ok" or "good night" of someone who writes Japanese.
	wordsOfEnglish = 3
)

// followLanguage gives a story the language that its players have gone over to. A chat needs
// none of this, as silence ends it. A small model cannot keep a voice across languages.
func (t *turn) followLanguage(ctx context.Context, placeLang string) error {
	hasNoPlayersWords := func(m store.Message) bool { return m.IsReply() || m.IsCue || m.IsRoll() }
	lines := slices.DeleteFunc(slices.Concat(t.Window, t.Fresh), hasNoPlayersWords)
	if !t.IsStory() || t.MemberLang == t.Session.Lang || len(lines) < linesToChangeLanguage {
		return nil
	}
	for _, line := range lines[len(lines)-linesToChangeLanguage:] {
		isClear := t.MemberLang == i18n.Japanese || len(strings.Fields(chat.OwnWords(line.Text))) >= wordsOfEnglish
		if !isClear || chat.LanguageOf(line.Text, t.Session.Lang, placeLang) != t.MemberLang {
			return nil
		}
	}
	t.Session.Lang = t.MemberLang
	_, err := t.runner.Store.UpdateSession(ctx, t.Session.Place, func(s *store.Session) { s.Lang = t.MemberLang })
	return err
}
