package settings

import (
	"cmp"
	"log/slog"
	"os"
	"slices"
	"strings"
)

// shortestSecret keeps a placeholder such as "none" from being blanked out of ordinary words.
const shortestSecret = 8

// NewLogger returns a logger to standard error that hides the settings' secrets,
// even where a server echoes them.
func (s *Settings) NewLogger(level slog.Level) *slog.Logger {
	replacer := newMasker(s.Secrets())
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

// newMasker returns a replacer that masks the secrets.
func newMasker(secrets []string) *strings.Replacer {
	// The longest go first, as one secret may be the start of another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var replacements []string
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			replacements = append(replacements, secret, "[secret]")
		}
	}
	return strings.NewReplacer(replacements...)
}
