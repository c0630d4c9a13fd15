package settings

import (
	"log/slog"

	"omen/agent"
	"omen/agent/llm"
	"omen/agent/persona"
	"omen/agent/skill"
	"omen/internal/disk"
)

// This file turns the settings into what the other packages take.

// PersonasFile returns the path of the personas file, which need not exist.
func (s *Settings) PersonasFile() string {
	if s.Personas != "" {
		return s.Personas
	}
	if !disk.Exists("personas.yaml") && disk.Exists("personas.yml") {
		return "personas.yml"
	}
	return "personas.yaml"
}

// PersonaEnvironment returns what a personas file may refer to.
func (s *Settings) PersonaEnvironment() persona.Environment {
	return persona.Environment{Provider: s.Model, Skills: skill.Names(), Getenv: s.getenv}
}

// AgentConfig returns the configuration of an agent. The caller adds the store, if one is needed.
func (s *Settings) AgentConfig(personas *persona.File, log *slog.Logger) agent.Config {
	config := agent.Config{
		Personas:        personas,
		Log:             log,
		BackgroundModel: s.BackgroundModel,
		VisionModel:     s.VisionModel,
		Services:        s.Services,
		Media:           s.Media,
		Retention:       s.Retention,
		Idle:            s.Idle,
		SkillRounds:     s.SkillRounds,
		Zone:            s.Zone,
		Location:        s.Location,
		Access:          s.Access,
		Budget:          s.Budget,
	}
	if s.Embedding.Model != "" {
		config.Embedder = llm.Route{Provider: llm.NewProvider(s.Embedding, log), Model: s.Embedding.Model}
	}
	return config
}
