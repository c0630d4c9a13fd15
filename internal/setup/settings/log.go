package settings

import (
	"log/slog"
	"os"
	"strings"
)

// shortestSecret keeps a placeholder such as "none" from being blanked out of ordinary words.
const shortestSecret = 8

// NewLogger returns a logger to standard error that hides the settings' secrets,
// even where a server echoes them.
func (s *Settings) NewLogger(level slog.Level) *slog.Logger {
	var replacements []string
	keys := []string{s.Discord.Token, s.Model.APIKey, s.Embedding.APIKey, s.Services.BraveKey}
	for _, service := range s.mediaServices() {
		keys = append(keys, service.APIKey)
	}
	for _, secret := range keys {
		if len(secret) >= shortestSecret {
			replacements = append(replacements, secret, "[secret]")
		}
	}
	replacer := strings.NewReplacer(replacements...)
	redact := func(_ []string, attr slog.Attr) slog.Attr {
		kind := attr.Value.Kind()
		mayHoldText := kind == slog.KindString || kind == slog.KindAny
		if mayHoldText && attr.Key != slog.LevelKey {
			attr.Value = slog.StringValue(replacer.Replace(attr.Value.String()))
		}
		return attr
	}
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: redact}))
}
