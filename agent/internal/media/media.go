// Package media talks to the services that hear, speak and draw.
package media

import "omen/store"

// Config has the services, each of which is off until the owner sets it.
type Config struct {
	Transcription, Speech, Image Service
	// VoicevoxURL is a VOICEVOX or AivisSpeech engine, which speaks in place of Speech.
	VoicevoxURL string
	// Daily is each server's limit. Zero lifts a part of it.
	Daily store.MediaUse
}

// HasAudio reports whether any service is set that hears or speaks.
func (c Config) HasAudio() bool {
	return c.Transcription.IsOn() || c.Speech.IsOn() || c.VoicevoxURL != ""
}
