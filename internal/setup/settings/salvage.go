package settings

import (
	"cmp"
	"os"

	"omen/internal/i18n"
	"omen/internal/setup/envfile"
	"omen/internal/setup/secrets"
)

// This file finds what is needed to report a fault, even if the fault is that Load fails.

// Language returns the owner's language: OMEN_LANG if that is valid, or else the locale's.
func Language() string {
	s := unparsed(envfile.Salvage(envfile.Path))
	if lang, err := parseLanguage(s.getenv("OMEN_LANG")); err == nil {
		return lang
	}
	return localeLanguage()
}

func localeLanguage() string {
	return i18n.FromLocale(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LANG")))
}

// SalvageSecrets is like Secrets, for when there are no Settings.
func SalvageSecrets() []string { return unparsed(envfile.Salvage(envfile.Path)).Secrets() }

// Secrets returns the keys, tokens and passwords among the settings and in .env,
// including values in .env that the environment overrides.
func (s *Settings) Secrets() []string {
	var found []string
	for name := range s.table() {
		found = append(found, secrets.In(name, s.getenv(name))...)
	}
	for _, assignment := range s.fromFile {
		found = append(found, secrets.In(assignment.Name, assignment.Value)...)
	}
	return found
}
