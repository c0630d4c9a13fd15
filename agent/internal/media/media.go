// Package media talks to the services that hear, speak and draw.
package media

import "omen/store"

// Service is a model behind an OpenAI-compatible API. It is off if it has no Model.
type Service struct{ Model, BaseURL, APIKey string }

// IsOn reports whether the owner has named a model.
func (s Service) IsOn() bool { return s.Model != "" }

// Config has the services, each of which is off until the owner sets it.
type Config struct {
	Transcription, Speech, Image Service
	// VoicevoxURL is a VOICEVOX or AivisSpeech engine, which speaks in place of Speech.
	VoicevoxURL string
	// Daily is each server's limit. Zero lifts a part of it.
	Daily store.MediaUse
}

// CanSpeak reports whether either kind of speech service is set.
func (c Config) CanSpeak() bool { return c.Speech.IsOn() || c.VoicevoxURL != "" }
